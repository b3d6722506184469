import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const HOME = mkdtempSync(join(tmpdir(), "git-gsd-bench-"));
process.on("exit", () => rmSync(HOME, { recursive: true, force: true, maxRetries: 5 }));

mkdirSync(join(HOME, "bin"));
symlinkSync(resolve("dist/git-gsd.cjs"), join(HOME, "bin/git-gsd"));
// Disable automatic gc: its background work would be measured as part of the next case.
writeFileSync(
  join(HOME, ".gitconfig"),
  "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n",
);

/** A minimal environment: some variables, such as NODE_EXTRA_CA_CERTS, slow every Node start. */
export const ENV = {
  HOME,
  PATH: `${HOME}/bin:${process.env.PATH}`,
  GIT_CONFIG_NOSYSTEM: "1",
  TASKMASTER_SKIP_AUTO_UPDATE: "1",
};

/** A temporary directory for running commands. A command that fails throws. */
export class ScratchDirectory {
  readonly env = ENV;
  readonly cwd = mkdtempSync(join(HOME, "directory-"));

  runProgram(program: string, args: string[], input?: string): string {
    return execFileSync(program, args, {
      ...this,
      input,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: Infinity,
    });
  }

  runGit(...args: string[]): string {
    return this.runProgram("git", args);
  }

  runGsd(...args: string[]): string {
    return this.runGit("gsd", ...args);
  }

  commit(...options: string[]): string {
    return this.runGit(...options, "commit", "-q", "--allow-empty", "-m", "work");
  }

  resolvePath(relativePath: string): string {
    return join(this.cwd, relativePath);
  }

  writeFile(relativePath: string, text: string): void {
    mkdirSync(join(this.resolvePath(relativePath), ".."), { recursive: true });
    writeFileSync(this.resolvePath(relativePath), text);
  }

  copy(): ScratchDirectory {
    const copy = new ScratchDirectory();
    copy.runProgram("cp", ["-Rp", `${this.cwd}/.`, "."]);
    copy.runGit("status", "--short");
    return copy;
  }
}

export function createScratchRepo(planDirectory?: string): ScratchDirectory {
  const repo = new ScratchDirectory();
  repo.runGit("init", "-q", "-b", "main");
  if (planDirectory) cpSync(planDirectory, repo.resolvePath(".gsd"), { recursive: true });
  repo.runProgram("chmod", ["-R", "u+w", "."]);
  repo.runGit("add", "-A");
  repo.commit();
  return repo;
}

const WORDS =
  "add fix check the a list search export import cache token login page form error retry limit sort filter user order report slow missing broken needs should for with when on in".split(
    " ",
  );

/** Returns 5 to 16 random words, so that no code is tuned to the text. */
export const generateCaptureText = (): string =>
  Array.from(
    { length: 5 + Math.floor(Math.random() * 12) },
    () => WORDS[Math.floor(Math.random() * WORDS.length)],
  ).join(" ");

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export interface DemoRepository {
  repo: string;
  /** The directory to add to `PATH` for the built `git-gsd`. */
  binDirectory: string;
  /**
   * Runs `command` with `sh`, and throws if it fails. Returns its output if `stdioMode` is "pipe".
   */
  run(command: string, stdioMode?: "inherit" | "pipe"): string;
}

const SETUP_COMMAND = `git init -q -b main && git config user.name Demo && git config user.email demo@example.com &&
  git add -A && git commit -qm 'Plan the recipe API'`;

/**
 * Creates a scratch repository with a small plan, isolated from the user's signing, hook and agent
 * settings.
 */
export function createDemoRepository(): DemoRepository {
  const homeDirectory = mkdtempSync(join(tmpdir(), "git-gsd-demo-"));
  const [repo, binDirectory] = [join(homeDirectory, "recipes"), join(homeDirectory, "bin")];
  mkdirSync(binDirectory);
  symlinkSync(resolve("dist/git-gsd.cjs"), join(binDirectory, "git-gsd"));
  cpSync("fixtures/plans/nested", join(repo, ".gsd"), { recursive: true });
  const env = {
    PATH: `${binDirectory}:${process.env.PATH}`,
    HOME: homeDirectory,
    TERM: "xterm",
    GIT_PAGER: "cat",
    GIT_CONFIG_NOSYSTEM: "1",
  };

  const run: DemoRepository["run"] = (command, stdioMode = "inherit") => {
    const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], {
      cwd: repo,
      env,
      stdio: ["ignore", stdioMode, stdioMode],
    });
    if (status !== 0) throw new Error(`'${command}' exited with status ${status}`);
    return String(stdout ?? "");
  };
  run(SETUP_COMMAND);
  return { repo, binDirectory, run };
}

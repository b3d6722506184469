import { spawn } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildShellArgv } from "./shell.ts";
import { GRACE_PERIOD_SECONDS } from "./supervised-process.ts";

/**
 * Reads EOF instead of a line only if git-gsd was killed. It then waits for the agent's grace
 * period and deletes `$1`.
 */
const CLEANUP_SCRIPT = `read _ || { command -p sleep ${GRACE_PERIOD_SECONDS + 1}; command -p rm -rf "$1"; }`;

/**
 * Runs `work` with a private, empty directory, then deletes it. The directory is outside the
 * repository, because an agent started inside could access all of it.
 */
export async function withTempDirectory<T>(work: (directory: string) => Promise<T>): Promise<T> {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "git-gsd-")));
  const [shell, ...shellArgs] = buildShellArgv(CLEANUP_SCRIPT, "sh", directory);
  const { stdin } = spawn(shell, shellArgs, {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  try {
    return await work(directory);
  } finally {
    stdin.on("error", () => undefined).end("\n");
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { utimesSync } from "node:fs";
import { createTempDirectory } from "./sandbox.ts";
import { PROCESS_TIMEOUT_MS, SYNC_TIMEOUT_OPTIONS, waitWithTimeout } from "./timeouts.ts";

/*
 * A step is a git command that writes, or a file system write by Node. Each step appends a byte to
 * the file `$STEPS`. Step number `$FATAL_STEP` kills the process group before it runs.
 */

const GIT_WRAPPER = `#!/bin/sh
case " $* " in *" fast-import "* | *" update-ref "* | *" update-index "* | *" reset "* | *" fetch "* | *" push "* | *" expire "*)
  printf . >>"$STEPS"
  [ "$(wc -c <"$STEPS")" -lt "$FATAL_STEP" ] || kill -9 0
esac
exec "$REAL_GIT" "$@"
`;

const NODE_PRELOAD = `
const fs = require("node:fs");
const steps = fs.openSync(process.env.STEPS, "a");
for (const name of ["renameSync", "linkSync", "rmSync", "rmdirSync", "appendFileSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    fs.writeSync(steps, ".");
    if (fs.fstatSync(steps).size >= process.env.FATAL_STEP) process.kill(0, "SIGKILL");
    return real(...args);
  };
}`;

/**
 * Copies the parent directory of `repo`, including any remote at `../remote`, and returns the
 * copied repository.
 */
export function copyRepoWithParent(repo) {
  const parentDirectory = createTempDirectory();
  repo.runProgram("cp", ["-a", "../.", parentDirectory]);
  return repo.withDirectory(`${parentDirectory}/repo`);
}

/** Copies `repo` into an otherwise empty parent directory, as `copyRepoWithParent` requires. */
export function copyToIsolatedDirectory(repo) {
  const copy = repo.withDirectory(`${createTempDirectory()}/repo`);
  repo.runProgram("cp", ["-a", ".", copy.dir]);
  return copy;
}

/**
 * For each step of the command `args`, yields a copy of `repo` in which the command was killed at
 * that step.
 */
export async function* killAtEachStep(repo, args) {
  const toolsDirectory = repo.withDirectory(createTempDirectory());
  toolsDirectory.write("git", GIT_WRAPPER, 0o755);
  toolsDirectory.write("preload.cjs", NODE_PRELOAD);
  const realGitPath = repo.runProgram("sh", ["-c", "command -v git"]).stdout.trim();
  for (let step = 1; ; step++) {
    const copy = copyRepoWithParent(repo);
    const env = {
      ...repo.env,
      PATH: `${toolsDirectory.dir}:${repo.env.PATH}`,
      NODE_OPTIONS: `--require ${toolsDirectory.getPath("preload.cjs")}`,
      REAL_GIT: realGitPath,
      STEPS: toolsDirectory.getPath(`steps-${step}`),
      FATAL_STEP: String(step),
    };
    // `git gsd` would put git's exec path before the wrapper on the PATH. `detached` creates a new
    // process group.
    const child = spawn("git-gsd", args, { cwd: copy.dir, env, detached: true, stdio: "ignore" });
    const describe = () => `\`git-gsd ${args.join(" ")}\` to exit with FATAL_STEP=${step}`;
    const exit = waitWithTimeout(once(child, "exit"), describe, PROCESS_TIMEOUT_MS);
    exit.catch(() => child.pid && process.kill(-child.pid, "SIGKILL"));
    const [status] = await exit;
    if (status === 0 && step > 1) return;
    if (status !== null) throw new Error(`${args[0]} ended with ${status} before step ${step}`);
    backdateLocks(copy);
    yield copy;
  }
}

/** Sets the mtime of each lock file to one minute ago, so that it counts as stale immediately. */
export function backdateLocks(repo) {
  const backdatedTime = new Date(Date.now() - 60_000);
  const lockPaths = repo
    .runProgram("find", [".git", "-name", "*.lock"])
    .stdout.split("\n")
    .filter(Boolean);
  for (const lockPath of lockPaths)
    utimesSync(repo.getPath(lockPath), backdatedTime, backdatedTime);
}

const MOUNT_NAMESPACE_ARGS = ["--map-root-user", "--mount"];

export const canMountTmpfs = () =>
  spawnSync(
    "unshare",
    [...MOUNT_NAMESPACE_ARGS, "mount", "-t", "tmpfs", "none", createTempDirectory()],
    SYNC_TIMEOUT_OPTIONS,
  ).status === 0;

/** Runs the command with the repository, at its original path, on a tmpfs with `$2` pages free. */
const SMALL_DISK_SCRIPT = `
backup=$1 pages=$2 parent=$(dirname "$PWD"); shift 2
move() { cd / && cp -a "$1/." "$2" && rm -rf "$1"/*; }
move "$parent" "$backup" && mount -t tmpfs -o size=4m none "$parent" && move "$backup" "$parent" || exit 99
cat /dev/zero >"$parent/.filler" 2>/dev/null
truncate -s "-$((pages * $(getconf PAGESIZE)))" "$parent/.filler"
cd "$parent/repo" && git-gsd "$@"; status=$?
rm "$parent/.filler" && move "$parent" "$backup" && umount "$parent" && move "$backup" "$parent" || exit 99
exit $status`;

/**
 * Yields `{ copy, status, stderr }` for 0, `pageIncrement`, ... free pages, up to the first run
 * that succeeds.
 */
export function* runWithIncreasingDiskSpace(repo, args, pageIncrement = 1) {
  for (let freePageCount = 0, status; status !== 0; freePageCount += pageIncrement) {
    const copy = copyRepoWithParent(repo);
    const script = [
      "sh",
      "-c",
      SMALL_DISK_SCRIPT,
      "sh",
      createTempDirectory(),
      String(freePageCount),
      ...args,
    ];
    const result = copy.runProgram("unshare", [...MOUNT_NAMESPACE_ARGS, ...script]);
    ({ status } = result);
    if (status > 1 || freePageCount > 200)
      throw new Error(`with ${freePageCount} pages free: ${result.output}`);
    yield { copy, ...result };
  }
}

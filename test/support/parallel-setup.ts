// Mocha loads this module in its main process before it forks the workers, then in each worker.
import * as fs from "node:fs";
import { enableCompileCache } from "node:module";

const TMPFS_DIRECTORY = "/dev/shm";
const MIN_FREE_BYTES = 2 * 1024 ** 3;

/** Containers often mount `TMPFS_DIRECTORY` small or `noexec`, and the tests execute hooks. */
function canUseTmpfs() {
  const probe = `${TMPFS_DIRECTORY}/git-gsd-probe-${process.pid}`;
  try {
    const { bavail, bsize } = fs.statfsSync(TMPFS_DIRECTORY);
    fs.writeFileSync(probe, "", { mode: 0o700, flag: "wx" });
    fs.accessSync(probe, fs.constants.X_OK);
    return bavail * bsize >= MIN_FREE_BYTES;
  } catch {
    return false;
  } finally {
    fs.rmSync(probe, { force: true });
  }
}

enableCompileCache();
// Deleting a run's repositories from a disk can take over a minute. Set `TMPDIR` to test on one.
if (!process.env.TMPDIR && canUseTmpfs()) process.env.TMPDIR = TMPFS_DIRECTORY;
// The main process creates the temporary directory that the workers inherit, and removes it at exit.
await import("./sandbox.ts");

import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { formatLockHint } from "../../git/error-hints.ts";
import type { Repo } from "../../git/repo.ts";
import { listWorktreeGitDirs } from "../../git/worktrees.ts";
import { isStaleRefLock, sleepWithBackoff } from "../../ledger/contention.ts";
import { ignoreMissingFile } from "../../system/ignore-errors.ts";
import { RUN_FIX_HINT, type Finding } from "../finding.ts";

const WORKTREE_LOCKS = ["index.lock", "HEAD.lock", "config.worktree.lock"];
const COMMON_LOCKS = ["packed-refs.lock", "config.lock"];
/** Locks every ref of a reftable, so git-gsd must not remove it. */
const REFTABLE_LOCK = "reftable/tables.list.lock";

/** Longer than the age at which `isStaleRefLock` reports a lock. */
const LOCK_TIMEOUT_MS = 5_000;

/** Reports the lock files that block git-gsd. Only those under `refs/gsd/` have a repair. */
export function findStaleLocks(repo: Repo): Finding[] {
  const { commonDir } = repo;
  const gitDirs = listWorktreeGitDirs(repo);
  const gsdLocks = listLockPaths(join(commonDir, "refs/gsd"));
  const reftableLocks = gitDirs.map((gitDir) => join(gitDir, REFTABLE_LOCK));
  const gitLocks = [
    ...gitDirs.flatMap((gitDir) => WORKTREE_LOCKS.map((name) => join(gitDir, name))),
    ...COMMON_LOCKS.map((name) => join(commonDir, name)),
    ...listLockPaths(join(commonDir, "refs/heads")),
  ];
  waitUntilReleasedOrStale([...gsdLocks, ...reftableLocks, ...gitLocks]);
  return [
    ...gsdLocks.filter(isStaleRefLock).map(createGsdLockFinding),
    ...reftableLocks.filter(isStaleRefLock).map((path) => createGitLockFinding("dead-lock", path)),
    ...gitLocks.filter(isStaleRefLock).map((path) => createGitLockFinding("git-lock", path)),
  ];
}

const listLockPaths = (directory: string): string[] =>
  (ignoreMissingFile(() => readdirSync(directory, { recursive: true, encoding: "utf8" })) ?? [])
    .filter((name) => name.endsWith(".lock"))
    .map((name) => join(directory, name));

/** A recent lock may belong to a running git, or to one that was killed a moment ago. */
function waitUntilReleasedOrStale(lockPaths: string[]): void {
  const deadline = Date.now() + LOCK_TIMEOUT_MS;
  const isRecent = (path: string): boolean => existsSync(path) && !isStaleRefLock(path);
  while (lockPaths.some(isRecent) && Date.now() < deadline) sleepWithBackoff(2, 0);
}

const createGsdLockFinding = (path: string): Finding => ({
  code: "dead-lock",
  message: `a terminated process left the stale lock ${path}`,
  remedy: RUN_FIX_HINT,
  repair() {
    if (isStaleRefLock(path)) rmSync(path, { force: true });
  },
});

const createGitLockFinding = (code: string, path: string): Finding => ({
  code,
  message: `${path} blocks git's writes: it is stale, unless a running git command holds it`,
  remedy: formatLockHint(path),
});

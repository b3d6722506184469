import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createProcessContext, type Repo } from "../git/repo.ts";
import { listTrackedPaths } from "../git/tracked.ts";
import { createDiskFiles, createSnapshotFiles, type PlanFiles } from "./files.ts";

export const PLAN_DIRECTORY = ".gsd";

/**
 * Returns this worktree's plan directory, which may not exist yet. A linked worktree without one
 * shares the main worktree's if that is untracked. Returns undefined in a bare repository.
 */
export function getPlanDirectory(repo: Repo): string | undefined {
  const { root, gitDir, commonDir } = repo;
  if (root === undefined) return undefined;
  const localDirectory = join(root, PLAN_DIRECTORY);
  if (gitDir === commonDir || basename(commonDir) !== ".git" || existsSync(localDirectory))
    return localDirectory;
  const mainWorktree = createProcessContext(repo, dirname(commonDir));
  const sharedDirectory = join(mainWorktree.cwd, PLAN_DIRECTORY);
  return existsSync(sharedDirectory) &&
    listTrackedPaths(mainWorktree, `${PLAN_DIRECTORY}/`).length === 0
    ? sharedDirectory
    : localDirectory;
}

export const openPlanFiles = (directory: string | undefined): PlanFiles =>
  directory === undefined ? createSnapshotFiles({}) : createDiskFiles(directory);

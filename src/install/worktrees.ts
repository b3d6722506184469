import { join, relative, resolve } from "node:path";
import { readObjects } from "../git/objects.ts";
import { createProcessContext, openRepo, type Repo } from "../git/repo.ts";
import { listOtherWorktrees } from "../git/worktrees.ts";
import {
  isPathInDirectory,
  type InstallAction,
  type ManagedFile,
} from "./managed-files/managed-file.ts";

/** Skips a listed path that now contains a different repository. */
export const openOtherWorktrees = (repo: Repo): Repo[] =>
  listOtherWorktrees(repo)
    .map(({ path }) => openRepo(createProcessContext(repo, path)))
    .filter(({ gitDir, commonDir }) => commonDir === repo.commonDir && gitDir !== repo.gitDir);

/** Returns `path` relative to the work tree root if it is inside it, and otherwise unchanged. */
export const toWorktreeRelativePath = ({ cwd }: Repo, path: string): string =>
  isPathInDirectory(cwd, path) ? relative(cwd, path) : path;

/** Returns the path of `name` in the common git directory, as an `InstallAction` reports it. */
export const getCommonDirPath = (repo: Repo, name: string): string =>
  toWorktreeRelativePath(repo, join(repo.commonDir, name));

/** Converts the paths of `actions` from relative to `owner` to relative to `repo`. */
export const relativizeActionPaths = (
  repo: Repo,
  owner: Repo,
  actions: InstallAction[],
): InstallAction[] =>
  actions.map(({ path, action }) => ({
    path: toWorktreeRelativePath(repo, resolve(owner.cwd, path)),
    action,
  }));

/**
 * Returns true if HEAD contains the managed content of `file`, so that removing it would leave an
 * uncommitted change.
 */
export function isManagedContentCommitted(worktree: Repo, file: ManagedFile): boolean {
  const text = readObjects(worktree, [`HEAD:${file.path}`])[0]?.content.toString();
  return text !== undefined && file.removeManagedContent(text) !== text;
}

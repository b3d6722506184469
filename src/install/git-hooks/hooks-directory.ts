import { existsSync, realpathSync, statSync } from "node:fs";
import { devNull } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { readConfigScope } from "../../git/config.ts";
import { findHooksPath } from "../../git/hooks.ts";
import type { Repo } from "../../git/repo.ts";
import { isPathInDirectory } from "../managed-files/managed-file.ts";
import { openOtherWorktrees } from "../worktrees.ts";
import { hasHookScriptCall, isExecutable, readScriptText } from "./hook-file.ts";
import type { GitHookName } from "./hook-script.ts";

/** The directory in which git looks for the hooks of one worktree. */
export interface HooksDirectory {
  worktree: Repo;
  /** Absolute, with symlinks resolved. */
  path: string;
  /**
   * `private`: in the git directory. `project`: in a work tree, where it can be committed. `husky`:
   * husky's ignored `_` directory, which runs the scripts in its parent. `shared`: other
   * repositories may use it, so git-gsd does not edit it. `unusable`: `core.hooksPath` cannot be a
   * directory, so git runs no script.
   */
  kind: "private" | "project" | "husky" | "shared" | "unusable";
  /** The worktree that contains the directory. An absolute `core.hooksPath` can name another. */
  owner: Repo;
}

/** Returns the hooks directory of each worktree, starting with that of `repo`. */
export function readHooksDirectories(repo: Repo): [HooksDirectory, ...HooksDirectory[]] {
  const otherWorktrees = openOtherWorktrees(repo);
  const readForWorktree = (worktree: Repo): HooksDirectory =>
    readHooksDirectory(worktree, [repo, ...otherWorktrees]);
  return [readForWorktree(repo), ...otherWorktrees.map(readForWorktree)];
}

function readHooksDirectory(worktree: Repo, allWorktrees: Repo[]): HooksDirectory {
  const path = findHooksPath(worktree);
  if (path === undefined || (existsSync(path) && !statSync(path).isDirectory()))
    return { worktree, path: devNull, owner: worktree, kind: "unusable" };
  const hooksDirectory = { worktree, path, owner: worktree };
  if (isSetForAllRepositories(worktree)) return { ...hooksDirectory, kind: "shared" };
  if (isPathInDirectory(realpathSync(worktree.commonDir), path))
    return { ...hooksDirectory, kind: "private" };
  const owner = allWorktrees
    .filter(({ root }) => root !== undefined && isPathInDirectory(root, path))
    .sort((a, b) => b.cwd.length - a.cwd.length)[0];
  if (!owner) return { ...hooksDirectory, kind: "shared" };
  return { ...hooksDirectory, owner, kind: basename(path) === "_" ? "husky" : "project" };
}

/**
 * Returns true if `core.hooksPath` is an absolute path in the global or system config. Such a
 * directory is shared even if it is inside this repository, as in a dotfiles repository.
 */
function isSetForAllRepositories(repo: Repo): boolean {
  const path = repo.config.get("core.hookspath");
  if (path === undefined || !(isAbsolute(path) || path.startsWith("~"))) return false;
  return ["global", "system"].includes(readConfigScope(repo, "core.hooksPath"));
}

/** Returns the path of the file that git runs for `hook`. */
export const getHookPath = ({ path }: HooksDirectory, hook: GitHookName): string =>
  join(path, hook);

/** Returns the path of the file that users edit for `hook`. */
export const getUserHookPath = (hooksDirectory: HooksDirectory, hook: GitHookName): string =>
  hooksDirectory.kind === "husky"
    ? join(dirname(hooksDirectory.path), hook)
    : getHookPath(hooksDirectory, hook);

/** Returns true for a script that husky generated, which sources `h` from its own directory. */
export const isHuskyRunner = (path: string): boolean => readScriptText(path).includes('")/h"');

/** Returns true if the file for `hook` runs the hook script, directly or through husky. */
export function hasActiveHookFile(hooksDirectory: HooksDirectory, hook: GitHookName): boolean {
  const hookPath = getHookPath(hooksDirectory, hook);
  if (!existsSync(hookPath) || !isExecutable(hookPath)) return false;
  return (
    hasHookScriptCall(hookPath) ||
    (isHuskyRunner(hookPath) && hasHookScriptCall(getUserHookPath(hooksDirectory, hook)))
  );
}

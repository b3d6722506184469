import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ignoreMissingFile, listDirectoryNames } from "../system/ignore-errors.ts";
import type { ProcessContext } from "../system/process-context.ts";
import type { Repo } from "./repo.ts";
import { runGit } from "./run.ts";

export interface WorktreeInfo {
  path: string;
  /** Absent before the first commit, and in a bare repository. */
  head?: string;
  /** Absent on a detached HEAD. */
  branch?: string;
}

/** Returns every worktree that git lists, including a bare repository and deleted directories. */
export function listWorktrees(context: ProcessContext): WorktreeInfo[] {
  const records = runGit(context, ["worktree", "list", "--porcelain", "-z"]).split("\0\0");
  return records.filter(Boolean).map((record) => {
    const lines = record.split("\0");
    const getAttribute = (label: string): string | undefined =>
      lines.find((line) => line.startsWith(label))?.slice(label.length);
    const head = getAttribute("HEAD ");
    return {
      path: getAttribute("worktree ") ?? "",
      head: head && !/^0+$/.test(head) ? head : undefined,
      branch: getAttribute("branch refs/heads/"),
    };
  });
}

/** Returns the repository's other worktrees that still exist on disk. */
export function listOtherWorktrees(repo: Repo): WorktreeInfo[] {
  if (!existsSync(join(repo.commonDir, "worktrees"))) return [];
  return listWorktrees(repo).filter(
    ({ path }) => path !== repo.root && existsSync(join(path, ".git")),
  );
}

/** Returns the git directory of each linked worktree. */
function listLinkedGitDirs({ commonDir }: Repo): string[] {
  const worktreesDirectory = join(commonDir, "worktrees");
  return listDirectoryNames(worktreesDirectory).map((name) => join(worktreesDirectory, name));
}

/**
 * Returns the last recorded root of each worktree, without running git. A path may now belong to
 * another repository.
 */
export function listRecordedWorktreeRoots(repo: Repo): string[] {
  const { root, commonDir } = repo;
  const links = listLinkedGitDirs(repo).flatMap((gitDir) => {
    const link = ignoreMissingFile(() => readFileSync(join(gitDir, "gitdir"), "utf8"));
    return link === undefined ? [] : resolve(gitDir, link.trimEnd());
  });
  const dotGitPaths = [commonDir, ...links].filter((path) => basename(path) === ".git");
  return [...new Set([...(root === undefined ? [] : [root]), ...dotGitPaths.map(dirname)])];
}

/**
 * Returns the git directory of each worktree. Removing a worktree deletes that directory and the
 * state in it.
 */
export const listWorktreeGitDirs = (repo: Repo): string[] => [
  repo.commonDir,
  ...listLinkedGitDirs(repo),
];

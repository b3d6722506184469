import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../git/repo.ts";
import { listWorktreeGitDirs } from "../git/worktrees.ts";
import { ignoreMissingFile } from "../system/ignore-errors.ts";
import { getStateDirectory } from "../system/local-state.ts";

/** Returns the paths of the regular files below `directory` whose content satisfies `predicate`. */
export function findFilesByContent(
  directory: string,
  predicate: (content: string) => boolean,
): string[] {
  const entries = ignoreMissingFile(() =>
    readdirSync(directory, { recursive: true, withFileTypes: true }),
  );
  return (entries ?? [])
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => predicate(ignoreMissingFile(() => readFileSync(path, "utf8")) ?? ""));
}

/** Applies `findFilesByContent` to the local state of every worktree. */
export const findStateFiles = (repo: Repo, predicate: (content: string) => boolean): string[] =>
  listWorktreeGitDirs(repo).flatMap((gitDir) =>
    findFilesByContent(getStateDirectory(gitDir), predicate),
  );

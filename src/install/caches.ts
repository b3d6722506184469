import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Repo } from "../git/repo.ts";
import { listWorktreeGitDirs } from "../git/worktrees.ts";
import { listDirectoryNames, removeDirectoryIfEmpty } from "../system/ignore-errors.ts";
import type { StateFile, StateStore } from "../system/local-state.ts";
import { listStoreFiles, STATE_STORES } from "./state-stores.ts";

const MAX_CACHE_AGE_MS = 30 * 24 * 3600 * 1000;

/** Deletes expired files. Only a family of files accumulates, so other caches do not expire. */
export function pruneCaches(repo: Repo): void {
  const families = STATE_STORES.filter(({ name }) => name.includes("*"));
  for (const file of listUnusedCaches(repo, families)) if (isExpired(file.path)) file.remove();
}

/** Deletes every cache that is not in use, and the state directories that are then empty. */
export function removeCaches(repo: Repo): void {
  for (const file of listUnusedCaches(repo, STATE_STORES)) file.remove();
  const directories = new Set(STATE_STORES.map(({ name }) => dirname(name)));
  directories.delete(".");
  // In reverse order, a directory precedes its parent.
  for (const directory of [...directories].sort().reverse()) {
    for (const gitDir of listWorktreeGitDirs(repo)) removeDirectoryIfEmpty(join(gitDir, directory));
  }
}

const listUnusedCaches = (repo: Repo, stores: StateStore[]): StateFile<unknown>[] =>
  stores
    .filter(({ retention }) => retention === "cache")
    .flatMap((store) =>
      listStoreFiles(repo, store, { includeTemporaryFiles: true }).filter(
        (file) => !store.isInUse?.(file),
      ),
    );

/** A directory expires when it and all of its entries have. */
function isExpired(path: string): boolean {
  const modifiedAtMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  return (
    Date.now() - modifiedAtMs > MAX_CACHE_AGE_MS &&
    listDirectoryNames(path).every((name) => isExpired(join(path, name)))
  );
}

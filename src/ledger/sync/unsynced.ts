import { listTreeFiles } from "../../git/objects.ts";
import { isErased } from "../../model/tombstone.ts";
import { ENTRY_TREES, parseIdFromPath } from "../layout.ts";
import { listSharedCommits } from "../refs.ts";
import type { LedgerSnapshot } from "../snapshot.ts";
import { readStoredEntryFiles } from "../stored-entries.ts";

/** Counts the unerased entries of `snapshot` that were never sent to or fetched from a remote. */
export function countUnsyncedEntries(snapshot: LedgerSnapshot): number {
  const { repo, commit } = snapshot;
  if (!commit) return 0;
  const syncedCommits = new Set(listSharedCommits(repo));
  if (syncedCommits.has(commit)) return 0;
  const listIds = (revision: string): string[] =>
    listTreeFiles(repo, revision, ENTRY_TREES).flatMap(({ path }) => parseIdFromPath(path) ?? []);
  const syncedIds = new Set([...syncedCommits].flatMap(listIds));
  const unsyncedFiles = readStoredEntryFiles(
    snapshot,
    listIds(commit).filter((id) => !syncedIds.has(id)),
  );
  return [...unsyncedFiles.values()].filter(({ entry }) => !entry || !isErased(entry)).length;
}

import { hasEvent, type Entry } from "../../model/entry.ts";
import { assignFallbackId, listFallbackIds } from "../../model/fallback-ids.ts";
import { parseIdFromPath } from "../layout.ts";
import type { LedgerSnapshot } from "../snapshot.ts";
import { readStoredEntryFiles, type StoredEntryFile } from "../stored-entries.ts";
import { areVersionsOfSameEntry, hasIdPrecedence, mergeEntryVersions } from "./entries.ts";

/** An entry after the merge, with its local version before the merge. */
export interface MergedEntry {
  entry: Entry;
  local?: Entry;
}

export interface IdRename {
  from: string;
  to: string;
  /** `from` was a second copy of the entry `to`. */
  duplicate?: true;
}

export interface IdAssignment {
  /** The merged entries by id. An id that is only in `storedFiles` is no longer in use. */
  versions: Map<string, MergedEntry>;
  /** The local files that were read, by id. */
  storedFiles: Map<string, StoredEntryFile>;
  renamed: IdRename[];
}

/**
 * Assigns an id to each incoming entry. Of two entries with one id, one moves to its fallback id.
 * `changedPaths` are the paths at which the two ledgers differ.
 */
export function assignIds(
  snapshot: LedgerSnapshot,
  entries: Entry[],
  changedPaths: string[],
): IdAssignment {
  const assignment: IdAssignment = { versions: new Map(), storedFiles: new Map(), renamed: [] };
  for (let queue: MergedEntry[] = entries.map((entry) => ({ entry })); queue.length > 0;) {
    loadLocalEntries(
      snapshot,
      assignment,
      queue.map(({ entry }) => entry.id),
    );
    queue = queue.flatMap((version) => insertVersion(assignment, version) ?? []);
  }
  if (assignment.renamed.length > 0) mergeDuplicates(snapshot, assignment, changedPaths);
  return assignment;
}

function loadLocalEntries(
  snapshot: LedgerSnapshot,
  { versions, storedFiles }: IdAssignment,
  ids: string[],
): void {
  const unreadIds = ids.filter((id) => !versions.has(id) && !storedFiles.has(id));
  for (const [id, storedFile] of readStoredEntryFiles(snapshot, unreadIds)) {
    storedFiles.set(id, storedFile);
    if (storedFile.entry) versions.set(id, { entry: storedFile.entry, local: storedFile.entry });
  }
}

/** Adds `version` to the assignment. On an id collision, returns the loser with its fallback id. */
function insertVersion(
  { versions, renamed }: IdAssignment,
  version: MergedEntry,
): MergedEntry | undefined {
  const { id } = version.entry;
  const existingVersion = versions.get(id);
  if (!existingVersion || areVersionsOfSameEntry(existingVersion.entry, version.entry)) {
    versions.set(id, existingVersion ? mergeVersions(existingVersion, version, id) : version);
    return undefined;
  }
  const [winner, loser] = hasIdPrecedence(version.entry, existingVersion.entry)
    ? [version, existingVersion]
    : [existingVersion, version];
  const entry = assignFallbackId(loser.entry);
  versions.set(id, winner);
  renamed.push({ from: id, to: entry.id });
  return { ...loser, entry };
}

function mergeVersions(a: MergedEntry, b: MergedEntry, id: string): MergedEntry {
  const mergeWithId = (x: Entry, y: Entry): Entry => mergeEntryVersions({ ...x, id }, { ...y, id });
  return {
    entry: mergeWithId(a.entry, b.entry),
    local: a.local && b.local ? mergeWithId(a.local, b.local) : (a.local ?? b.local),
  };
}

/**
 * Import assigns a repeated id to the first entry in its file, so either entry of a collision may
 * also exist under a fallback id. Merges each such duplicate into its entry.
 */
function mergeDuplicates(
  snapshot: LedgerSnapshot,
  assignment: IdAssignment,
  changedPaths: string[],
): void {
  const { versions, renamed } = assignment;
  const collisions = [...renamed];
  const fallbackIds = collisions.flatMap(({ from, to }) =>
    [from, to].flatMap((id) => {
      const version = versions.get(id);
      return version ? listFallbackIds(version.entry, from) : [];
    }),
  );
  loadLocalEntries(snapshot, assignment, [
    ...fallbackIds,
    ...changedPaths.flatMap((path) => parseIdFromPath(path) ?? []),
  ]);

  const mergeIntoId = (from: string, to: string): void => {
    const [source, target] = [versions.get(from), versions.get(to)];
    if (source && target) versions.set(to, mergeVersions(target, source, to));
    versions.delete(from);
  };
  for (const collision of collisions) {
    const { from: contestedId, to: loserId } = collision;
    const loserCopyId = findDuplicateId(versions, loserId, contestedId);
    if (loserCopyId) mergeIntoId(loserId, (collision.to = loserCopyId));
    const winnerCopyId = findDuplicateId(versions, contestedId, contestedId);
    if (!winnerCopyId) continue;
    mergeIntoId(winnerCopyId, contestedId);
    renamed.push({ from: winnerCopyId, to: contestedId, duplicate: true });
  }
}

/** Returns the fallback of `contestedId` that holds a second copy of the entry `id`. */
function findDuplicateId(
  versions: IdAssignment["versions"],
  id: string,
  contestedId: string,
): string | undefined {
  const entry = versions.get(id)?.entry;
  if (!entry) return undefined;
  // A tombstone lacks the text from which a fallback id is derived, but its copy may have it.
  const sources = hasEvent(entry, "redacted")
    ? Array.from(versions.values(), (version) => version.entry).filter((other) =>
        areVersionsOfSameEntry(entry, other),
      )
    : [entry];
  return sources
    .flatMap((source) => listFallbackIds(source, contestedId))
    .find((otherId) => {
      const other = versions.get(otherId);
      return otherId !== id && other !== undefined && areVersionsOfSameEntry(entry, other.entry);
    });
}

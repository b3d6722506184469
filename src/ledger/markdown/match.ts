import type { Entry } from "../../model/entry.ts";
import type { LedgerSnapshot } from "../snapshot.ts";
import { readEntriesById } from "../stored-entries.ts";
import {
  assignFallbackIds,
  hasUnimportedFields,
  isSameEntry,
  type EntryReader,
  type ImportCandidate,
} from "./import-candidate.ts";
import type { SourceEntry } from "./source.ts";

/* Finds the ledger entries that the entries of a file were imported as, or exported from. */

/**
 * Returns the stored entry of each of `sourceEntries` that has one, following the fallback ids that
 * import assigns on a collision.
 */
export function matchStoredEntries(
  sourceEntries: SourceEntry[],
  readEntries: EntryReader,
): Map<SourceEntry | undefined, Entry> {
  const matches = new Map<SourceEntry | undefined, Entry>();
  let pendingLookups = sourceEntries
    .flatMap((source) => (source.legacy ? [source, source.legacy] : [source]))
    .map((source) => ({ source, candidate: source.candidate }));
  while (pendingLookups.length > 0) {
    const entriesById = readEntries(pendingLookups.map(({ candidate }) => candidate.entry.id));
    const collisions = pendingLookups.filter(({ source, candidate }) => {
      const storedEntry = entriesById.get(candidate.entry.id);
      if (storedEntry && isSameEntry(storedEntry, candidate)) matches.set(source, storedEntry);
      return storedEntry && !matches.has(source);
    });
    const fallbackCandidates = assignFallbackIds(
      collisions.map(({ candidate }) => candidate),
      readEntries,
    );
    pendingLookups = collisions.map(({ source }, index) => ({
      source,
      candidate: fallbackCandidates[index] as ImportCandidate,
    }));
  }
  return matches;
}

/**
 * Returns the import candidate of each of `sourceEntries`. That is its legacy form if the ledger
 * contains that form, so that a file which version 0.1.0 imported does not count as changed.
 */
export function selectImportCandidates(
  snapshot: LedgerSnapshot,
  sourceEntries: SourceEntry[],
): ImportCandidate[] {
  const matches = matchStoredEntries(
    sourceEntries.filter(({ legacy }) => legacy),
    (ids) => readEntriesById(snapshot, ids),
  );
  return sourceEntries.map((source) => {
    const { candidate, legacy } = source;
    const storedEntry = matches.get(legacy);
    if (!legacy || !storedEntry) return candidate;
    return matches.has(source) && hasUnimportedFields(storedEntry, legacy.candidate)
      ? candidate
      : legacy.candidate;
  });
}

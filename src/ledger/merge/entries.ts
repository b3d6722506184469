import { IMPORT_CLONE_ID } from "../../model/constants.ts";
import { hasEvent, type Entry, type EntryEvent } from "../../model/entry.ts";
import { collapseWhitespace } from "../../model/ids.ts";
import { createTombstone } from "../../model/tombstone.ts";
import { compareStrings } from "../../system/compare.ts";
import { formatEntry, formatEvent } from "../format-entry.ts";

/*
 * Rules for merging two entries that have the same id. Each rule is symmetric and depends only on
 * the entries, so clones converge regardless of merge order.
 */

const isRedacted = (entry: Entry): boolean => hasEvent(entry, "redacted");

/** Serializes the immutable fields of `entry`. */
const formatIdentity = (entry: Entry): string => formatEntry({ ...entry, history: [] });

const compareIdentities = (a: Entry, b: Entry): number =>
  compareStrings(formatIdentity(a), formatIdentity(b));

/** Returns true if `a` and `b` are versions of one entry, and false if their ids only collide. */
export function areVersionsOfSameEntry(a: Entry, b: Entry): boolean {
  if (a.captured !== b.captured) return false;
  const isImported = a.clone === IMPORT_CLONE_ID || b.clone === IMPORT_CLONE_ID;
  if (isRedacted(a) || isRedacted(b)) return isImported || a.clone === b.clone;
  return isImported
    ? collapseWhitespace(a.text) === collapseWhitespace(b.text)
    : formatIdentity(a) === formatIdentity(b);
}

/** Returns the entry with the events of both `a` and `b`, or a tombstone if either is redacted. */
export function mergeEntryVersions(a: Entry, b: Entry): Entry {
  // An exported and reimported entry has lost its author, so the original takes precedence.
  const getImportRank = ({ clone }: Entry): number => Number(clone === IMPORT_CLONE_ID);
  const hasRedaction = isRedacted(a) || isRedacted(b);
  const [x, y] = hasRedaction ? [createTombstone(a), createTombstone(b)] : [a, b];
  const order = getImportRank(x) - getImportRank(y) || compareIdentities(x, y);
  return { ...(order <= 0 ? x : y), history: sortUniqueEvents([...x.history, ...y.history]) };
}

/** Returns `entry` with its events deduplicated and sorted, as a tombstone if it is redacted. */
export function normalizeEntry(entry: Entry): Entry {
  const baseEntry = isRedacted(entry) ? createTombstone(entry) : entry;
  return { ...baseEntry, history: sortUniqueEvents(baseEntry.history) };
}

/** Deduplicates `events` and sorts them by `seq`, then by clone, then by the rest of the line. */
function sortUniqueEvents(events: EntryEvent[]): EntryEvent[] {
  const eventsByLine = new Map(events.map((event) => [formatEvent(event), event]));
  return [...eventsByLine]
    .sort(([lineA, a], [lineB, b]) => a.seq - b.seq || compareStrings(lineA, lineB))
    .map(([, event]) => event);
}

/** Returns true if `a` keeps its id in a collision with `b`. */
export const hasIdPrecedence = (a: Entry, b: Entry): boolean =>
  (compareStrings(a.captured, b.captured) || compareIdentities(a, b)) < 0;

/**
 * Returns true if `merged` attributes its creation or an event to `clone` and `local` does not
 * contain it.
 */
export function hasForgedEvents(clone: string, merged: Entry, local: Entry | undefined): boolean {
  if (isRedacted(merged)) return false;
  if (merged.clone === clone && local?.clone !== clone) return true;
  const localEventLines = new Set(local?.history.map(formatEvent));
  return merged.history.some(
    (event) => event.clone === clone && !localEventLines.has(formatEvent(event)),
  );
}

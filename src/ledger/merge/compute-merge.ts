import { formatEntry } from "../format-entry.ts";
import { getEntryPath } from "../layout.ts";
import { readLedgerFiles, type LedgerSnapshot } from "../snapshot.ts";
import { findStopLine, STOP_PATH } from "../stop-file.ts";
import { assignIds, type IdRename, type MergedEntry } from "./assign-ids.ts";
import { hasForgedEvents } from "./entries.ts";
import { readIncomingChanges } from "./incoming.ts";
import { mergeLineFiles } from "./line-files.ts";

/** The changes that make the local ledger the union of itself and another ledger. */
export interface LedgerMerge {
  /** The entries that are new or changed in the local ledger. */
  received: MergedEntry[];
  /** The new content of each path that changes; `undefined` deletes it. */
  files: Map<string, string | undefined>;
  /** The entries that were reassigned after an id collision. */
  renamed: IdRename[];
  /** One message for each file of the other ledger that is invalid. */
  rejected: string[];
  /** True if the other ledger already equals the union, byte for byte. */
  isOtherComplete: boolean;
}

export function computeLedgerMerge(snapshot: LedgerSnapshot, otherCommit: string): LedgerMerge {
  const { entries, lineFiles, differences, rejected } = readIncomingChanges(snapshot, otherCommit);
  const { versions, storedFiles, renamed } = assignIds(snapshot, entries, [...differences.keys()]);
  const files = new Map<string, string | undefined>();
  for (const [id, { path, entry }] of storedFiles)
    if (entry && !versions.has(id)) files.set(path, undefined);
  const received: MergedEntry[] = [];
  for (const [id, version] of versions) {
    const storedFile = storedFiles.get(id);
    const content = formatEntry(version.entry);
    if (storedFile?.entry && formatEntry(storedFile.entry) === content) continue;
    if (storedFile) files.set(storedFile.path, undefined);
    const path = getEntryPath(version.entry);
    const theirContent = differences.get(path);
    // Most incoming files are stored unchanged. Reusing their string saves memory.
    files.set(path, theirContent === content ? theirContent : content);
    received.push(version);
  }
  const ourContents = readLedgerFiles(snapshot, [...lineFiles.keys()]);
  [...lineFiles].forEach(([path, theirContent], index) => {
    const mergedContent = mergeLineFiles(path, ourContents[index], theirContent);
    if (mergedContent !== ourContents[index]) files.set(path, mergedContent);
  });
  const isOtherComplete =
    rejected.length === 0 &&
    files.size === differences.size &&
    [...differences].every(([path, content]) => files.has(path) && files.get(path) === content);
  return { received, files, renamed, rejected, isOtherComplete };
}

/**
 * Returns true if the merge adds an entry, event or stop line that is attributed to `clone` and is
 * not in `snapshot`.
 */
export function hasForgedWrites(
  clone: string,
  snapshot: LedgerSnapshot,
  { received, files }: LedgerMerge,
): boolean {
  if (received.some(({ entry, local }) => hasForgedEvents(clone, entry, local))) return true;
  if (!files.has(STOP_PATH)) return false;
  const [ourContent] = readLedgerFiles(snapshot, [STOP_PATH]);
  return findStopLine(clone, files.get(STOP_PATH)) !== findStopLine(clone, ourContent);
}

import { listTreeFiles, readObjects } from "../git/objects.ts";
import { toCapture, type Capture } from "../model/capture.ts";
import { ENTRY_TYPES, LIFECYCLE_STATES } from "../model/constants.ts";
import { compareByCaptureTime, type Entry } from "../model/entry.ts";
import { deriveCaptureId, getEntryTypeFromId, ID_PREFIX, isId } from "../model/ids.ts";
import { toOverride, type Override } from "../model/override.ts";
import { getErrorMessage, GsdError } from "../system/errors.ts";
import {
  getFanOutPrefix,
  getLifecycleTree,
  listPathsForId,
  OPEN_RECORDS_TREE,
  parseIdFromPath,
} from "./layout.ts";
import { parseEntry } from "./parse-entry.ts";
import {
  cacheTreeFiles,
  createDamagedLedgerError,
  readLedgerFiles,
  type LedgerSnapshot,
} from "./snapshot.ts";

export interface EntryReadResult {
  /** Oldest first. */
  entries: Entry[];
  /** One message for each file that is not a valid entry. The other files are still read. */
  readErrors: string[];
}

/**
 * The captures and overrides that are not closed: they can still affect work or need a decision.
 */
export interface LiveEntries {
  captures: Capture[];
  overrides: Override[];
  readErrors: string[];
}

export const LIVE_ENTRY_TREES = (["capture", "override"] as const).flatMap((type) => [
  getLifecycleTree(type, "open"),
  getLifecycleTree(type, "landed"),
]);

export function readLiveEntries(snapshot: LedgerSnapshot): LiveEntries {
  const { entries, readErrors } = readEntryTrees(snapshot, LIVE_ENTRY_TREES);
  return {
    captures: entries.filter(({ type }) => type === "capture").map(toCapture),
    overrides: entries.filter(({ type }) => type === "override").map(toOverride),
    readErrors,
  };
}

/** Returns the entries under `trees`, recursively. Spawns at most two processes. */
export function readEntryTrees(snapshot: LedgerSnapshot, trees: string[]): EntryReadResult {
  prefetchEntryTrees(snapshot, trees);
  const result: EntryReadResult = { entries: [], readErrors: [] };
  for (const path of trees.flatMap((tree) => snapshot.trees.get(tree) ?? [])) {
    try {
      result.entries.push(parseCachedEntry(snapshot, path));
    } catch (error) {
      result.readErrors.push(getErrorMessage(error));
    }
  }
  result.entries.sort(compareByCaptureTime);
  return result;
}

/**
 * Returns the entries with exactly these `ids`, in any lifecycle state. Unknown ids are omitted.
 */
export function readEntries(snapshot: LedgerSnapshot, ids: string[]): Entry[] {
  const isCached = (path: string): boolean => snapshot.files.get(path) !== undefined;
  const openRecords = ids.some((id) => getEntryTypeFromId(id) === "record")
    ? mapOpenRecordPaths(snapshot)
    : undefined;
  const paths = ids.flatMap(
    (id) => openRecords?.get(id) ?? listPathsForId(id).find(isCached) ?? listPathsForId(id),
  );
  const files = readLedgerFiles(snapshot, paths);
  return paths.flatMap((path, index) =>
    files[index] === undefined ? [] : parseCachedEntry(snapshot, path),
  );
}

function mapOpenRecordPaths({ repo, commit }: LedgerSnapshot): Map<string | undefined, string> {
  const files = commit ? listTreeFiles(repo, commit, [OPEN_RECORDS_TREE]) : [];
  return new Map(files.map(({ path }) => [parseIdFromPath(path), path]));
}

/**
 * Returns the entry whose id starts with `input`, which is case-insensitive and may omit the type
 * prefix (`CAP-`). Throws `ambiguous-id` or `unknown-id`.
 */
export function requireEntry(snapshot: LedgerSnapshot, input: string): Entry {
  const id = input.slice(0, 4).toUpperCase() + input.slice(4).toLowerCase();
  const ids = isId(id) ? [id] : findIdsByPrefix(snapshot, input);
  if (ids.length > 1) {
    throw new GsdError({
      code: "ambiguous-id",
      message: `'${input}' matches ${ids.length} entries: ${ids.slice(0, 5).join(", ")}`,
      hint: "specify a longer id prefix",
    });
  }
  const [entry] = readEntries(snapshot, ids.length > 0 ? ids : [deriveCaptureId(input)]);
  if (entry) return entry;
  throw new GsdError({
    code: "unknown-id",
    message: `no entry has the id '${input}'`,
    hint: "run `git gsd list --all` to see the ids",
  });
}

function findIdsByPrefix({ repo, commit }: LedgerSnapshot, input: string): string[] {
  const [, prefix = "", digits] =
    /^(?:(cap|ovr|rec)-)?([0-9a-f]{0,8})$/.exec(input.toLowerCase()) ?? [];
  if (!commit || !input || digits === undefined) return [];
  const idPrefixes = ENTRY_TYPES.filter((type) =>
    ID_PREFIX[type].startsWith(prefix.toUpperCase()),
  ).map((type) => ({ type, idPrefix: ID_PREFIX[type] + digits }));
  const trees = idPrefixes.flatMap(({ type, idPrefix }) =>
    LIFECYCLE_STATES.map((lifecycleState) => getLifecycleTree(type, lifecycleState)).map((tree) =>
      digits.length < 2 || tree === OPEN_RECORDS_TREE
        ? tree
        : `${tree}/${getFanOutPrefix(idPrefix)}`,
    ),
  );
  const ids = listTreeFiles(repo, commit, trees).flatMap(({ path }) => parseIdFromPath(path) ?? []);
  return ids.filter((id) => idPrefixes.some(({ idPrefix }) => id.startsWith(idPrefix)));
}

/** Caches the files under `trees` in `snapshot`, so that reading them later spawns no process. */
export function prefetchEntryTrees(snapshot: LedgerSnapshot, trees: string[]): void {
  const uncachedTrees = trees.filter((tree) => !snapshot.trees.has(tree));
  if (uncachedTrees.length === 0) return;
  const files = snapshot.commit ? listTreeFiles(snapshot.repo, snapshot.commit, uncachedTrees) : [];
  const objects = readObjects(
    snapshot.repo,
    files.map(({ oid }) => oid),
  );
  cacheTreeFiles(
    snapshot,
    uncachedTrees,
    files.map(({ path }, index) => [path, objects[index]?.content]),
  );
}

function parseCachedEntry({ files, entries }: LedgerSnapshot, path: string): Entry {
  try {
    const [id, content] = [parseIdFromPath(path), files.get(path)];
    if (!id) throw new Error("its name is not an id");
    if (content === undefined) throw new Error("its blob is missing");
    return entries.getOrInsertComputed(path, () => parseEntry(id, content));
  } catch (error) {
    throw createDamagedLedgerError(`${path} cannot be read, because ${getErrorMessage(error)}`);
  }
}

import { listTreeFiles, streamFileObjects } from "../git/objects.ts";
import type { Entry } from "../model/entry.ts";
import { getEntryTypeFromId } from "../model/ids.ts";
import { listPathsForId, OPEN_RECORDS_TREE, parseIdFromPath } from "./layout.ts";
import { parseEntry } from "./parse-entry.ts";
import type { LedgerSnapshot } from "./snapshot.ts";

export interface StoredEntryFile {
  path: string;
  /** Absent when the file is damaged. */
  entry?: Entry;
}

/** Returns the file of each of `ids` that exists, listing each tree once. */
export function readStoredEntryFiles(
  { repo, commit }: Pick<LedgerSnapshot, "repo" | "commit">,
  ids: string[],
): Map<string, StoredEntryFile> {
  if (!commit || ids.length === 0) return new Map();
  const requestedIds = new Set(ids);
  const trees = new Set(
    ids.flatMap(listPathsForId).map((path) => path.slice(0, path.lastIndexOf("/"))),
  );
  if (ids.some((id) => getEntryTypeFromId(id) === "record")) trees.add(OPEN_RECORDS_TREE);
  const files = listTreeFiles(repo, commit, [...trees]).flatMap((file) => {
    const id = parseIdFromPath(file.path);
    return id && requestedIds.has(id) ? { ...file, id } : [];
  });
  return new Map(
    Array.from(streamFileObjects(repo, files), ([{ id, path }, object]) => [
      id,
      { path, entry: tryParseEntry(id, object?.content) },
    ]),
  );
}

/** Like `readStoredEntryFiles`, without the paths. A damaged entry maps to undefined. */
export const readEntriesById = (
  snapshot: LedgerSnapshot,
  ids: string[],
): Map<string, Entry | undefined> =>
  new Map(Array.from(readStoredEntryFiles(snapshot, ids), ([id, { entry }]) => [id, entry]));

export function tryParseEntry(id: string, content: Buffer | string | undefined): Entry | undefined {
  try {
    return parseEntry(id, content?.toString() ?? "");
  } catch {
    return undefined;
  }
}

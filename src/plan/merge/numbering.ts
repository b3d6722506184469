import { createIdAllocator } from "../ids.ts";
import { getBom, splitRawLines } from "../splice.ts";
import { createPlanConflictError } from "./conflict.ts";
import { DECISIONS_FORMAT, getIdKey, type MergeFormat } from "./formats.ts";
import type { BlockMatch } from "./match.ts";
import type { MergeSide } from "./three-way.ts";

/** The ids of a slice's tasks that have files, which a merge of the slice plan cannot rename. */
export interface TaskFiles {
  /** Tasks with a file on either side. */
  all: string[];
  /** Tasks with a file that our side wrote. */
  ours: string[];
  /** Tasks with a file that their side wrote; undefined if unknown. */
  theirs?: string[];
}

/** Maps old ids to new ids. */
export type IdRenames = Map<string, string>;

/** Returns the final id of each retained item. Our ids change only if `theirs` renumbered them. */
export function assignItemIds(
  format: MergeFormat,
  retainedMatches: BlockMatch[],
  taskFiles: TaskFiles,
): Map<BlockMatch, string> {
  const ids = assignOurItemIds(retainedMatches);
  const takenIdKeys = new Set([
    ...[...ids].flatMap(([{ theirs }, id]) => (theirs?.id === id ? [] : getIdKey(id))),
    ...taskFiles.ours.filter((id) => !taskFiles.theirs?.includes(id)).map(getIdKey),
  ]);
  const usedIds = retainedMatches.flatMap(({ ours, theirs }) => [ours?.id ?? "", theirs?.id ?? ""]);
  const allocateId = createIdAllocator([...usedIds, ...taskFiles.all]);
  const newIds: IdRenames = new Map();
  for (const match of retainedMatches) {
    if (!match.theirs || ids.has(match)) continue;
    const { id } = match.theirs;
    if (takenIdKeys.has(getIdKey(id)) && !newIds.has(id)) {
      if (!format.idPattern) throw createPlanConflictError(`both sides added a different ${id}`);
      newIds.set(id, allocateId(id));
    }
    ids.set(match, newIds.get(id) ?? id);
  }
  for (const [match, id] of ids) assertRenumberable(format, match, id, taskFiles);
  return ids;
}

export function collectRenames(ids: Map<BlockMatch, string>, side: MergeSide): IdRenames {
  const renames: IdRenames = new Map();
  for (const [{ [side]: block }, id] of ids) {
    if (block && block.id !== id) renames.set(block.id, id);
  }
  return renames;
}

export const renameIdReferences = (
  format: MergeFormat,
  text: string,
  renames: IdRenames,
): string =>
  format.idPattern ? text.replace(format.idPattern, (id) => renames.get(id) ?? id) : text;

/**
 * Returns a function that applies `renames` to a line. Lines that exist in `base` are unchanged,
 * since they cannot refer to an added item.
 */
export function createLineRenamer(
  format: MergeFormat,
  base: string,
  renames: IdRenames,
): (line: string) => string {
  if (renames.size === 0) return (line) => line;
  const baseLines = new Set(splitRawLines(base).map((line) => line.trimEnd()));
  return (line) =>
    baseLines.has(line.trimEnd()) ? line : renameIdReferences(format, line, renames);
}

/** Applies `renames` to the decision ids in the lines of `text` that are not in `base`. */
export const rewriteDecisionReferences = (base: string, text: string, renames: IdRenames): string =>
  getBom(text) +
  splitRawLines(text)
    .map(createLineRenamer(DECISIONS_FORMAT, base, renames))
    .join("");

function assignOurItemIds(retainedMatches: BlockMatch[]): Map<BlockMatch, string> {
  const ids = new Map<BlockMatch, string>();
  const theirRenumberings = new Map<BlockMatch, string>();
  for (const match of retainedMatches) {
    const { base, ours, theirs } = match;
    if (ours) ids.set(match, ours.id);
    if (theirs && ours && ours.id === base?.id && theirs.id !== ours.id)
      theirRenumberings.set(match, theirs.id);
  }
  const unchangedIdKeys = new Set(
    [...ids].flatMap(([match, id]) => (theirRenumberings.has(match) ? [] : getIdKey(id))),
  );
  const hasCollision = [...theirRenumberings.values()].some((id) =>
    unchangedIdKeys.has(getIdKey(id)),
  );
  return hasCollision ? ids : new Map([...ids, ...theirRenumberings]);
}

function assertRenumberable(
  format: MergeFormat,
  match: BlockMatch,
  id: string,
  taskFiles: TaskFiles,
): void {
  for (const side of ["ours", "theirs"] as const) {
    const oldId = match[side]?.id;
    if (oldId === undefined || oldId === id) continue;
    if (!format.idPattern)
      throw createPlanConflictError(`${oldId} on one side is ${id} on the other`);
    if (taskFiles[side]?.includes(oldId) ?? true) {
      const verb = taskFiles[side] ? "has" : "may have";
      throw createPlanConflictError(
        `${oldId} would become ${id}, but it ${verb} files named ${oldId}-*.md`,
      );
    }
  }
}

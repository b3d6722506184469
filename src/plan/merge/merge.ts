import { assertRemovable, mergeBlock } from "./block.ts";
import { createPlanConflictError, createPlanOverlapError, OVERLAP_MESSAGE } from "./conflict.ts";
import { applyEncoding, mergeEncodings } from "./encoding.ts";
import type { MergeFormat } from "./formats.ts";
import { matchBlocks, type BlockMatch } from "./match.ts";
import {
  assignItemIds,
  collectRenames,
  createLineRenamer,
  type IdRenames,
  type TaskFiles,
} from "./numbering.ts";
import { createPlaceholder, isPlaceholder, mergeOrder } from "./order.ts";
import {
  getOutlineBlocks,
  parseOutline,
  replaceBlockId,
  transferLeadingBlankLines,
  type Outline,
} from "./outline.ts";
import { mapVersions, type MergeSide, type Versions } from "./three-way.ts";

export interface PlanMergeResult {
  text: string;
  /** The items of `theirs` that have a different id in the result. */
  renames: IdRenames;
}

/** For each version, a function that applies the renamed ids to one line. */
type LineRenamers = Versions<(line: string) => string>;

const NO_TASK_FILES: TaskFiles = { all: [], ours: [], theirs: [] };

/**
 * Merges a plan file item by item, and the text between items line by line. Throws `plan-conflict`
 * or `plan-overlap`.
 */
export function mergePlanFile(
  format: MergeFormat,
  rawTexts: Versions<string>,
  taskFiles = NO_TASK_FILES,
): PlanMergeResult {
  const encoding = mergeEncodings(rawTexts);
  const normalizedEncoding = { ...encoding, bom: "", hasFinalNewline: true };
  const texts = mapVersions(rawTexts, (text) => applyEncoding(text, normalizedEncoding));
  const outlines = mapVersions(texts, (text) => parseOutline(format, text));
  const retainedMatches = matchRetainedItems(format, outlines);

  const ids = assignItemIds(format, retainedMatches, taskFiles);
  const renames = mapVersions(texts, (_, side) => collectRenames(ids, side));
  const renamers = mapVersions(renames, (map) => createLineRenamer(format, texts.base, map));
  const blocks = retainedMatches.map((match) =>
    mergeBlock(format, renumberMatch(match, ids, renamers)),
  );

  const skeletons = mapVersions(outlines, (outline, side) =>
    buildSkeleton(outline, retainedMatches, side, renamers),
  );
  const order = mergeOrder(format, skeletons);
  // Git would not renumber the items, so with renames its line merge is not a valid fallback.
  if (!order)
    throw renames.theirs.size > 0
      ? createPlanConflictError(OVERLAP_MESSAGE)
      : createPlanOverlapError();
  const text = order.flatMap((line) => (isPlaceholder(line) ? blocks[+line] : line)).join("");

  const orderedPlaceholders = order.filter(isPlaceholder);
  const itemCounts = [
    orderedPlaceholders.length,
    new Set(orderedPlaceholders).size,
    format.parseItems(text).length,
  ];
  if (itemCounts.some((count) => count !== retainedMatches.length)) {
    throw createPlanConflictError("the two sides structure the file differently");
  }
  return { text: applyEncoding(text, encoding), renames: renames.theirs };
}

function matchRetainedItems(format: MergeFormat, outlines: Versions<Outline>): BlockMatch[] {
  const matches = matchBlocks(format, mapVersions(outlines, getOutlineBlocks));
  const isRemoved = ({ base, ours, theirs }: BlockMatch): boolean => !!base && !(ours && theirs);
  const removedMatches = matches.filter(isRemoved);
  for (const match of removedMatches) assertRemovable(format, match);
  const removedBlocks = new Set(removedMatches.flatMap(Object.values));
  for (const outline of Object.values(outlines)) transferLeadingBlankLines(outline, removedBlocks);
  return matches.filter((match) => !isRemoved(match));
}

/** Returns `match` with the new id applied to each version. */
function renumberMatch(
  match: BlockMatch,
  ids: Map<BlockMatch, string>,
  renamers: LineRenamers,
): BlockMatch {
  return mapVersions(renamers, (renameLine, side) => {
    const block = match[side];
    if (!block) return undefined;
    const id = ids.get(match) ?? block.id;
    // An injected task quotes its capture, and quoted text must not be changed.
    const isQuotedCapture = block.origins.some((origin) => origin.startsWith("CAP-"));
    return {
      ...block,
      id,
      lines: replaceBlockId(isQuotedCapture ? block.lines : block.lines.map(renameLine), id),
    };
  });
}

/** Returns one version's lines, with a placeholder for each retained item. */
function buildSkeleton(
  outline: Outline,
  retainedMatches: BlockMatch[],
  side: MergeSide,
  renamers: LineRenamers,
): string[] {
  const placeholders = new Map(
    retainedMatches.map((match, index) => [match[side], createPlaceholder(index)]),
  );
  return outline.flatMap((part) =>
    typeof part === "string" ? renamers[side](part) : (placeholders.get(part) ?? []),
  );
}

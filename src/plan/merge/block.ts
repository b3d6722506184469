import { createPlanConflictError } from "./conflict.ts";
import type { MergeFormat } from "./formats.ts";
import type { BlockMatch } from "./match.ts";
import { getComparableText, type MergeBlock } from "./outline.ts";
import { mapVersions, mergeLines, pickChangedVersion } from "./three-way.ts";

/** Returns the merged lines of an item that both sides have, or that one side added. */
export function mergeBlock(format: MergeFormat, { base, ours, theirs }: BlockMatch): string[] {
  if (!ours || !theirs) return [ours ?? theirs ?? []].flat().flatMap(getBlockLines);
  const leadingBlankLines =
    pickChangedVersion({
      base: base?.leadingBlankLines,
      ours: ours.leadingBlankLines,
      theirs: theirs.leadingBlankLines,
    }) ?? ours.leadingBlankLines;
  return [
    ...leadingBlankLines,
    ...(base
      ? mergeModifiedBlock(format, base, ours, theirs)
      : mergeAddedBlock(format, ours, theirs)),
  ];
}

/** Throws `plan-conflict` if one side removed the item and the other modified it. */
export function assertRemovable(format: MergeFormat, { base, ours, theirs }: BlockMatch): void {
  const remainingBlock = ours ?? theirs;
  if (!base || !remainingBlock) return;
  if (
    remainingBlock.isChecked !== base.isChecked ||
    !hasSameContent(format, remainingBlock, base)
  ) {
    const verb = remainingBlock.isChecked && !base.isChecked ? "completed" : "changed";
    throw createPlanConflictError(`one side removed ${remainingBlock.id} and the other ${verb} it`);
  }
}

function mergeModifiedBlock(
  format: MergeFormat,
  base: MergeBlock,
  ours: MergeBlock,
  theirs: MergeBlock,
): string[] {
  if (ours.isChecked === theirs.isChecked) {
    const lines = mergeLines(mapVersions({ base, ours, theirs }, (block) => block.lines));
    if (lines) return lines;
    if (hasSameContent(format, ours, theirs)) return ours.lines;
    throw createPlanConflictError(`both sides changed ${ours.id}`);
  }
  // A checkbox change applies to the text that it was made against, so it cannot be combined with
  // other text changes.
  const [toggledBlock, otherBlock] =
    ours.isChecked === base.isChecked ? [theirs, ours] : [ours, theirs];
  const contents = mapVersions({ base, ours, theirs }, (block) =>
    getComparableText(format, block).split("\n"),
  );
  if (mergeLines(contents)?.join("\n") === getComparableText(format, toggledBlock))
    return toggledBlock.lines;
  const verb = toggledBlock.isChecked ? "completed" : "reopened";
  throw createPlanConflictError(`one side ${verb} ${otherBlock.id} and the other changed it`);
}

function mergeAddedBlock(format: MergeFormat, ours: MergeBlock, theirs: MergeBlock): string[] {
  if (hasSameContent(format, ours, theirs))
    return (theirs.isChecked && !ours.isChecked ? theirs : ours).lines;
  throw createPlanConflictError(`both sides added ${ours.id} with different content`);
}

const hasSameContent = (format: MergeFormat, left: MergeBlock, right: MergeBlock): boolean =>
  getComparableText(format, left) === getComparableText(format, right);

const getBlockLines = ({ leadingBlankLines, lines }: MergeBlock): string[] => [
  ...leadingBlankLines,
  ...lines,
];

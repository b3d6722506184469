import { findTrimmedEnd } from "../markdown.ts";
import { splitRawLines } from "../splice.ts";
import type { MergeFormat, MergeItem } from "./formats.ts";

/** An item with its source lines, including their line endings. */
export interface MergeBlock extends MergeItem {
  /** The blank lines above the block, which are added and removed with it. */
  leadingBlankLines: string[];
  lines: string[];
}

/** A file in order: its blocks, and each line outside a block. */
export type Outline = (MergeBlock | string)[];

const ITEM_ID_PATTERN = /CAP-[a-z0-9]+|[ST]\d+[a-z]?|(?:D-?)?\d+/i;

export function parseOutline(format: MergeFormat, text: string): Outline {
  const lines = splitRawLines(text);
  let nextIndex = 0;
  const outline = format.parseItems(text).flatMap((item): Outline => {
    const blankLinesStart = findTrimmedEnd(lines, nextIndex, item.start);
    const precedingLines = lines.slice(nextIndex, blankLinesStart);
    nextIndex = item.end;
    const leadingBlankLines = lines.slice(blankLinesStart, item.start);
    return [
      ...precedingLines,
      { ...item, leadingBlankLines, lines: lines.slice(item.start, item.end) },
    ];
  });
  return [...outline, ...lines.slice(nextIndex)];
}

export const getOutlineBlocks = (outline: Outline): MergeBlock[] =>
  outline.filter((part) => typeof part !== "string");

/**
 * Copies a removed block's leading blank lines to the next block if that has none. In a tight list
 * only the first block has them.
 */
export function transferLeadingBlankLines(
  outline: Outline,
  removedBlocks: Set<MergeBlock | undefined>,
): void {
  outline.forEach((part, index) => {
    const next = outline[index + 1];
    if (typeof part === "string" || typeof next !== "object") return;
    if (removedBlocks.has(part) && next.leadingBlankLines.length === 0)
      next.leadingBlankLines = part.leadingBlankLines;
  });
}

/** Returns a block's text without its id, its completion mark and trailing whitespace. */
export function getComparableText(format: MergeFormat, { lines }: MergeBlock): string {
  const [first = "", ...rest] = replaceBlockId(lines, "");
  return [format.clearDoneMark?.(first) ?? first, ...rest].map((line) => line.trimEnd()).join("\n");
}

/** Returns a block's lines with its id replaced. No item syntax has a digit before the id. */
export function replaceBlockId([first = "", ...rest]: string[], id: string): string[] {
  const replaceId = (oldId: string): string =>
    oldId.toLowerCase() === id.toLowerCase() ? oldId : id;
  return [first.replace(ITEM_ID_PATTERN, replaceId), ...rest];
}

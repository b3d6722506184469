import { spliceLines, splitRawLines } from "../../plan/splice.ts";
import { GsdError } from "../../system/errors.ts";
import type { ManagedFile } from "./managed-file.ts";
import { findQuotedMarkdownLines, type QuotedLines } from "./markdown-quoting.ts";

/** The two lines that delimit the text that git-gsd manages. */
export interface BlockMarkers {
  begin: string;
  end: string;
  /** Finds the lines of `text` on which a marker is only quoted. By default there are none. */
  findQuotedLines?: (text: string) => QuotedLines;
}

export const HTML_MARKERS: BlockMarkers = {
  begin: "<!-- git-gsd: begin -->",
  end: "<!-- git-gsd: end -->",
  findQuotedLines: findQuotedMarkdownLines,
};
export const HASH_MARKERS: BlockMarkers = { begin: "# git-gsd: begin", end: "# git-gsd: end" };

export interface ManagedBlock {
  path: string;
  markers: BlockMarkers;
  lines: string[];
  /** Returns the line index for a new block. By default it is appended, after a blank line. */
  getInsertIndex?: (lines: string[]) => number;
}

/** Removing `block` deletes a file that has no other content. */
export const createBlockFile = (block: ManagedBlock): ManagedFile => ({
  path: block.path,
  addManagedContent: (text = "") => upsertBlock(text, block),
  removeManagedContent(text) {
    const remainingText = removeBlock(text, block);
    return remainingText === "" && text !== "" ? undefined : remainingText;
  },
});

/**
 * Inserts `block` into `text`, or updates it in place. Throws `damaged-markers` unless existing
 * markers form one pair.
 */
export function upsertBlock(text: string, block: ManagedBlock): string {
  const { markers, lines, getInsertIndex } = block;
  const blockLines = [markers.begin, ...lines, markers.end];
  const span = findBlock(text, block);
  if (span?.isUnclosed) return upsertBlock(removeBlock(text, block), block);
  if (span) return spliceLines(text, span.start, span.end, blockLines);
  const existingLines = splitRawLines(text);
  const insertIndex =
    getInsertIndex?.(existingLines) ??
    findAppendIndex(existingLines, markers.findQuotedLines?.(text));
  return spliceLines(
    text,
    insertIndex,
    insertIndex,
    getInsertIndex || insertIndex === 0 ? blockLines : ["", ...blockLines],
  );
}

/** Returns the end of `lines`, or the index above an unclosed construct that extends to the end. */
function findAppendIndex(lines: string[], quotedLines: QuotedLines | undefined): number {
  const index = quotedLines?.unclosedIndex;
  if (index === undefined) return lines.length;
  return lines[index - 1]?.trim() === "" ? index - 1 : index;
}

/** The inverse of `upsertBlock`. */
export function removeBlock(text: string, block: ManagedBlock): string {
  const span = findBlock(text, block);
  if (!span) return text;
  const isAfterBlankLine =
    !block.getInsertIndex && /^\r?\n$/.test(splitRawLines(text)[span.start - 1] ?? "");
  return spliceLines(text, span.start - Number(isAfterBlankLine), span.end, []);
}

interface BlockSpan {
  start: number;
  end: number;
  /** The block lies inside an unclosed construct, and has to move above it. */
  isUnclosed?: true;
}

function findBlock(text: string, block: ManagedBlock): BlockSpan | undefined {
  const { path, markers } = block;
  const lines = splitRawLines(text).map((line) => line.trim().toLowerCase());
  const quotedLines = markers.findQuotedLines?.(text);
  const findMarkerIndexes = (marker: string): number[] =>
    lines.flatMap((line, index) =>
      line === marker.toLowerCase() && !quotedLines?.lineIndexes.has(index) ? index : [],
    );
  const [beginIndexes, endIndexes] = [
    findMarkerIndexes(markers.begin),
    findMarkerIndexes(markers.end),
  ];
  if (beginIndexes.length + endIndexes.length === 0)
    return findUnclosedBlock(lines, block, quotedLines);
  const [start = 0, lastIndex = 0] = [beginIndexes[0], endIndexes[0]];
  if (beginIndexes.length === 1 && endIndexes.length === 1 && start < lastIndex)
    return { start, end: lastIndex + 1 };
  const lineNumbers = [...beginIndexes, ...endIndexes]
    .sort((a, b) => a - b)
    .map((index) => index + 1);
  throw new GsdError({
    code: "damaged-markers",
    message: `the git-gsd markers in ${path} do not form one pair (line ${lineNumbers.slice(0, 6).join(", ")})`,
    hint: `leave one \`${markers.begin}\` followed by one \`${markers.end}\`, or delete the block`,
  });
}

/**
 * Finds a verbatim copy of `block` inside an unclosed construct, such as a code fence that was
 * later opened above it. `lines` are trimmed and in lower case.
 */
function findUnclosedBlock(
  lines: string[],
  block: ManagedBlock,
  quotedLines?: QuotedLines,
): BlockSpan | undefined {
  const { begin, end } = block.markers;
  const expectedLines = [begin, ...block.lines, end].map((line) => line.trim().toLowerCase());
  const start = lines.findIndex(
    (_, index) =>
      index > (quotedLines?.unclosedIndex ?? Infinity) &&
      expectedLines.every((line, offset) => lines[index + offset] === line),
  );
  return start < 0 ? undefined : { start, end: start + expectedLines.length, isUnclosed: true };
}

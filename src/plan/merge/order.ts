import { diffComm } from "node-diff3";
import type { MergeFormat } from "./formats.ts";
import {
  mapVersions,
  mergeAdjacentChanges,
  mergeLines,
  pickChangedVersion,
  type Versions,
} from "./three-way.ts";

/** Returns the placeholder for item `index`. Unlike a text line, it has no trailing line feed. */
export const createPlaceholder = (index: number): string => String(index);

export const isPlaceholder = (line: string): boolean => !line.endsWith("\n");

type InterleaveFunction = (ours: string[], theirs: string[]) => string[];

/** Merges lines and placeholders. If both sides insert items at one position, ours come first. */
export function mergeOrder(
  format: MergeFormat,
  versions: Versions<string[]>,
): string[] | undefined {
  const interleave = format.isAppendOnly ? concatenateSides : interleaveAroundCommonItems;
  const order = mergeLines(versions, (region) => mergeRegion(region, interleave));
  if (!format.isAppendOnly) return order;
  const seenPlaceholders = new Set<string>();
  return order?.filter(
    (line) => !isPlaceholder(line) || (!seenPlaceholders.has(line) && seenPlaceholders.add(line)),
  );
}

const concatenateSides: InterleaveFunction = (ours, theirs) => [...ours, ...theirs];

const interleaveAroundCommonItems: InterleaveFunction = (ours, theirs) =>
  diffComm(ours, theirs).flatMap((part) => part.common ?? [...part.buffer1, ...part.buffer2]);

/**
 * Resolves a region that both sides changed, if they conflict only in the items added at its start
 * or end.
 */
function mergeRegion(
  region: Versions<string[]>,
  interleave: InterleaveFunction,
): string[] | undefined {
  const baseLines = new Set(region.base);
  const isTextOrBaseItem = (line: string): boolean => !isPlaceholder(line) || baseLines.has(line);
  const parts = mapVersions(region, (lines) => {
    const start = lines.some(isTextOrBaseItem) ? lines.findIndex(isTextOrBaseItem) : lines.length;
    const end = Math.max(start, lines.findLastIndex(isTextOrBaseItem) + 1);
    return {
      leadingItems: lines.slice(0, start),
      text: lines.slice(start, end),
      trailingItems: lines.slice(end),
    };
  });
  const texts = mapVersions(parts, ({ text }) => text);
  const text = pickChangedVersion(texts) ?? mergeAdjacentChanges(texts);
  const { ours, theirs } = parts;
  return (
    text && [
      ...interleave(ours.leadingItems, theirs.leadingItems),
      ...text,
      ...interleave(ours.trailingItems, theirs.trailingItems),
    ]
  );
}

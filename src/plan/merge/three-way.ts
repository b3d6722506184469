import { diff3Merge } from "node-diff3";
import { isDeepStrictEqual } from "node:util";
import { clearCheckbox } from "../markdown.ts";

/** The three versions of a value in a three-way merge. */
export interface Versions<T> {
  base: T;
  ours: T;
  theirs: T;
}

export type MergeSide = keyof Versions<unknown>;

export const mapVersions = <T, U>(
  { base, ours, theirs }: Versions<T>,
  transform: (version: T, side: MergeSide) => U,
): Versions<U> => ({
  base: transform(base, "base"),
  ours: transform(ours, "ours"),
  theirs: transform(theirs, "theirs"),
});

/** Returns the version that contains every change, or undefined if the sides conflict. */
export function pickChangedVersion<T>({ base, ours, theirs }: Versions<T>): T | undefined {
  if (isDeepStrictEqual(ours, base)) return theirs;
  return isDeepStrictEqual(theirs, base) || isDeepStrictEqual(theirs, ours) ? ours : undefined;
}

/**
 * Merges lines like git: adjacent or overlapping changes conflict unless `resolveRegion` resolves
 * them. Returns undefined on a conflict.
 */
export function mergeLines(
  { base, ours, theirs }: Versions<string[]>,
  resolveRegion: (region: Versions<string[]>) => string[] | undefined = mergeAdjacentChanges,
): string[] | undefined {
  const regions = diff3Merge(ours, base, theirs).map(
    ({ ok, conflict }) =>
      ok ?? resolveRegion({ base: conflict.o, ours: conflict.a, theirs: conflict.b }),
  );
  return regions.every((lines) => lines !== undefined) ? regions.flat() : undefined;
}

/**
 * Merges a region in which one side includes all of the other's line changes, or the sides differ
 * only in checkboxes.
 */
export function mergeAdjacentChanges(region: Versions<string[]>): string[] | undefined {
  const { base, ours, theirs } = region;
  const includesChanges = (superset: string[], subset: string[]): boolean =>
    [superset, subset].every(({ length }) => length === base.length) &&
    subset.every((line, index) => line === base[index] || line === superset[index]);
  return includesChanges(ours, theirs)
    ? ours
    : includesChanges(theirs, ours)
      ? theirs
      : mergeCheckboxChanges(region);
}

function mergeCheckboxChanges(region: Versions<string[]>): string[] | undefined {
  const { base, ours, theirs } = mapVersions(region, (lines) => lines.map(clearCheckbox));
  if (!isDeepStrictEqual(ours, theirs)) return undefined;
  const baseLines = isDeepStrictEqual(base, ours) ? region.base : ours;
  const pickChangedLine = (line: string, index: number): string | undefined =>
    line === baseLines[index] ? region.theirs[index] : line;
  return region.ours.map((line, index) => pickChangedLine(line, index) ?? line);
}

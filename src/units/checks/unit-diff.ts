import {
  diffSnapshots,
  listChangedPlanPaths,
  type PlanEdit,
  type PlanSnapshot,
} from "../../plan/files.ts";
import { splitLines } from "../../plan/markdown.ts";
import {
  listEditedMilestones,
  readSnapshotPlan,
  type Milestone,
  type Plan,
  type Slice,
} from "../../plan/plan.ts";
import type { Unit, Violation } from "../model.ts";

/** A milestone, slice or task, before and after the unit's edits. */
export interface BeforeAfterPair<Item> {
  before?: Item;
  after?: Item;
}

/** The plan edits of a unit. Checks inspect only the parts whose files changed. */
export interface UnitDiff {
  unit: Unit;
  before: Plan;
  after: Plan;
  edits: PlanEdit[];
  /** The milestones whose directories contain a changed file. */
  milestones: BeforeAfterPair<Milestone>[];
  /** The slices of those milestones. */
  slices: BeforeAfterPair<Slice>[];
}

export type UnitCheck = (diff: UnitDiff) => Violation[];

const GENERATED_FILE_PATTERN = /^(STATE|QUEUE|ROADMAP|CAPTURES|OVERRIDES)\.md$/i;

/**
 * Returns the changed paths that are validated and committed with a unit. Generated files are
 * excluded: `export` and other tools rewrite them at any time, and no unit is derived from them.
 */
const listEditedPaths = (before: PlanSnapshot, after: PlanSnapshot): string[] =>
  listChangedPlanPaths(before, after).filter((path) => !GENERATED_FILE_PATTERN.test(path));

export const getUnitEdits = (before: PlanSnapshot, after: PlanSnapshot): PlanEdit[] =>
  diffSnapshots(before, after, listEditedPaths(before, after));

export function computeUnitDiff(
  unit: Unit,
  beforeSnapshot: PlanSnapshot,
  afterSnapshot: PlanSnapshot,
): UnitDiff {
  const [before, after] = [readSnapshotPlan(beforeSnapshot), readSnapshotPlan(afterSnapshot)];
  const edits = getUnitEdits(beforeSnapshot, afterSnapshot);
  const milestones = pairByKey(
    listEditedMilestones(before, edits),
    listEditedMilestones(after, edits),
    ({ directory }) => directory,
  );
  const slices = milestones.flatMap((pair) =>
    pairByKey(pair.before?.slices ?? [], pair.after?.slices ?? [], ({ id }) => id),
  );
  return { unit, before, after, edits, milestones, slices };
}

export function pairByKey<Item>(
  before: Item[],
  after: Item[],
  getKey: (item: Item) => string,
): BeforeAfterPair<Item>[] {
  const pairs = new Map<string, BeforeAfterPair<Item>>(
    before.map((item) => [getKey(item), { before: item }]),
  );
  for (const item of after) pairs.set(getKey(item), { ...pairs.get(getKey(item)), after: item });
  return [...pairs.values()];
}

/** Creates a violation at the zero-based `lineIndex`, or for the whole file if it is undefined. */
export const createViolation = (
  path: string,
  lineIndex: number | undefined,
  message: string,
): Violation => ({
  path,
  ...(lineIndex !== undefined && { line: lineIndex + 1 }),
  message,
});

/** Returns the index of the first differing line, or undefined if the arrays are equal. */
export function findFirstDifferenceIndex(before: string[], after: string[]): number | undefined {
  const index = before.findIndex((line, lineIndex) => line !== after[lineIndex]);
  if (index >= 0) return index;
  return after.length > before.length ? before.length : undefined;
}

/** Creates the violation for a forbidden edit, with `reason` and how to revert the edit. */
export function createForbiddenEditViolation(
  { path, before, after }: PlanEdit,
  reason: string,
): Violation {
  if (before === undefined) return { path, message: `${reason}; delete this new file` };
  if (after === undefined) return { path, message: `${reason}; restore this deleted file` };
  const index = findFirstDifferenceIndex(splitLines(before), splitLines(after));
  const restoreTarget =
    index === undefined ? "its line endings and byte order mark" : "it exactly as it was";
  return createViolation(path, index, `${reason}; restore ${restoreTarget}`);
}

/**
 * Returns the entries of `after` that duplicate an earlier entry's key, beyond the duplicates
 * already in `before`.
 */
export function findNewDuplicates<Entry>(
  before: Entry[],
  after: Entry[],
  getKey: (entry: Entry) => string | number,
): Entry[] {
  const allowedCounts = new Map<string | number, number>();
  for (const key of before.map(getKey)) allowedCounts.set(key, (allowedCounts.get(key) ?? 0) + 1);
  return after.filter((entry) => {
    const key = getKey(entry);
    const remainingCount = allowedCounts.get(key) ?? 1;
    allowedCounts.set(key, remainingCount - 1);
    return remainingCount <= 0;
  });
}

import type { Plan } from "../../plan/plan.ts";
import { UNIT_DEFINITIONS } from "../definitions/index.ts";
import type { Unit, Violation } from "../model.ts";
import { deduplicatePaths, resolveUnitTarget } from "../target.ts";
import { createForbiddenEditViolation, type UnitDiff } from "./unit-diff.ts";

/** Returns the files in the unit's scope, as `.gsd/…` paths. Some may not exist yet. */
export const listUnitFiles = (unit: Unit, plan: Plan): string[] =>
  listUnitPaths(unit, plan).map((path) => `.gsd/${path}`);

/** Returns the files in the unit's scope, relative to `.gsd`. */
export const listUnitPaths = (unit: Unit, plan: Plan): string[] =>
  deduplicatePaths(UNIT_DEFINITIONS[unit.type].getWritablePaths(resolveUnitTarget(unit, plan)));

/**
 * Reports every forbidden edit outside the unit's scope, which includes the files of the tasks and
 * slices that it adds.
 */
export function checkEditScope({ unit, before, after, edits }: UnitDiff): Violation[] {
  const { outOfScopeReason } = UNIT_DEFINITIONS[unit.type];
  if (outOfScopeReason === undefined) return [];
  // A milestone does not enter the scope by becoming the active one.
  const milestone = after.milestones.find(
    ({ directory }) => directory === before.milestone?.directory,
  );
  const allowedPaths = new Set([
    ...listUnitPaths(unit, before),
    ...listUnitPaths(unit, { ...after, milestone }),
  ]);
  return edits
    .filter(({ path }) => !allowedPaths.has(path))
    .map((edit) => createForbiddenEditViolation(edit, outOfScopeReason));
}

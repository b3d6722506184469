import type { PlanSnapshot } from "../../plan/files.ts";
import { UNIT_DEFINITIONS } from "../definitions/index.ts";
import type { Unit, Violation } from "../model.ts";
import { checkEditScope } from "./scope.ts";
import { computeUnitDiff } from "./unit-diff.ts";

/**
 * Returns the violations in a unit's edits, sorted by path and line. The edits may be committed if
 * there are none.
 */
export function checkUnit(unit: Unit, before: PlanSnapshot, after: PlanSnapshot): Violation[] {
  const diff = computeUnitDiff(unit, before, after);
  const violations = UNIT_DEFINITIONS[unit.type].checks.flatMap((check) => check(diff));
  const isPathReported = ({ path }: Violation): boolean =>
    violations.some((violation) => violation.path === path);
  return [
    ...violations,
    ...checkEditScope(diff).filter((violation) => !isPathReported(violation)),
  ].sort(compareByLocation);
}

const compareByLocation = (a: Violation, b: Violation): number =>
  a.path === b.path ? (a.line ?? 0) - (b.line ?? 0) : a.path < b.path ? -1 : 1;

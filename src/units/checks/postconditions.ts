import { resolvePlanPosition, type Milestone, type Slice } from "../../plan/plan.ts";
import type { Violation } from "../model.ts";
import type { UnitDiff } from "./unit-diff.ts";

/** Runs `check` on the unit's milestone after its edits, or reports that it is missing. */
export function checkTargetMilestone(
  { unit, before, after }: UnitDiff,
  check: (milestone: Milestone) => Violation[],
): Violation[] {
  const { milestone } = resolvePlanPosition(after, unit.target);
  if (milestone) return check(milestone);
  const directory = resolvePlanPosition(before, unit.target).milestone?.directory;
  return [createMissingTargetViolation(directory ?? "", unit.target)];
}

/** Runs `check` on the unit's slice after its edits, or reports that the slice is missing. */
export function checkTargetSlice(
  diff: UnitDiff,
  check: (slice: Slice) => Violation[],
): Violation[] {
  const { target } = diff.unit;
  const { slice } = resolvePlanPosition(diff.after, target);
  return checkTargetMilestone(diff, (milestone) =>
    slice ? check(slice) : [createMissingTargetViolation(milestone.path("ROADMAP"), target)],
  );
}

export const requireCondition = (isMet: unknown, violation: Violation): Violation[] =>
  isMet ? [] : [violation];

export const createMissingTargetViolation = (path: string, target: string): Violation => ({
  path,
  message: `${target} is no longer in the plan; restore it`,
});

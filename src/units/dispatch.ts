import type { DispatchInput } from "./definitions/definition.ts";
import { UNIT_DEFINITIONS } from "./definitions/index.ts";
import type { Unit } from "./model.ts";
import { getUnitKey, isCodeUnit } from "./unit.ts";

export interface DispatchResult {
  unit?: Unit;
  /** Higher-priority units that were skipped because other worktrees have claimed them. */
  skippedUnits: Unit[];
}

/**
 * Selects a unit of the first priority that has one available, preferring this worktree's claimed
 * unit. Skips code units that other worktrees have claimed.
 */
export function dispatchUnit(input: DispatchInput): DispatchResult {
  const unavailableKeys = new Set(input.otherWorktreeUnits.filter(isCodeUnit).map(getUnitKey));
  const claimedKey = input.claimedUnit && getUnitKey(input.claimedUnit);
  const skippedUnits: Unit[] = [];
  for (const units of findUnitsByPriority(input)) {
    const unit =
      units.find((candidate) => getUnitKey(candidate) === claimedKey) ??
      units.find((candidate) => !unavailableKeys.has(getUnitKey(candidate)));
    skippedUnits.push(
      ...units
        .slice(0, unit && units.indexOf(unit))
        .filter((candidate) => unavailableKeys.has(getUnitKey(candidate))),
    );
    if (unit) return { unit, skippedUnits };
  }
  return { skippedUnits };
}

/** Yields the due units of each priority, in roadmap order. Later priorities are read lazily. */
function* findUnitsByPriority(input: DispatchInput): Generator<Unit[]> {
  const definitions = Object.values(UNIT_DEFINITIONS).sort((a, b) => a.priority - b.priority);
  const sliceIds = input.plan.milestone?.slices.map(({ id }) => id) ?? [];
  const getSliceIndex = ({ target }: Unit): number => sliceIds.indexOf(target.split("/")[1] ?? "");
  for (const group of Map.groupBy(definitions, ({ priority }) => priority).values()) {
    yield group
      .flatMap((definition) => definition.findUnits(input))
      .sort((a, b) => getSliceIndex(a) - getSliceIndex(b));
  }
}

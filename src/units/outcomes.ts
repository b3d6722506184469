import type { PlanSnapshot } from "../plan/files.ts";
import { readSnapshotPlan } from "../plan/plan.ts";
import type { EntryOutcome, PlanChange } from "../transaction/journal.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { containsCaptureChange, listExecutedCaptures } from "../triage/merge-status.ts";
import { getUnitEdits } from "./checks/unit-diff.ts";
import { UNIT_DEFINITIONS } from "./definitions/index.ts";
import type { Unit } from "./model.ts";
import { resolveUnitTarget } from "./target.ts";
import { describeUnit } from "./unit.ts";

/** Creates the plan change for a unit's verified result: its edits and their ledger outcomes. */
export function createUnitPlanChange(
  workspace: WorkspaceView,
  unit: Unit,
  before: PlanSnapshot,
  after: PlanSnapshot,
): PlanChange {
  const target = resolveUnitTarget(unit, readSnapshotPlan(after));
  return {
    subject: describeUnit(unit),
    unitType: unit.type,
    edits: getUnitEdits(before, after),
    outcomes: [
      ...UNIT_DEFINITIONS[unit.type].createOutcomes(workspace, target),
      ...createSupersededCaptureOutcomes(workspace, unit, before, after),
    ],
  };
}

/**
 * Returns outcomes that close the captures whose injected tasks the unit removed, so that they are
 * not reported as lost.
 */
function createSupersededCaptureOutcomes(
  workspace: Pick<Workspace, "ledger" | "liveEntries">,
  unit: Unit,
  before: PlanSnapshot,
  after: PlanSnapshot,
): EntryOutcome[] {
  const injectedCaptures = listExecutedCaptures(workspace).filter(
    ({ state }) => state.classification === "inject",
  );
  if (injectedCaptures.length === 0) return [];
  const [beforePlan, afterPlan] = [readSnapshotPlan(before), readSnapshotPlan(after)];
  return injectedCaptures
    .filter(
      (capture) =>
        containsCaptureChange(beforePlan, capture) && !containsCaptureChange(afterPlan, capture),
    )
    .map(({ id }) => ({
      id,
      verb: "settle",
      event: { type: "settled", why: `superseded by ${describeUnit(unit)}` },
    }));
}

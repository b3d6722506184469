import type { WorkspaceView } from "../transaction/workspace.ts";
import { isTriageThresholdReached, listCapturesWithoutModelProposal } from "../triage/proposals.ts";
import { UNIT_DEFINITIONS } from "../units/definitions/index.ts";
import { createTriageUnit } from "../units/definitions/triage-captures.ts";
import { readDispatchInput } from "../units/dispatch-input.ts";
import { dispatchUnit } from "../units/dispatch.ts";
import type { Unit } from "../units/model.ts";
import { isPlanRevision } from "../units/unit.ts";

/** Returns the next unit, ignoring quick tasks and triage. */
export const findNextPlannedUnit = (workspace: WorkspaceView): Unit | undefined =>
  dispatchUnit({ ...readDispatchInput(workspace), quickTasks: [] }).unit;

/** Returns the next planned unit if it is a plan revision. */
export function findDuePlanRevision(workspace: WorkspaceView): Unit | undefined {
  const unit = findNextPlannedUnit(workspace);
  return unit && isPlanRevision(unit) ? unit : undefined;
}

/** Returns the due plan revision if it may start unattended: a rewrite or a replan. */
export function findRequestedPlanRevision(workspace: WorkspaceView): Unit | undefined {
  const unit = findDuePlanRevision(workspace);
  return unit && UNIT_DEFINITIONS[unit.type].startsInBackground ? unit : undefined;
}

export function findDueTriageUnit(workspace: WorkspaceView): Unit | undefined {
  const captures = isTriageThresholdReached(workspace)
    ? listCapturesWithoutModelProposal(workspace)
    : [];
  return captures.length > 0 ? createTriageUnit(workspace.plan, captures) : undefined;
}

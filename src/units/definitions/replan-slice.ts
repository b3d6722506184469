import type { Capture } from "../../model/capture.ts";
import { isCurrentOrFormerId } from "../../model/fallback-ids.ts";
import { containsId } from "../../plan/ids.ts";
import { resolvePlanPosition } from "../../plan/plan.ts";
import { parseTriggerCaptureIds } from "../../plan/trigger.ts";
import { checkPlanIntegrity } from "../checks/integrity.ts";
import { checkTargetSlice, requireCondition } from "../checks/postconditions.ts";
import { checkNoWorkCompleted } from "../checks/progress.ts";
import type { UnitDiff } from "../checks/unit-diff.ts";
import {
  createUnit,
  formatTargetLabel,
  listEntryIds,
  type Unit,
  type Violation,
} from "../model.ts";
import { formatSliceTarget, listOpenTaskPlanPaths, listRootPaths } from "../target.ts";
import type { DispatchInput, UnitDefinition } from "./definition.ts";

export const replanSliceDefinition: UnitDefinition = {
  category: "plan-revision",
  priority: 3,
  entryKind: "capture",
  identifiedBy: "target",
  needsPerson: false,
  startsInBackground: true,
  findUnits: findReplanUnits,
  formatLabel: formatTargetLabel,

  getWritablePaths: ({ plan, slice }) => [
    slice?.path("PLAN"),
    slice?.path("REPLAN"),
    slice?.path("REPLAN-TRIGGER"),
    ...listOpenTaskPlanPaths(slice),
    ...listRootPaths(plan, "DECISIONS"),
  ],
  getPromptDocuments: ({ slice }) => [slice?.path("REPLAN-TRIGGER"), slice?.path("PLAN")],
  includesPlanContext: true,

  outOfScopeReason: "replan-slice may not touch this file",
  checks: [checkPlanIntegrity, checkNoWorkCompleted, checkReplanRecorded],
  // Each capture was executed when its trigger was written.
  createOutcomes: () => [],
};

function findReplanUnits({ plan, captures }: DispatchInput): Unit[] {
  const triggeredSlices =
    plan.milestone?.slices.filter((slice) => !slice.done && slice.has("REPLAN-TRIGGER")) ?? [];
  const findCapture = (id: string): Capture | undefined =>
    captures.find(
      (capture) =>
        capture.state.execution?.classification === "replan" && isCurrentOrFormerId(capture, id),
    ) ?? captures.find((capture) => capture.id === id);
  return triggeredSlices.map((slice) => {
    const entries = parseTriggerCaptureIds(slice.read("REPLAN-TRIGGER")).map((id) => ({
      id,
      text: findCapture(id)?.text ?? "(Its text is in the replan trigger.)",
    }));
    return createUnit("replan-slice", formatSliceTarget(slice), entries);
  });
}

function checkReplanRecorded(diff: UnitDiff): Violation[] {
  const beforeSlice = resolvePlanPosition(diff.before, diff.unit.target).slice;
  const ids = new Set([
    ...listEntryIds(diff.unit),
    ...parseTriggerCaptureIds(beforeSlice?.read("REPLAN-TRIGGER")),
  ]);
  return checkTargetSlice(diff, (slice) => {
    const path = slice.path("REPLAN");
    const replanText = slice.read("REPLAN");
    return [
      ...[...ids]
        .filter((id) => !containsId(replanText, id))
        .map((id) => ({ path, message: `${id} is not cited; say here what changed for it` })),
      ...requireCondition(
        ids.size > 0 || (replanText?.trim() && replanText !== beforeSlice?.read("REPLAN")),
        { path, message: "this replan is not recorded; say here what changed and why" },
      ),
      ...requireCondition(!slice.has("REPLAN-TRIGGER"), {
        path: slice.path("REPLAN-TRIGGER"),
        message: "the trigger still exists; delete it once the slice is replanned",
      }),
    ];
  });
}

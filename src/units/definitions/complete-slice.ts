import { checkPlanIntegrity } from "../checks/integrity.ts";
import { checkTargetSlice, requireCondition } from "../checks/postconditions.ts";
import { checkPendingWorkPreserved } from "../checks/progress.ts";
import { checkNoEntrySkipped } from "../checks/unapplied-entries.ts";
import type { UnitDiff } from "../checks/unit-diff.ts";
import { createUnit, formatTargetLabel, type Violation } from "../model.ts";
import { listSlicesInPhase, PHASE_PRIORITY } from "../phases.ts";
import { formatSliceTarget, listRootPaths, listSummaryPaths } from "../target.ts";
import type { UnitDefinition } from "./definition.ts";

export const completeSliceDefinition: UnitDefinition = {
  category: "plan-progress",
  priority: PHASE_PRIORITY,
  entryKind: "none",
  identifiedBy: "target",
  needsPerson: false,
  findUnits: ({ plan }) =>
    listSlicesInPhase(plan, "complete-slice").map((slice) =>
      createUnit("complete-slice", formatSliceTarget(slice)),
    ),
  formatLabel: formatTargetLabel,

  getWritablePaths: ({ plan, milestone, slice }) => [
    slice?.path("SUMMARY"),
    milestone?.path("ROADMAP"),
    ...listRootPaths(plan, "DECISIONS", "REQUIREMENTS", "PROJECT"),
  ],
  getPromptDocuments: ({ slice }) => [slice?.path("PLAN"), ...listSummaryPaths(slice?.tasks)],
  includesPlanContext: true,

  outOfScopeReason: undefined,
  checks: [
    (diff) => checkPlanIntegrity(diff, { canCheckBox: true }),
    checkPendingWorkPreserved,
    checkSliceComplete,
  ],
  checkLedger: checkNoEntrySkipped,
  createOutcomes: () => [],
};

function checkSliceComplete(diff: UnitDiff): Violation[] {
  return checkTargetSlice(diff, (slice) =>
    requireCondition(slice.done, {
      path: slice.path("SUMMARY"),
      message: `${slice.id} is not complete; write this file and check the slice's box in the roadmap`,
    }),
  );
}

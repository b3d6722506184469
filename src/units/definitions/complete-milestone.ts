import { checkPlanIntegrity } from "../checks/integrity.ts";
import { checkTargetMilestone, requireCondition } from "../checks/postconditions.ts";
import { checkPendingWorkPreserved } from "../checks/progress.ts";
import { checkNoEntrySkipped } from "../checks/unapplied-entries.ts";
import type { UnitDiff } from "../checks/unit-diff.ts";
import { createUnit, formatTargetLabel, type Violation } from "../model.ts";
import { listMilestoneIdsInPhase, PHASE_PRIORITY } from "../phases.ts";
import { listRootPaths, listSummaryPaths } from "../target.ts";
import type { UnitDefinition } from "./definition.ts";

export const completeMilestoneDefinition: UnitDefinition = {
  category: "plan-progress",
  priority: PHASE_PRIORITY,
  entryKind: "none",
  identifiedBy: "target",
  needsPerson: false,
  completesMilestone: true,
  findUnits: ({ plan }) =>
    listMilestoneIdsInPhase(plan, "complete-milestone").map((id) =>
      createUnit("complete-milestone", id),
    ),
  formatLabel: formatTargetLabel,

  getWritablePaths: ({ plan, milestone }) => [
    milestone?.path("SUMMARY"),
    ...listRootPaths(plan, "DECISIONS", "REQUIREMENTS", "PROJECT"),
  ],
  getPromptDocuments: ({ milestone }) => [
    milestone?.path("ROADMAP"),
    ...listSummaryPaths(milestone?.slices),
  ],
  includesPlanContext: true,

  outOfScopeReason: undefined,
  checks: [checkPlanIntegrity, checkPendingWorkPreserved, checkMilestoneComplete],
  checkLedger: checkNoEntrySkipped,
  createOutcomes: () => [],
};

function checkMilestoneComplete(diff: UnitDiff): Violation[] {
  return checkTargetMilestone(diff, (milestone) =>
    requireCondition(milestone.state === "complete", {
      path: milestone.path("SUMMARY"),
      message: `${milestone.id} is not complete; write this file, with "status: complete" and no BLOCKER heading`,
    }),
  );
}

import { checkPlanIntegrity } from "../checks/integrity.ts";
import { checkTargetMilestone, requireCondition } from "../checks/postconditions.ts";
import { checkNoTargetWorkCompleted, checkPendingWorkPreserved } from "../checks/progress.ts";
import type { UnitDiff } from "../checks/unit-diff.ts";
import { filterDeferredCaptures } from "../deferred-captures.ts";
import { createUnit, formatTargetLabel, type Violation } from "../model.ts";
import { listMilestoneIdsInPhase, PHASE_PRIORITY } from "../phases.ts";
import { listRootPaths } from "../target.ts";
import type { UnitDefinition } from "./definition.ts";

export const discussMilestoneDefinition: UnitDefinition = {
  category: "plan-progress",
  priority: PHASE_PRIORITY,
  entryKind: "deferred-capture",
  identifiedBy: "target",
  needsPerson: true,
  findUnits: ({ plan, captures }) =>
    listMilestoneIdsInPhase(plan, "discuss-milestone").map((id) =>
      createUnit("discuss-milestone", id, filterDeferredCaptures(captures, plan)),
    ),
  formatLabel: formatTargetLabel,

  getWritablePaths: ({ plan, milestone }) => [
    milestone?.path("CONTEXT"),
    milestone?.path("CONTEXT-DRAFT"),
    ...listRootPaths(plan, "DECISIONS", "REQUIREMENTS", "PROJECT"),
  ],
  getPromptDocuments: ({ plan, milestone }) => [
    milestone?.path("CONTEXT-DRAFT"),
    ...listRootPaths(plan, "PROJECT"),
  ],
  includesPlanContext: true,

  outOfScopeReason: undefined,
  checks: [
    checkPlanIntegrity,
    checkPendingWorkPreserved,
    checkNoTargetWorkCompleted,
    checkMilestoneDiscussed,
  ],
  // A citation in a CONTEXT file leaves a capture deferred.
  createOutcomes: () => [],
};

function checkMilestoneDiscussed(diff: UnitDiff): Violation[] {
  return checkTargetMilestone(diff, (milestone) =>
    requireCondition(milestone.read("CONTEXT")?.trim(), {
      path: milestone.path("CONTEXT"),
      message: `${milestone.id} is still a draft; write what was agreed in this file`,
    }),
  );
}

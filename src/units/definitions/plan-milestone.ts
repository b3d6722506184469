import { checkPlanIntegrity } from "../checks/integrity.ts";
import { checkTargetMilestone, requireCondition } from "../checks/postconditions.ts";
import { checkNoTargetWorkCompleted, checkPendingWorkPreserved } from "../checks/progress.ts";
import type { UnitDiff } from "../checks/unit-diff.ts";
import {
  createSchedulingOutcomes,
  filterDeferredCaptures,
  filterPaths,
} from "../deferred-captures.ts";
import { createUnit, formatTargetLabel, type Violation } from "../model.ts";
import { listMilestoneIdsInPhase, PHASE_PRIORITY } from "../phases.ts";
import { listRootPaths, type OptionalPath, type UnitTarget } from "../target.ts";
import type { UnitDefinition } from "./definition.ts";

export const planMilestoneDefinition: UnitDefinition = {
  category: "plan-progress",
  priority: PHASE_PRIORITY,
  entryKind: "deferred-capture",
  identifiedBy: "target",
  needsPerson: false,
  findUnits: ({ plan, captures }) =>
    listMilestoneIdsInPhase(plan, "plan-milestone").map((id) =>
      createUnit("plan-milestone", id, filterDeferredCaptures(captures, plan)),
    ),
  formatLabel: formatTargetLabel,

  getWritablePaths,
  getPromptDocuments: ({ plan, milestone }) => [
    milestone?.path("CONTEXT"),
    milestone?.path("ROADMAP"),
    ...listRootPaths(plan, "PROJECT"),
  ],
  includesPlanContext: true,

  outOfScopeReason: undefined,
  checks: [
    checkPlanIntegrity,
    checkPendingWorkPreserved,
    checkNoTargetWorkCompleted,
    checkMilestoneHasSlices,
  ],
  createOutcomes({ liveEntries }, target) {
    const paths = filterPaths(getWritablePaths(target), /-ROADMAP\.md$/i);
    return createSchedulingOutcomes(liveEntries.captures, target, paths);
  },
};

function getWritablePaths({ plan, milestone }: UnitTarget): OptionalPath[] {
  return [milestone?.path("ROADMAP"), ...listRootPaths(plan, "DECISIONS", "REQUIREMENTS")];
}

function checkMilestoneHasSlices(diff: UnitDiff): Violation[] {
  return checkTargetMilestone(diff, (milestone) =>
    requireCondition(milestone.slices.length, {
      path: milestone.path("ROADMAP"),
      message: `${milestone.id} has no slices; list them here, as "- [ ] **S01: Title**"`,
    }),
  );
}

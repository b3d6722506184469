import { checkPlanIntegrity } from "../checks/integrity.ts";
import { checkTargetSlice, requireCondition } from "../checks/postconditions.ts";
import { checkNoTargetWorkCompleted, checkPendingWorkPreserved } from "../checks/progress.ts";
import type { UnitDiff } from "../checks/unit-diff.ts";
import {
  createSchedulingOutcomes,
  filterDeferredCaptures,
  filterPaths,
  isUnscheduled,
} from "../deferred-captures.ts";
import { createUnit, formatTargetLabel, type Violation } from "../model.ts";
import { listSlicesInPhase, PHASE_PRIORITY } from "../phases.ts";
import {
  formatSliceTarget,
  listOpenTaskPlanPaths,
  listRootPaths,
  type OptionalPath,
  type UnitTarget,
} from "../target.ts";
import type { UnitDefinition } from "./definition.ts";

export const planSliceDefinition: UnitDefinition = {
  category: "plan-progress",
  priority: PHASE_PRIORITY,
  entryKind: "deferred-capture",
  identifiedBy: "target",
  needsPerson: false,
  findUnits: ({ plan, captures }) =>
    listSlicesInPhase(plan, "plan-slice").map((slice) =>
      createUnit(
        "plan-slice",
        formatSliceTarget(slice),
        filterDeferredCaptures(captures, plan).filter(isUnscheduled),
      ),
    ),
  formatLabel: formatTargetLabel,

  getWritablePaths,
  getPromptDocuments: ({ milestone, slice }) => [
    milestone?.path("ROADMAP"),
    slice?.path("CONTEXT"),
    milestone?.path("CONTEXT"),
    slice?.path("PLAN"),
  ],
  includesPlanContext: true,

  outOfScopeReason: undefined,
  checks: [
    checkPlanIntegrity,
    checkPendingWorkPreserved,
    checkNoTargetWorkCompleted,
    checkSliceHasTasks,
  ],
  createOutcomes({ liveEntries }, target) {
    const paths = filterPaths(getWritablePaths(target), /-PLAN\.md$/i);
    return createSchedulingOutcomes(liveEntries.captures, target, paths);
  },
};

function getWritablePaths({ plan, slice }: UnitTarget): OptionalPath[] {
  return [
    slice?.path("PLAN"),
    ...listOpenTaskPlanPaths(slice),
    ...listRootPaths(plan, "DECISIONS"),
  ];
}

function checkSliceHasTasks(diff: UnitDiff): Violation[] {
  return checkTargetSlice(diff, (slice) =>
    requireCondition(slice.tasks.length, {
      path: slice.path("PLAN"),
      message: `${slice.id} has no tasks; list them here, as "- [ ] **T01: Title**"`,
    }),
  );
}

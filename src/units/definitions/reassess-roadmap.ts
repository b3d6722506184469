import type { Capture } from "../../model/capture.ts";
import { containsId } from "../../plan/ids.ts";
import { isDraft, type Milestone } from "../../plan/plan.ts";
import { formatRoadmapProgress } from "../../triage/plan-context.ts";
import { checkPlanIntegrity } from "../checks/integrity.ts";
import {
  checkInjectedTasksPreserved,
  checkNoWorkCompleted,
  checkReplanTriggersPreserved,
} from "../checks/progress.ts";
import type { UnitDiff } from "../checks/unit-diff.ts";
import {
  createSchedulingOutcomes,
  filterPaths,
  isUnscheduled,
  readPlanText,
} from "../deferred-captures.ts";
import { createUnit, formatTargetLabel, type Unit, type Violation } from "../model.ts";
import {
  findAssessedSlice,
  formatSliceTarget,
  listOpenPlanPaths,
  listRootPaths,
  resolveUnitTarget,
  type OptionalPath,
  type UnitTarget,
} from "../target.ts";
import type { DispatchInput, UnitDefinition } from "./definition.ts";

const PLACED_LINE_PATTERN = /^[\s>*_+-]*placed\b/i;

export const reassessRoadmapDefinition: UnitDefinition = {
  category: "plan-revision",
  priority: 5,
  entryKind: "deferred-capture",
  identifiedBy: "target",
  needsPerson: false,
  findUnits: findReassessmentUnits,
  formatLabel: formatTargetLabel,

  getWritablePaths,
  getPromptDocuments: (target) => [
    target.milestone?.path("ROADMAP"),
    findAssessedSlice(target)?.path("SUMMARY"),
  ],
  includesPlanContext: true,

  outOfScopeReason: "reassess-roadmap may not touch this file",
  checks: [
    checkPlanIntegrity,
    checkNoWorkCompleted,
    checkInjectedTasksPreserved,
    checkReplanTriggersPreserved,
    checkDeferredCapturesCited,
  ],
  createOutcomes({ liveEntries }, target) {
    // A citation in a draft leaves the capture deferred.
    const paths = filterPaths(getWritablePaths(target), /-(ROADMAP|PLAN)\.md$/i);
    const progress = formatRoadmapProgress(target.plan);
    return createSchedulingOutcomes(liveEntries.captures, target, paths, (id) => ({
      id,
      verb: "keep",
      event: { type: "kept", progress },
    }));
  },
};

function findReassessmentUnits({ plan, captures }: DispatchInput): Unit[] {
  const completedSlices = plan.milestone?.slices.filter(({ done }) => done) ?? [];
  const lastCompletedSlice = completedSlices.at(-1);
  if (!lastCompletedSlice || plan.slice?.tasks.some(({ done }) => done)) return [];
  const isCurrentProgress = (progress = ""): boolean => {
    const [milestoneId, completedCount] = progress.split(":");
    return (
      milestoneId === lastCompletedSlice.milestone.id &&
      Number(completedCount) >= completedSlices.length
    );
  };
  // A capture deferred after the last slice completed still needs reassessment until the next slice
  // has a PLAN.
  const needsReassessment = ({ state }: Capture): boolean =>
    !state.keptAtProgress.some(isCurrentProgress) &&
    !(isCurrentProgress(state.decision?.progress) && plan.slice?.has("PLAN"));
  const unscheduledCaptures = captures.filter(isUnscheduled);
  return unscheduledCaptures.some(needsReassessment)
    ? [createUnit("reassess-roadmap", formatSliceTarget(lastCompletedSlice), unscheduledCaptures)]
    : [];
}

function getWritablePaths(target: UnitTarget): OptionalPath[] {
  const { plan, milestone } = target;
  return [
    findAssessedSlice(target)?.path("ASSESSMENT"),
    ...listOpenPlanPaths(milestone),
    ...plan.milestones.map(findSchedulingPath),
    ...listRootPaths(plan, "DECISIONS", "REQUIREMENTS"),
  ];
}

/** Returns the file in which to add work to `milestone`: its roadmap, or its undiscussed draft. */
function findSchedulingPath(milestone: Milestone): OptionalPath {
  const kind = isDraft(milestone) ? "CONTEXT-DRAFT" : "ROADMAP";
  return milestone.state === "open" && milestone.has(kind) ? milestone.path(kind) : undefined;
}

/** Reports each deferred capture that is neither scheduled nor explicitly kept deferred. */
function checkDeferredCapturesCited({ unit, after }: UnitDiff): Violation[] {
  const target = resolveUnitTarget(unit, after);
  const paths = getWritablePaths(target);
  const text = [
    readPlanText(after, filterPaths(paths, /-(ROADMAP|PLAN|CONTEXT-DRAFT)\.md$/i)),
    readPlanText(after, filterPaths(paths, /-ASSESSMENT\.md$/i), PLACED_LINE_PATTERN),
  ].join("\n");
  const path = findAssessedSlice(target)?.path("ASSESSMENT") ?? "";
  return unit.entries
    .filter(({ id }) => !containsId(text, id))
    .map(({ id }) => ({
      path,
      message: `${id} is neither placed nor kept; cite it in a slice of the roadmap, or add "- Kept: ${id}, because …" here`,
    }));
}

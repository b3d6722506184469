import { findNextTask, resolvePlanPosition, type Task } from "../../plan/plan.ts";
import { checkPlanIntegrity } from "../checks/integrity.ts";
import {
  checkTargetSlice,
  createMissingTargetViolation,
  requireCondition,
} from "../checks/postconditions.ts";
import { checkPendingWorkPreserved } from "../checks/progress.ts";
import { createViolation, type UnitDiff } from "../checks/unit-diff.ts";
import { createUnit, formatTargetLabel, type Violation } from "../model.ts";
import { listSlicesInPhase, PHASE_PRIORITY } from "../phases.ts";
import { quoteWithinBudget, SECTION_BUDGETS } from "../prompt/sections.ts";
import { formatSliceTarget, listRootPaths } from "../target.ts";
import type { UnitDefinition } from "./definition.ts";

export const executeTaskDefinition: UnitDefinition = {
  category: "code",
  priority: PHASE_PRIORITY,
  entryKind: "none",
  identifiedBy: "target",
  needsPerson: false,
  findUnits: ({ plan }) =>
    listSlicesInPhase(plan, "execute-task").map((slice) =>
      createUnit("execute-task", `${formatSliceTarget(slice)}/${findNextTask(slice)?.id}`),
    ),
  formatLabel: formatTargetLabel,

  getWritablePaths: ({ plan, slice, task }) => [
    slice?.path("PLAN"),
    task?.path("SUMMARY"),
    ...listRootPaths(plan, "DECISIONS"),
  ],
  getPromptDocuments: ({ slice, task }) => [task?.path("PLAN"), slice?.path("PLAN")],
  includesPlanContext: true,
  getPromptValues: ({ task }) => ({ task: task ? quoteTaskEntry(task) : "" }),

  outOfScopeReason: undefined,
  checks: [
    (diff) => checkPlanIntegrity(diff, { canCheckBox: true }),
    checkPendingWorkPreserved,
    checkTaskComplete,
  ],
  createOutcomes: () => [],
  formatCodeCommitSubject: ({ unit, task }) => `feat(${unit.target}): ${task?.title}`,
};

function checkTaskComplete(diff: UnitDiff): Violation[] {
  const { target } = diff.unit;
  const { task } = resolvePlanPosition(diff.after, target);
  return checkTargetSlice(diff, (slice) => {
    if (!task) return [createMissingTargetViolation(slice.path("PLAN"), target)];
    const checkboxInstruction = task.syntax === "heading" ? "" : "check its box and ";
    const message = `${task.id} is still open; once it is done, ${checkboxInstruction}write ${task.path("SUMMARY")}`;
    return requireCondition(task.done, createViolation(slice.path("PLAN"), task.start, message));
  });
}

/** Quotes the task's entry, which a truncated copy of its slice plan might omit. */
const quoteTaskEntry = ({ lines }: Task): string =>
  quoteWithinBudget(
    SECTION_BUDGETS.task,
    [{ text: lines.join("\n") }],
    () => "read the slice's plan for the rest",
  )
    .map(({ quote }) => quote)
    .join("");

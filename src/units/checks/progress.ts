import { containsId } from "../../plan/ids.ts";
import { getInjectedCaptureIds } from "../../plan/inject.ts";
import { resolvePlanPosition, type Milestone, type Slice } from "../../plan/plan.ts";
import type { Violation } from "../model.ts";
import { createViolation, pairByKey, type BeforeAfterPair, type UnitDiff } from "./unit-diff.ts";

/** Reports work that a planning unit marked as complete. */
export const checkNoWorkCompleted = ({ slices }: UnitDiff): Violation[] =>
  slices.flatMap(checkNewCompletions);

/** Reports new completions in the unit's target only: other work may complete concurrently. */
export function checkNoTargetWorkCompleted({ unit, after, slices }: UnitDiff): Violation[] {
  const { milestone, slice } = resolvePlanPosition(after, unit.target);
  return slices
    .filter((pair) => (slice ? pair.after === slice : pair.after?.milestone === milestone))
    .flatMap(checkNewCompletions);
}

/** Reports pending work that the unit skipped or removed. */
export const checkPendingWorkPreserved = (diff: UnitDiff): Violation[] => [
  ...checkNoOpenWorkSkipped(diff),
  ...checkInjectedTasksPreserved(diff),
  ...checkReplanTriggersPreserved(diff),
];

/** Reports open work in a slice or milestone that the unit completed. */
const checkNoOpenWorkSkipped = ({ milestones, slices }: UnitDiff): Violation[] => [
  ...slices.flatMap(({ before, after }) =>
    after?.done && !before?.done ? checkOpenSliceWork(after) : [],
  ),
  ...milestones.flatMap(({ before, after }) =>
    after?.state === "complete" && before?.state !== "complete" ? checkOpenSlices(after) : [],
  ),
];

/** Reports removed open tasks that came from a capture. Only a rewrite or replan may remove one. */
export const checkInjectedTasksPreserved = ({ slices }: UnitDiff): Violation[] =>
  slices.flatMap(({ before, after }) => {
    if (!before || before.done) return [];
    const remainingTaskText = (after?.tasks ?? []).flatMap(({ lines }) => lines).join("\n");
    return before.tasks
      .filter(({ done }) => !done)
      .flatMap((task) =>
        getInjectedCaptureIds(task)
          .filter((id) => !containsId(remainingTaskText, id))
          .map((id) => ({
            path: before.path("PLAN"),
            message: `${task.id} was injected from ${id}; restore it, with its Why line`,
          })),
      );
  });

/** Reports removed replan triggers. Only a replan may remove one. */
export const checkReplanTriggersPreserved = ({ slices }: UnitDiff): Violation[] =>
  slices.flatMap(({ before, after }) => {
    if (!before?.has("REPLAN-TRIGGER") || before.done || after?.has("REPLAN-TRIGGER")) return [];
    // A changed REPLAN file means that a merge brought in the replan.
    if (after && after.read("REPLAN") !== before.read("REPLAN")) return [];
    const message = `this replan is pending; restore the trigger, and keep ${before.id} in the roadmap`;
    return { path: before.path("REPLAN-TRIGGER"), message };
  });

function checkNewCompletions({ before, after }: BeforeAfterPair<Slice>): Violation[] {
  if (!after) return [];
  const violations = pairByKey(before?.tasks ?? [], after.tasks, ({ id }) => id).flatMap((task) => {
    if (!task.after?.done || task.before?.done) return [];
    const { id, start, isChecked } = task.after;
    return createViolation(
      after.path("PLAN"),
      start,
      formatUnexpectedCompletion(id, isChecked, task.after.path("SUMMARY")),
    );
  });
  if (!after.done || before?.done) return violations;
  const message = formatUnexpectedCompletion(after.id, after.isChecked, after.path("SUMMARY"));
  return [createViolation(after.milestone.path("ROADMAP"), after.start, message), ...violations];
}

const formatUnexpectedCompletion = (id: string, isChecked: boolean, summaryPath: string): string =>
  isChecked
    ? `${id} is checked, but this unit completes no work; uncheck it`
    : `${id} counts as done because ${summaryPath} exists; delete that file if it is new, or use another id`;

function checkOpenSliceWork(slice: Slice): Violation[] {
  const hint = `uncheck ${slice.id}, delete its SUMMARY and run \`git gsd next\``;
  const violations = slice.tasks
    .filter(({ done }) => !done)
    .map(({ id, start }) =>
      createViolation(slice.path("PLAN"), start, `${id} is still open; ${hint}`),
    );
  if (!slice.has("REPLAN-TRIGGER")) return violations;
  const message = `this replan is pending; ${hint}`;
  return [{ path: slice.path("REPLAN-TRIGGER"), message }, ...violations];
}

const checkOpenSlices = (milestone: Milestone): Violation[] =>
  milestone.slices
    .filter(({ done }) => !done)
    .map(({ id, start }) =>
      createViolation(
        milestone.path("ROADMAP"),
        start,
        `${id} is still open; delete the SUMMARY of ${milestone.id} and run \`git gsd next\``,
      ),
    );

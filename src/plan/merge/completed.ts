import { isDeepStrictEqual } from "node:util";
import { listCompletedFiles, listCompletedTasks } from "../completed-work.ts";
import { overlayEdits, type PlanEdit, type PlanFiles } from "../files.ts";
import { listEditedMilestones, readPlan, resolvePlanPosition, type Slice } from "../plan.ts";
import { getOwnLines } from "../tasks.ts";

/**
 * Returns one conflict line for each slice or task that is complete in `files` and that `edits`
 * would change.
 */
export function findCompletedWorkConflicts(files: PlanFiles, edits: PlanEdit[]): string[] {
  const editedPaths = new Set(edits.map(({ path }) => path));
  const editedPlan = readPlan(overlayEdits(files, edits));
  return listEditedMilestones(readPlan(files), edits)
    .flatMap(({ slices }) => slices)
    .flatMap((slice) => {
      const after = resolvePlanPosition(editedPlan, `${slice.milestone.id}/${slice.id}`).slice;
      return findSliceConflicts(slice, after, editedPaths);
    });
}

function findSliceConflicts(
  slice: Slice,
  after: Slice | undefined,
  editedPaths: Set<string>,
): string[] {
  if (!after) return slice.done ? [formatConflict(slice.milestone.path("ROADMAP"), slice.id)] : [];
  const fileConflictsById = new Map(
    listCompletedFiles(slice, "PLAN")
      .filter(({ path }) => editedPaths.has(path))
      .map(({ path, itemId }) => [itemId, formatConflict(path, itemId)]),
  );
  const sliceConflict = fileConflictsById.get(slice.id);
  if (sliceConflict) return [sliceConflict];
  const taskLinesById = new Map(after.tasks.map((task) => [task.id, getOwnLines(task)]));
  return listCompletedTasks(slice).flatMap((task) => {
    const isEntryUnchanged = isDeepStrictEqual(taskLinesById.get(task.id), getOwnLines(task));
    return (
      fileConflictsById.get(task.id) ??
      (isEntryUnchanged ? [] : formatConflict(slice.path("PLAN"), task.id))
    );
  });
}

const formatConflict = (path: string, id: string): string =>
  `${path}: ${id} is complete in the current plan`;

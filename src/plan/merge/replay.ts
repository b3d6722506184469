import { isGsdError } from "../../system/errors.ts";
import {
  createPlanEdit,
  createSnapshotFiles,
  overlayEdits,
  type PlanEdit,
  type PlanFiles,
} from "../files.ts";
import { findCompletedWorkConflicts } from "./completed.ts";
import { catchMergeConflict, createPlanConflictError } from "./conflict.ts";
import { applyEncoding, detectEncoding } from "./encoding.ts";
import {
  DECISIONS_FORMAT,
  DRAFT_FORMAT,
  getMergeFormat,
  TASKS_FORMAT,
  TRIGGER_FORMAT,
  type MergeFormat,
} from "./formats.ts";
import { mergePlanFile } from "./merge.ts";
import {
  renameIdReferences,
  rewriteDecisionReferences,
  type IdRenames,
  type TaskFiles,
} from "./numbering.ts";
import { parseOutline } from "./outline.ts";
import { listSliceTaskFileIds } from "./task-files.ts";

type ReplayResult = { edits: PlanEdit[] } | { conflicts: string[] };

/**
 * Replays `edits`, made on another plan state, onto `files`. Returns the edits that `files` still
 * lacks, or one `path: cause` line per conflict.
 */
export function replayPlanEdits(files: PlanFiles, edits: PlanEdit[]): ReplayResult {
  const replayedEdits: PlanEdit[] = [];
  const conflicts: string[] = [];
  let pendingEdits = squashEdits(edits).sort((a, b) => getReplayOrder(a) - getReplayOrder(b));
  for (let edit = pendingEdits.shift(); edit; edit = pendingEdits.shift()) {
    const { path } = edit;
    const currentText = files.read(path);
    const result = catchMergeConflict(() => replayEdit(files, edit, pendingEdits));
    if (isGsdError(result)) conflicts.push(`${path}: ${result.message}`);
    else {
      if (result.text !== currentText)
        replayedEdits.push(createPlanEdit(path, currentText, result.text));
      pendingEdits = pendingEdits.map((pendingEdit) =>
        applyRenames(pendingEdit, path, result.renames),
      );
    }
  }
  if (conflicts.length === 0) conflicts.push(...findCompletedWorkConflicts(files, replayedEdits));
  if (conflicts.length > 0) return { conflicts };
  return { edits: replayedEdits.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

/** Returns a sort key that orders files that define ids before files that reference them. */
const getReplayOrder = ({ path }: PlanEdit): number =>
  -[TASKS_FORMAT, DECISIONS_FORMAT].indexOf(getMergeFormat(path));

/** Combines `edits` into one edit per path, from its first state to its last, and drops no-ops. */
function squashEdits(edits: PlanEdit[]): PlanEdit[] {
  const editsByPath = new Map<string, PlanEdit>();
  for (const edit of edits) {
    editsByPath.set(
      edit.path,
      createPlanEdit(edit.path, (editsByPath.get(edit.path) ?? edit).before, edit.after),
    );
  }
  return [...editsByPath.values()].filter(({ before, after }) => before !== after);
}

function replayEdit(
  files: PlanFiles,
  { path, before, after }: PlanEdit,
  pendingEdits: PlanEdit[],
): { text?: string; renames?: IdRenames } {
  const ours = files.read(path);
  if (ours === undefined) {
    if (before === undefined || after === undefined) return { text: after };
    throw createPlanConflictError("the file does not exist in the current plan");
  }
  const format = getMergeFormat(path);
  // Fast path: DECISIONS.md can be long, and most branches have not changed it.
  if (format === DECISIONS_FORMAT && before === ours) return { text: after };
  const toLocalEncoding = (text = ""): string =>
    text && (before === ours ? text : applyEncoding(text, detectEncoding(ours)));
  const base = toLocalEncoding(before);
  if (after === undefined && base === ours) return {};
  const theirs = after === undefined ? removeCaptures(format, base) : toLocalEncoding(after);
  const taskFiles =
    format === TASKS_FORMAT ? collectTaskFiles(files, path, pendingEdits) : undefined;
  const mergeResult = mergePlanFile(format, { base, ours, theirs }, taskFiles);
  const hasCaptures = (text: string): boolean => TRIGGER_FORMAT.parseItems(text).length > 0;
  return format === TRIGGER_FORMAT && hasCaptures(ours) && !hasCaptures(mergeResult.text)
    ? {}
    : mergeResult;
}

/**
 * Converts the deletion of a capture list into the removal of the captures in `text`, so captures
 * added since are kept.
 */
function removeCaptures(format: MergeFormat, text: string): string {
  if (format !== TRIGGER_FORMAT && format !== DRAFT_FORMAT)
    throw createPlanConflictError(
      "the edit deletes the file, but the current plan has modified it",
    );
  const nonItemLines = parseOutline(format, text).filter((part) => typeof part === "string");
  return applyEncoding(nonItemLines.join(""), detectEncoding(text));
}

/**
 * Returns the ids of tasks that have files. Files in `edits` can be renamed with their task; other
 * local files cannot.
 */
function collectTaskFiles(files: PlanFiles, path: string, edits: PlanEdit[]): TaskFiles {
  const matchingEdits = edits.filter((edit) =>
    [edit.before, edit.after].includes(files.read(edit.path)),
  );
  const deletions = matchingEdits.map((edit) => createPlanEdit(edit.path));
  return {
    all: [files, overlayEdits(files, edits)].flatMap((view) => listSliceTaskFileIds(view, path)),
    ours: listSliceTaskFileIds(overlayEdits(files, deletions), path),
    theirs: [],
  };
}

/** Returns `edit` with the `renames` that resulted from replaying `sourcePath`. */
function applyRenames(edit: PlanEdit, sourcePath: string, renames?: IdRenames): PlanEdit {
  const { path, before, after } = edit;
  if (!renames?.size) return edit;
  if (getMergeFormat(sourcePath) === DECISIONS_FORMAT) {
    return createPlanEdit(
      path,
      before,
      after && rewriteDecisionReferences(before ?? "", after, renames),
    );
  }
  const [taskId = ""] = listSliceTaskFileIds(
    createSnapshotFiles({ [path]: after ?? before ?? "" }),
    sourcePath,
  );
  const newId = renames.get(taskId);
  if (newId === undefined) return edit;
  const [newBefore, newAfter] = [before, after].map(
    (text) => text && renameIdReferences(TASKS_FORMAT, text, renames),
  );
  return createPlanEdit(path.replace(/T\d+[a-z]?(?=-[^/]*$)/i, newId), newBefore, newAfter);
}

import { GsdError, isGsdError } from "../../system/errors.ts";

export const OVERLAP_MESSAGE = "both sides changed the same lines";
const CONFLICT_HINT = "resolve the conflict manually, then `git add` the file";

/**
 * Creates a `plan-conflict` error: the sides disagree about a task, slice or decision, even if
 * their lines would merge.
 */
export const createPlanConflictError = (message: string): GsdError =>
  new GsdError({ code: "plan-conflict", message, hint: CONFLICT_HINT });

/**
 * Creates a `plan-overlap` error: the sides changed the same region. Another diff algorithm may
 * still merge them.
 */
export const createPlanOverlapError = (message = OVERLAP_MESSAGE): GsdError =>
  new GsdError({ code: "plan-overlap", message, hint: CONFLICT_HINT });

/** Returns the result of `merge`, or the `plan-conflict` or `plan-overlap` error that it threw. */
export function catchMergeConflict<T>(merge: () => T): T | GsdError {
  try {
    return merge();
  } catch (error) {
    if (isGsdError(error, "plan-conflict", "plan-overlap")) return error;
    throw error;
  }
}

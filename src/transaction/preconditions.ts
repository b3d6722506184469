import { findOperationInProgress } from "../git/operation.ts";
import type { Repo } from "../git/repo.ts";
import { isPartiallyCheckedOut } from "../git/sparse.ts";
import { PLAN_DIRECTORY } from "../plan/location.ts";
import { GsdError } from "../system/errors.ts";

/** Returns a `cannot-land` error if the plan cannot be changed in this worktree now. */
export function findPlanChangeBlocker(repo: Repo): GsdError | undefined {
  const createBlockedError = (reason: string, hint: string): GsdError =>
    new GsdError({ code: "cannot-land", message: `the plan cannot be changed ${reason}`, hint });
  if (repo.root === undefined)
    return createBlockedError("outside a work tree", "run this in one of the worktrees");
  const operation = findOperationInProgress(repo);
  if (operation)
    return createBlockedError(`during ${operation}`, "finish or abort it first; nothing is lost");
  if (isPartiallyCheckedOut(repo, PLAN_DIRECTORY)) {
    const hint = `run \`git sparse-checkout add ${PLAN_DIRECTORY}\` first; nothing is lost`;
    return createBlockedError("while a sparse checkout excludes it", hint);
  }
  return repo.branch
    ? undefined
    : createBlockedError("on a detached HEAD", "switch to a branch first; nothing is lost");
}

export function assertCanChangePlan(repo: Repo): void {
  const blocker = findPlanChangeBlocker(repo);
  if (blocker) throw blocker;
}

import type { PlanChangeResult } from "../../transaction/commit-plan-change.ts";

/** Returns the fields of `result` that `--json` prints. */
export function serializePlanChange(result: PlanChangeResult): object {
  const { subject, uncommitted, commit, isNewCommit, paths, remark } = result;
  return { subject, uncommitted, commit, isNewCommit, paths, remark };
}

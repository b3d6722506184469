import type { PlanChangeResult } from "../transaction/commit-plan-change.ts";
import type { PlanChange } from "../transaction/journal.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { commitPreparedResult, findPreparedResult } from "./prepared-result.ts";
import { findDuePlanRevision } from "./select-unit.ts";

/** Returns the agent's prepared result for the due plan revision: zero or one change. */
export function listPreparedRevisions(workspace: WorkspaceView): PlanChange[] {
  const unit = findDuePlanRevision(workspace);
  const preparedResult = unit && findPreparedResult(workspace, unit);
  return preparedResult ? [preparedResult.change] : [];
}

/** Commits the due plan revision's prepared result, if any. The caller must hold the plan lock. */
export async function commitPreparedRevision(
  workspace: Workspace,
): Promise<PlanChangeResult | undefined> {
  const unit = findDuePlanRevision(workspace);
  return unit && commitPreparedResult(workspace, unit);
}

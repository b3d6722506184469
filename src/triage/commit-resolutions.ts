import { commitPlanChange, type PlanChangeResult } from "../transaction/commit-plan-change.ts";
import type { Workspace } from "../transaction/workspace.ts";
import { createResolutionChange } from "./resolutions.ts";
import { listExecutableCaptures } from "./unexecuted.ts";

/**
 * Executes each confirmed decision that applies to the current plan, in one commit each. The caller
 * must hold the plan lock.
 */
export async function commitResolutions(
  workspace: Workspace,
  onCommitted: (result: PlanChangeResult) => void,
): Promise<void> {
  for (const capture of listExecutableCaptures(workspace)) {
    const change = createResolutionChange(
      capture,
      capture.state.decision,
      workspace.plan,
      new Date().toISOString(),
    );
    onCommitted(await commitPlanChange(workspace, change));
  }
}

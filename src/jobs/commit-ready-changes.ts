import { hasAgent } from "../model/settings.ts";
import { filterDueOverrides } from "../overrides/status.ts";
import { commitPlanChange, type PlanChangeResult } from "../transaction/commit-plan-change.ts";
import type { PlanChange } from "../transaction/journal.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { closeFinishedCaptures } from "../triage/close-finished.ts";
import { commitResolutions } from "../triage/commit-resolutions.ts";
import { getClaimedUnit, releaseClaim } from "../units/claims.ts";
import { readVerifiedOverrideStatuses } from "../units/dispatch-input.ts";
import { isRewriteUnit } from "../units/unit.ts";

/** Returns the verified rewrites that can be replayed on this plan. */
export async function listReplayableRewrites(workspace: WorkspaceView): Promise<PlanChange[]> {
  const canReplay = filterDueOverrides(readVerifiedOverrideStatuses(workspace)).some(
    ({ state }) => state.rewrites.length > 0,
  );
  if (!canReplay) return [];
  const { replayVerifiedRewrites } = await import("../units/replay-rewrites.ts");
  return replayVerifiedRewrites(workspace);
}

/**
 * Commits every plan change that needs no agent call or user input: rewrites first, then
 * resolutions. The caller must hold the plan lock.
 */
export async function commitReadyChanges(
  workspace: Workspace,
  onCommitted: (commitResult: PlanChangeResult) => void,
): Promise<void> {
  for (const change of await listReplayableRewrites(workspace)) {
    if (isRewriteUnit(getClaimedUnit(workspace.repo))) releaseClaim(workspace.repo);
    onCommitted(await commitPlanChange(workspace, change));
  }
  if (hasAgent(workspace.repo.config)) {
    const { commitPreparedRevision } = await import("./prepared-revision.ts");
    const commitResult = await commitPreparedRevision(workspace);
    if (commitResult) onCommitted(commitResult);
  }
  await commitResolutions(workspace, onCommitted);
  closeFinishedCaptures(workspace);
}

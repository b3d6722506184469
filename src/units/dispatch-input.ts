import { isOwnedByClone } from "../model/entry.ts";
import {
  filterDueOverrides,
  listOverrideStatuses,
  type OverrideStatusEntry,
} from "../overrides/status.ts";
import { readSnapshotPlan, type Plan } from "../plan/plan.ts";
import { readBaseline } from "../transaction/baseline.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { isTriageThresholdReached, listCapturesWithoutModelProposal } from "../triage/proposals.ts";
import { listQuickTasks } from "../triage/quick-tasks.ts";
import { getClaimedUnit, listOtherWorktreeClaims } from "./claims.ts";
import type { DispatchInput } from "./definitions/definition.ts";
import type { Unit } from "./model.ts";
import { isPlanRevision, listUnitOverrides } from "./unit.ts";

/**
 * Returns the status of each override in this worktree, ignoring citations made by a rewrite that
 * is still claimed.
 */
export function readVerifiedOverrideStatuses(workspace: WorkspaceView): OverrideStatusEntry[] {
  const claimedUnit = getClaimedUnit(workspace.repo);
  const claimedOverrides = claimedUnit ? listUnitOverrides(claimedUnit) : [];
  return listOverrideStatuses(
    workspace,
    claimedOverrides.map(({ id }) => id),
  );
}

/** Collects the input of `dispatchUnit`. Only `auto` sets `mayTriage`, to allow triage. */
export function readDispatchInput(
  workspace: WorkspaceView,
  { mayTriage = false } = {},
): DispatchInput {
  const { repo, liveEntries, ledger } = workspace;
  const claimedUnit = getClaimedUnit(repo);
  return {
    plan: readVerifiedPlan(workspace, claimedUnit),
    overrides: filterDueOverrides(readVerifiedOverrideStatuses(workspace)),
    untriagedCaptures:
      mayTriage && isTriageThresholdReached(workspace)
        ? listCapturesWithoutModelProposal(workspace)
        : [],
    captures: liveEntries.captures.filter((capture) => isOwnedByClone(capture, ledger.clone)),
    quickTasks: listQuickTasks(workspace).current,
    claimedUnit,
    otherWorktreeUnits: listOtherWorktreeClaims(repo).map(({ unit }) => unit),
  };
}

/** Returns the baseline plan while a plan revision is claimed, since its edits are unverified. */
function readVerifiedPlan(
  { repo, plan }: Pick<Workspace, "plan" | "repo">,
  claimedUnit: Unit | undefined,
): Plan {
  const baseline = claimedUnit && isPlanRevision(claimedUnit) ? readBaseline(repo) : undefined;
  return baseline ? readSnapshotPlan(baseline.snapshot) : plan;
}

import { takeSnapshot } from "../plan/files.ts";
import { readBaseline } from "../transaction/baseline.ts";
import type { Workspace } from "../transaction/workspace.ts";
import { getUnitEdits } from "./checks/unit-diff.ts";
import { getClaimedUnit } from "./claims.ts";
import type { Unit } from "./model.ts";
import { isPlanRevision } from "./unit.ts";

/** Returns this worktree's claimed unit if the plan contains unverified edits for it. */
export function getUnitInProgress({
  repo,
  planDir,
}: Pick<Workspace, "planDir" | "repo">): Unit | undefined {
  const [unit, baseline] = [getClaimedUnit(repo), readBaseline(repo)];
  return baseline && getUnitEdits(baseline.snapshot, takeSnapshot(planDir)).length > 0
    ? unit
    : undefined;
}

/** Returns true if a plan revision or a unit of the same `type` is in progress in this worktree. */
export function hasConflictingUnitInProgress(
  workspace: Pick<Workspace, "planDir" | "repo">,
  { type }: Unit,
): boolean {
  const unitInProgress = getUnitInProgress(workspace);
  return (
    unitInProgress !== undefined && (isPlanRevision(unitInProgress) || unitInProgress.type === type)
  );
}

import { filterDueOverrides, listOverrideStatuses } from "../overrides/status.ts";
import { takeSnapshot } from "../plan/files.ts";
import { readSnapshotPlan, resolvePlanPosition } from "../plan/plan.ts";
import { GsdError } from "../system/errors.ts";
import { readBaseline, writeBaseline } from "../transaction/baseline.ts";
import { listDirtyPlanFiles } from "../transaction/committable-edits.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import {
  getClaimedUnit,
  listOtherWorktreeClaims,
  readClaim,
  releaseClaim,
  writeClaim,
} from "./claims.ts";
import { UNIT_DEFINITIONS } from "./definitions/index.ts";
import { readDispatchInput } from "./dispatch-input.ts";
import { dispatchUnit, type DispatchResult } from "./dispatch.ts";
import { getUnitKey, isCodeUnit, isSameUnit } from "./unit.ts";

interface ClaimOptions {
  /** Claims a task even if another worktree has claimed it. */
  take?: boolean;
  /** Takes a new baseline from the current plan, even if the unit is already claimed. */
  restart?: boolean;
}

/** Selects the next unit and claims it for this worktree. The caller must hold the plan lock. */
export function claimNextUnit(
  workspace: WorkspaceView,
  { take, restart }: ClaimOptions = {},
): DispatchResult {
  const { repo, planDir = "" } = workspace;
  if (restart) releaseClaim(repo);
  assertNoUnappliedOverrides(workspace);
  const input = readDispatchInput(workspace);
  const dispatchResult = dispatchUnit(take ? { ...input, otherWorktreeUnits: [] } : input);
  const { unit } = dispatchResult;
  // A resumed unit keeps its baseline, so that its earlier edits are still validated.
  const isResumed = unit && isSameUnit(unit, input.claimedUnit);
  const rejectedDigest = isResumed ? readClaim(repo)?.refused : undefined;
  if (!isResumed) releaseClaim(repo);
  if (!unit) return dispatchResult;

  writeClaim(repo, unit, rejectedDigest);
  if (!isResumed)
    writeBaseline(repo, {
      planDir,
      snapshot: takeSnapshot(workspace.planDir),
      dirty: listDirtyPlanFiles(repo),
      head: repo.head,
    });
  if (take && isCodeUnit(unit)) {
    listOtherWorktreeClaims(repo)
      .filter((claim) => getUnitKey(claim.unit) === getUnitKey(unit))
      .forEach(releaseClaim);
  }
  return dispatchResult;
}

/**
 * Throws `override-buried` if the claimed unit has marked its milestone complete on disk while an
 * override for that milestone is unapplied.
 */
function assertNoUnappliedOverrides(workspace: WorkspaceView): void {
  const claimedUnit = getClaimedUnit(workspace.repo);
  const baseline =
    claimedUnit &&
    UNIT_DEFINITIONS[claimedUnit.type].completesMilestone &&
    readBaseline(workspace.repo);
  const milestone = baseline && resolvePlanPosition(workspace.plan, claimedUnit.target).milestone;
  if (!milestone || milestone.state !== "complete") return;
  const baselinePlan = readSnapshotPlan(baseline.snapshot);
  const unappliedOverride = filterDueOverrides(
    listOverrideStatuses(workspace, [], baselinePlan),
  ).find(({ position }) => position?.startsWith(`${milestone.id}/`));
  if (!unappliedOverride) return;
  throw new GsdError({
    code: "override-buried",
    message: `${unappliedOverride.id} must be applied to the plan of ${milestone.id} before it completes`,
    hint: `move .gsd/${milestone.path("SUMMARY")} aside, then run \`git gsd next\` again`,
  });
}

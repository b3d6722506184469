import type { Repo } from "../git/repo.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { LiveEntries } from "../ledger/read.ts";
import { hashHex } from "../model/ids.ts";
import { diffSnapshots, takeSnapshot, type PlanSnapshot } from "../plan/files.ts";
import { readSnapshotPlan } from "../plan/plan.ts";
import { GsdError } from "../system/errors.ts";
import { createDamagedStateError } from "../system/local-state.ts";
import { formatCount } from "../system/text.ts";
import { readBaseline, type Baseline } from "../transaction/baseline.ts";
import { commitPlanChange, type PlanChangeResult } from "../transaction/commit-plan-change.ts";
import { assertCanChangePlan } from "../transaction/preconditions.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { closeFinishedCaptures } from "../triage/close-finished.ts";
import { checkUnit } from "./checks/index.ts";
import { isOnClaimBranch, readClaim, releaseClaim, writeClaim, type Claim } from "./claims.ts";
import { UNIT_DEFINITIONS } from "./definitions/index.ts";
import { formatViolation, type Unit, type Violation } from "./model.ts";
import { createUnitPlanChange } from "./outcomes.ts";
import { recordFailedAttempt } from "./retry-limit.ts";
import { resolveUnitTarget } from "./target.ts";
import { describeUnit, listUnitOverrides } from "./unit.ts";

interface UnitCompletion {
  unit: Unit;
  commitResult: PlanChangeResult;
  /** The plan position after the unit. */
  position: string;
}

/** Validates the claimed unit and commits its plan edits. The caller must hold the plan lock. */
export async function completeUnit(workspace: Workspace): Promise<UnitCompletion> {
  const { repo, planDir } = workspace;
  const [claim, baseline] = [readClaim(repo), readBaseline(repo)];
  if (claim && !baseline) throw createDamagedStateError("baseline");
  if (!claim || !baseline) throw createNoUnitError();
  assertCanChangePlan(repo);
  if (!isOnClaimBranch(claim, repo)) throw createBranchChangedError(claim, repo.branch);
  const { unit } = claim;
  assertOverridesNotWithdrawn(workspace.liveEntries, unit);

  const [before, after] = [baseline.snapshot, takeSnapshot(planDir, baseline.snapshot)];
  const violations = validateUnitResult(workspace, unit, before, after);
  if (violations.length > 0) {
    await assertNoMergedViolations(repo, baseline, unit, violations);
    throw rejectUnitResult(workspace.ledger, claim, violations, hashEdits(before, after));
  }
  const change = {
    ...createUnitPlanChange(workspace, unit, before, after),
    dirtyBefore: baseline.dirty,
  };
  const commitResult = await commitPlanChange(workspace, change);
  releaseClaim(repo);
  closeFinishedCaptures(workspace);
  return { unit, commitResult, position: readSnapshotPlan(after).position };
}

/** Returns the violations in the unit's edits, followed by those that depend on the ledger. */
export function validateUnitResult(
  workspace: WorkspaceView,
  unit: Unit,
  before: PlanSnapshot,
  after: PlanSnapshot,
): Violation[] {
  const target = resolveUnitTarget(unit, readSnapshotPlan(before));
  return [
    ...checkUnit(unit, before, after),
    ...(UNIT_DEFINITIONS[unit.type].checkLedger?.(workspace, target) ?? []),
  ];
}

const hashEdits = (before: PlanSnapshot, after: PlanSnapshot): string | undefined => {
  const edits = diffSnapshots(before, after);
  return edits.length > 0 ? hashHex(JSON.stringify(edits)) : undefined;
};

function assertOverridesNotWithdrawn(liveEntries: LiveEntries, unit: Unit): void {
  const withdrawnEntry = listUnitOverrides(unit).find(
    ({ id }) => !liveEntries.overrides.some((override) => override.id === id),
  );
  if (!withdrawnEntry) return;
  throw new GsdError({
    code: "unit-withdrawn",
    message: `${withdrawnEntry.id} was withdrawn while its rewrite was claimed`,
    hint: "revert the edits made for it, then run `git gsd next`",
  });
}

/**
 * Throws `check-failed` with a `--restart` hint if a merge changed a file that has a violation. The
 * usual hint, to restore the file, would revert other people's work.
 */
async function assertNoMergedViolations(
  repo: Repo,
  baseline: Baseline,
  unit: Unit,
  violations: Violation[],
): Promise<void> {
  if (baseline.head === repo.head) return;
  const { listMergedEdits } = await import("../transaction/merged-edits.ts");
  const mergedPaths = new Set(listMergedEdits(repo, baseline).map(({ path }) => path));
  if (!violations.some(({ path }) => mergedPaths.has(path))) return;
  throw new GsdError({
    ...buildCheckFailure(unit, violations),
    hint: "a merge has changed the plan too: run `git gsd next --restart` before any repair",
  });
}

const buildCheckFailure = (
  unit: Unit,
  violations: Violation[],
): { code: "check-failed"; message: string; details: string[] } => ({
  code: "check-failed",
  message: `${describeUnit(unit)} failed its check, with ${formatCount(violations.length, "violation")}`,
  details: violations.map(formatViolation),
});

/**
 * Stores `editsDigest` in the claim and returns the `check-failed` error. Only edits that are
 * unchanged since the last `done` count toward the retry limit, at which the claim is released.
 */
function rejectUnitResult(
  ledger: Ledger,
  { unit, refused: previousDigest }: Claim,
  violations: Violation[],
  editsDigest: string | undefined,
): GsdError {
  const failure = buildCheckFailure(unit, violations);
  const { message, details } = failure;
  const repairHint = "your edits are still in place: repair them, then run `git gsd done` again";
  writeClaim(ledger.repo, unit, editsDigest);
  const attempt =
    editsDigest === previousDigest && recordFailedAttempt(ledger, unit, details[0] ?? "");
  if (!attempt) return new GsdError({ ...failure, hint: repairHint });
  if (!attempt.isStuck) {
    return new GsdError({
      ...failure,
      message: `${message}; nothing had changed, so that was ${attempt.summary}`,
      hint: "edit the plan, then run `git gsd done` again",
    });
  }
  releaseClaim(ledger.repo);
  return new GsdError({
    ...failure,
    message: `${message}; ${attempt.summary}`,
    hint: `\`${attempt.retryCommand}\` makes it due again, and \`--withdraw\` withdraws it`,
  });
}

const createNoUnitError = (): GsdError =>
  new GsdError({
    code: "no-unit",
    message: "no unit is claimed in this worktree",
    hint: "run `git gsd next` to get one",
  });

const createBranchChangedError = (
  { unit, branch }: Claim,
  currentBranch: string | undefined,
): GsdError =>
  new GsdError({
    code: "branch-changed",
    message: `${describeUnit(unit)} was claimed on ${branch}, but the branch is now ${currentBranch}`,
    hint: `switch back to ${branch}, or run \`git gsd next\` to get a unit for this branch`,
  });

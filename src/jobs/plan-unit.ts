import { runAgent } from "../agents/run.ts";
import { filterDueOverrides } from "../overrides/status.ts";
import { takeSnapshot, type PlanSnapshot } from "../plan/files.ts";
import { PLAN_DIRECTORY } from "../plan/location.ts";
import { readSnapshotPlan } from "../plan/plan.ts";
import { GsdError } from "../system/errors.ts";
import { readJournal } from "../transaction/journal.ts";
import type { Workspace } from "../transaction/workspace.ts";
import { buildPromptInput } from "../units/build-prompt-input.ts";
import { listUnitPaths } from "../units/checks/scope.ts";
import { getUnitEdits } from "../units/checks/unit-diff.ts";
import { validateUnitResult } from "../units/complete-unit.ts";
import { readVerifiedOverrideStatuses } from "../units/dispatch-input.ts";
import { hasConflictingUnitInProgress } from "../units/in-progress.ts";
import { formatViolation, listEntryIds, type Unit } from "../units/model.ts";
import { buildPrompt } from "../units/prompt/index.ts";
import { replayVerifiedRewrites } from "../units/replay-rewrites.ts";
import { recordFailedAttempt } from "../units/retry-limit.ts";
import { getUnitKey, isRewriteUnit } from "../units/unit.ts";
import {
  createNoChangesError,
  createRejectedResultError,
  isFailedAttempt,
} from "./attempt-errors.ts";
import { Job } from "./job.ts";
import { findPreparedResult } from "./prepared-result.ts";
import { saveJobResult } from "./result-store.ts";
import { runJobExclusively, type JobRunner } from "./run-exclusive.ts";
import { findNextPlannedUnit } from "./select-unit.ts";

const AGENT_COMMIT_NOTICE =
  "the agent committed in its scratch copy; only its verified edits were kept";

/**
 * Runs one agent attempt at a plan unit in a scratch repository, unless it is no longer needed, and
 * stores the verified result for a later commit. Does not modify the worktree.
 */
export function preparePlanUnit(
  workspace: Workspace,
  runner: JobRunner,
  unit: Unit,
): Promise<boolean> {
  const job = new Job(workspace.repo, unit);
  return runJobExclusively(workspace, runner, job, async () => {
    const before = takeSnapshot(workspace.planDir);
    if (!isAttemptNeeded(workspace, runner, unit)) return;
    try {
      await attemptPlanUnit(workspace, runner, job, before);
      job.clearFailure();
    } catch (error) {
      throw isFailedAttempt(error) ? recordRewriteFailure(workspace, unit, error) : error;
    }
  });
}

/**
 * The order of the checks matters: a plan transaction is visible first as a stored result, then in
 * the journal, then in the ledger.
 */
function isAttemptNeeded(workspace: Workspace, { isBackground }: JobRunner, unit: Unit): boolean {
  const preparedResult = findPreparedResult(workspace, unit);
  if (preparedResult && (preparedResult.coversAllEntries || !isBackground)) return false;
  if (readJournal(workspace.repo)?.planDir === workspace.planDir) return false;
  workspace.refresh();
  const currentUnit = findNextPlannedUnit(workspace);
  return (
    currentUnit !== undefined &&
    getUnitKey(currentUnit) === getUnitKey(unit) &&
    !hasConflictingUnitInProgress(workspace, unit) &&
    replayVerifiedRewrites(workspace).length === 0
  );
}

async function attemptPlanUnit(
  workspace: Workspace,
  runner: JobRunner,
  job: Job,
  before: PlanSnapshot,
): Promise<void> {
  const { agent, packageDir, signal } = runner;
  const { unit, logFile } = job;
  const plan = readSnapshotPlan(before);
  const prompt = buildPrompt({
    ...buildPromptInput(workspace, unit, packageDir, "headless"),
    plan,
    planLabel: PLAN_DIRECTORY,
    violations: job.readFailure()?.details,
  });
  const files = new Map<string, string>();
  for (const path of listUnitPaths(unit, plan)) {
    if (before[path] !== undefined) files.set(`${PLAN_DIRECTORY}/${path}`, String(before[path]));
  }
  const request = { env: workspace.repo.env, unit: unit.type, prompt, files, logFile, signal };
  const { withScratchRepository } = await import("../agents/scratch-repository.ts");
  const scratchResult = await runner.showProgress(
    { unit },
    withScratchRepository(before, (cwd) => runAgent(agent, { ...request, cwd, access: "edit" })),
  );

  const outOfScopeViolations = scratchResult.strayPaths.map(
    (path) => `${path}: ${unit.type} may write only plan files`,
  );
  if (outOfScopeViolations.length > 0) throw createRejectedResultError(job, outOfScopeViolations);
  const edits = getUnitEdits(before, scratchResult.plan);
  workspace.refresh();
  const violations = validateUnitResult(workspace, unit, before, scratchResult.plan).map(
    formatViolation,
  );
  if (violations.length > 0)
    throw (edits.length > 0 ? createRejectedResultError : createNoChangesError)(job, violations);
  const ids = listEntryIds(unit);
  const remark = scratchResult.hasCommits ? AGENT_COMMIT_NOTICE : undefined;
  saveJobResult(job, before, { ids, edits, planDir: workspace.planDir, remark });
}

/**
 * Counts a failed rewrite toward the retry limit. Returns `error` with the attempt count, or a
 * `stuck` error at the limit.
 */
function recordRewriteFailure(workspace: Workspace, unit: Unit, error: GsdError): GsdError {
  if (!isRewriteUnit(unit)) return error;
  workspace.refresh();
  const unappliedOverrides = filterDueOverrides(readVerifiedOverrideStatuses(workspace));
  // An override may have been withdrawn, or the plan rewritten manually, while the agent ran.
  if (!unit.entries.every(({ id }) => unappliedOverrides.some((override) => override.id === id)))
    return error;
  const { message, details, hint } = error;
  const attempt = recordFailedAttempt(workspace.ledger, unit, details[0] ?? message);
  if (!attempt) return error;
  if (!attempt.isStuck) return error.withText({ message: `${message} (${attempt.summary})` });
  return new GsdError({
    code: "stuck",
    message: `${message}; ${attempt.summary}`,
    details,
    hint: `run \`${attempt.retryCommand}\` to ${hint}`,
  });
}

import { isUtf8 } from "node:buffer";
import { runAgent } from "../agents/run.ts";
import { listCommittedCode } from "../git/code-changes.ts";
import { requireWorkTreeRoot, type Repo } from "../git/repo.ts";
import { takeSnapshot, type PlanSnapshot } from "../plan/files.ts";
import type { Plan } from "../plan/plan.ts";
import { GsdError } from "../system/errors.ts";
import { createInterruptedError } from "../system/signals.ts";
import { formatExcerpt } from "../system/text.ts";
import { readBaseline } from "../transaction/baseline.ts";
import type { PlanChangeResult } from "../transaction/commit-plan-change.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { revertPlanEdits } from "../transaction/plan-writer.ts";
import { assertCanChangePlan } from "../transaction/preconditions.ts";
import { saveRevertedEdits, type RevertedEdits } from "../transaction/reverted-edits.ts";
import { Workspace, type WorkspaceView } from "../transaction/workspace.ts";
import { buildPromptInput } from "../units/build-prompt-input.ts";
import { getUnitEdits } from "../units/checks/unit-diff.ts";
import { getClaimedUnit } from "../units/claims.ts";
import { completeUnit, validateUnitResult } from "../units/complete-unit.ts";
import { UNIT_DEFINITIONS } from "../units/definitions/index.ts";
import { formatViolation, type Unit } from "../units/model.ts";
import { buildPrompt } from "../units/prompt/index.ts";
import { resolveUnitTarget } from "../units/target.ts";
import { describeUnit, getUnitKey } from "../units/unit.ts";
import {
  createNoChangesError,
  createRejectedResultError,
  isFailedAttempt,
} from "./attempt-errors.ts";
import {
  listUnitCode,
  recordUncommittedFingerprints,
  removeCodeUnitCheckpoint,
  type CodeUnitCheckpoint,
} from "./code-unit-checkpoint.ts";
import { commitUnitCode, type CommitListener } from "./commit-unit-code.ts";
import { Job } from "./job.ts";
import { runJobExclusively, type JobRunner } from "./run-exclusive.ts";

export interface CodeUnitListener extends CommitListener {
  onEditsReverted(edits: RevertedEdits): void;
}

const RESUMED_NOTICE =
  "An earlier run began this work, and what it changed is still in the work tree.";
const REVERTED_NOTICE = "The edits to the plan were reverted";
const COMMIT_RETAINED_NOTICE =
  "A commit was made meanwhile, and stays: `git diff -- .gsd` shows what it holds of them";
const MAX_HOOK_OUTPUT_LINE_COUNT = 15;
const MAX_HOOK_OUTPUT_LINE_LENGTH = 200;

/** Runs one agent attempt at the claimed code unit in the work tree, and commits a valid result. */
export async function runCodeUnit(
  workspace: Workspace,
  runner: JobRunner,
  checkpoint: CodeUnitCheckpoint,
  unit: Unit,
  listener: CodeUnitListener,
): Promise<PlanChangeResult> {
  const job = new Job(workspace.repo, unit);
  let commitResult: PlanChangeResult | undefined;
  await runJobExclusively(workspace, runner, job, async () => {
    try {
      await callAgent(workspace, runner, job, checkpoint);
      // The agent may have moved HEAD.
      commitResult = await validateAndCommitCodeUnit(
        new Workspace(workspace.repo),
        runner,
        job,
        checkpoint,
        listener,
      );
    } catch (error) {
      recordUncommittedFingerprints(workspace.repo, checkpoint);
      throw isFailedAttempt(error)
        ? await revertUnitPlanEdits(workspace.repo, unit, error, listener)
        : error;
    }
    job.clearFailure();
    removeCodeUnitCheckpoint(workspace.repo);
  });
  return commitResult as PlanChangeResult;
}

function callAgent(
  workspace: WorkspaceView,
  runner: JobRunner,
  job: Job,
  checkpoint: CodeUnitCheckpoint,
): Promise<string> {
  const { agent, packageDir, signal } = runner;
  const { repo } = workspace;
  const { unit, logFile } = job;
  const basePrompt = buildPrompt({
    ...buildPromptInput(workspace, unit, packageDir, "headless"),
    violations: job.readFailure()?.details,
  });
  const prompt =
    listUnitCode(repo, checkpoint).length > 0 ? `${basePrompt}\n${RESUMED_NOTICE}\n` : basePrompt;
  const request = {
    cwd: requireWorkTreeRoot(repo),
    env: repo.env,
    unit: unit.type,
    prompt,
    logFile,
    signal,
  };
  return runner.showProgress({ unit }, runAgent(agent, { ...request, access: "full" }));
}

async function validateAndCommitCodeUnit(
  workspace: Workspace,
  { signal }: JobRunner,
  job: Job,
  checkpoint: CodeUnitCheckpoint,
  listener: CodeUnitListener,
): Promise<PlanChangeResult> {
  const { repo } = workspace;
  const { unit } = job;
  assertCanChangePlan(repo);
  const snapshots = await withPlanLock(workspace, () => readClaimSnapshots(workspace, unit));
  if (!snapshots) throw createClaimLostError(unit);
  const violations = validateUnitResult(workspace, unit, ...snapshots).map(formatViolation);
  const hasChanges =
    listUnitCode(repo, checkpoint).length > 0 ||
    listCommittedCode(repo, checkpoint.start).length > 0 ||
    getUnitEdits(...snapshots).length > 0;
  if (!hasChanges) throw createNoChangesError(job, violations);
  if (violations.length > 0) throw createRejectedResultError(job, violations);

  const commitErrorOutput = await commitUnitCode(
    repo,
    checkpoint,
    formatCodeCommitSubject(workspace.plan, unit),
    listener,
  );
  if (commitErrorOutput !== undefined)
    throw signal.aborted
      ? createInterruptedError()
      : createCommitRejectedError(unit, commitErrorOutput);
  const currentWorkspace = new Workspace(repo);
  return (await withPlanLock(currentWorkspace, () => completeUnit(currentWorkspace))).commitResult;
}

/**
 * Returns the baseline and current plan snapshots, or undefined if `unit` is no longer claimed in
 * this worktree.
 */
function readClaimSnapshots(
  { repo, planDir }: Pick<Workspace, "planDir" | "repo">,
  unit: Unit,
): [PlanSnapshot, PlanSnapshot] | undefined {
  const [claimedUnit, baseline] = [getClaimedUnit(repo), readBaseline(repo)];
  return claimedUnit && baseline && getUnitKey(claimedUnit) === getUnitKey(unit)
    ? [baseline.snapshot, takeSnapshot(planDir, baseline.snapshot)]
    : undefined;
}

/**
 * Reverts a failed attempt's plan edits, so that no checked box or forbidden edit remains, and
 * returns `error` with a note of that. The user may have edited the plan concurrently, so the edits
 * are first saved under a ref.
 */
function revertUnitPlanEdits(
  initialRepo: Repo,
  unit: Unit,
  error: GsdError,
  listener: CodeUnitListener,
): Promise<GsdError> {
  const workspace = new Workspace(initialRepo);
  const { repo, planDir = "" } = workspace;
  return withPlanLock(workspace, async () => {
    const snapshots = readClaimSnapshots(workspace, unit);
    // A file that is not UTF-8 cannot be saved or restored byte for byte, so it is not reverted.
    const edits = (snapshots ? getUnitEdits(...snapshots) : []).filter(({ path }) =>
      snapshots?.every((snapshot) => isUtf8(Buffer.from(snapshot[path] ?? ""))),
    );
    if (edits.length === 0) return error;
    listener.onEditsReverted(await saveRevertedEdits(repo, planDir, edits));
    revertPlanEdits(planDir, edits);
    const commitNotices = repo.head === initialRepo.head ? [] : [COMMIT_RETAINED_NOTICE];
    return error.withText({ details: [...error.details, REVERTED_NOTICE, ...commitNotices] });
  });
}

const formatCodeCommitSubject = (plan: Plan, unit: Unit): string =>
  UNIT_DEFINITIONS[unit.type].formatCodeCommitSubject?.(resolveUnitTarget(unit, plan)) ??
  describeUnit(unit);

const createCommitRejectedError = (unit: Unit, output: string): GsdError =>
  new GsdError({
    code: "check-failed",
    message: `git or one of your hooks refused to commit the code of ${describeUnit(unit)}`,
    details: output
      .split("\n")
      .filter(Boolean)
      .slice(-MAX_HOOK_OUTPUT_LINE_COUNT)
      .map((line) => formatExcerpt(line, MAX_HOOK_OUTPUT_LINE_LENGTH)),
    hint: "the code is still in the work tree; run `git gsd auto` again to resume",
  });

const createClaimLostError = (unit: Unit): GsdError =>
  new GsdError({
    code: "unit-gone",
    message: `${describeUnit(unit)} is no longer claimed in this worktree: the branch changed, or another process claimed it`,
    hint: "nothing was committed; `git status` shows what the agent left",
  });

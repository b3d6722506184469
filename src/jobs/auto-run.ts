import { STOP_PATH } from "../ledger/stop-file.ts";
import type { Capture } from "../model/capture.ts";
import { formatStopRequest, readStopRequest } from "../overrides/stop-request.ts";
import { reconcileLedger } from "../reconcile/index.ts";
import { drainSpool } from "../spool/index.ts";
import { GsdError, isGsdError } from "../system/errors.ts";
import type { ProcessContext } from "../system/process-context.ts";
import { createInterruptedError } from "../system/signals.ts";
import { formatCount } from "../system/text.ts";
import type { PlanChangeResult } from "../transaction/commit-plan-change.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { assertCanChangePlan } from "../transaction/preconditions.ts";
import { Workspace, type WorkspaceView } from "../transaction/workspace.ts";
import { claimNextUnit } from "../units/claim-next-unit.ts";
import { UNIT_DEFINITIONS } from "../units/definitions/index.ts";
import { readDispatchInput } from "../units/dispatch-input.ts";
import { dispatchUnit, type DispatchResult } from "../units/dispatch.ts";
import { getIdleReason, type MessageWithHint } from "../units/idle-reason.ts";
import { getUnitInProgress } from "../units/in-progress.ts";
import type { Unit } from "../units/model.ts";
import {
  describeUnit,
  getUnitKey,
  isCodeUnit,
  isPlanRevision,
  isTriageUnit,
} from "../units/unit.ts";
import { isFailedAttempt } from "./attempt-errors.ts";
import { readCodeUnitCheckpoint, startCodeUnit } from "./code-unit-checkpoint.ts";
import { runCodeUnit, type CodeUnitListener } from "./code-unit.ts";
import { commitReadyChanges } from "./commit-ready-changes.ts";
import { preparePlanUnit } from "./plan-unit.ts";
import { commitPreparedResult } from "./prepared-result.ts";
import type { JobRunner } from "./run-exclusive.ts";
import { findNextPlannedUnit } from "./select-unit.ts";
import { runModelTriage } from "./triage.ts";
import { drainTriagedCaptures } from "./triaged-captures.ts";

/** The number of attempts at one unit after which the run fails. */
const MAX_ATTEMPT_COUNT = 3;

/** Receives the events of an `auto` run and handles user interaction. */
export interface AutoRunListener extends CodeUnitListener {
  onPlanChangeCommitted(commitResult: PlanChangeResult): void;
  onCapturesTriaged(captures: Capture[]): void;
  onLedgerReconciled(message: string): void;
  /** Reports an error after which the run continues. */
  onAttemptFailed(error: GsdError): void;
  /**
   * Requests confirmation of the pending proposals, if possible. Returns true if any is handled.
   */
  confirmProposals(workspace: Workspace): Promise<boolean>;
}

export interface AutoRunResult extends MessageWithHint {
  reason: "finished" | "blocked" | "stopped" | "needs-person" | "limit";
}

interface AutoRunLimits {
  maxUnits: number;
  isStep: boolean;
}

/** One run of `auto`. All state needed to resume is in the ledger, the plan and the work tree. */
export class AutoRun {
  /** The units that completed or failed permanently, in order. */
  readonly finishedUnits: Unit[] = [];
  /** True once the agent has had access to the work tree. */
  hasRunCodeUnit = false;
  private readonly lastErrorByUnitKey = new Map<string, GsdError | undefined>();
  private readonly attemptCountByUnitKey = new Map<string, number>();
  private readonly submittedCaptureIds = new Set<string>();
  private readonly processContext: ProcessContext;
  private readonly runner: JobRunner;
  private readonly listener: AutoRunListener;
  private readonly limits: AutoRunLimits;

  constructor(
    processContext: ProcessContext,
    runner: JobRunner,
    listener: AutoRunListener,
    limits: AutoRunLimits,
  ) {
    this.processContext = processContext;
    this.runner = runner;
    this.listener = listener;
    this.limits = limits;
  }

  async run(): Promise<AutoRunResult> {
    for (;;) {
      const result = await this.runIteration();
      if (result) return result;
    }
  }

  /**
   * Processes the spool, stop requests and ready plan changes, then runs at most one unit. Returns
   * a result if the run must end.
   */
  private async runIteration(): Promise<AutoRunResult | undefined> {
    if (this.runner.signal.aborted) throw createInterruptedError();
    const workspace = new Workspace(this.processContext, [STOP_PATH]);
    const { repo, ledger } = workspace;
    assertCanChangePlan(repo);
    await drainSpool(ledger);
    reconcileLedger(ledger).forEach(this.listener.onLedgerReconciled);
    const stopRequest = readStopRequest(ledger);
    if (stopRequest) {
      const message = formatStopRequest(stopRequest);
      return { reason: "stopped", message, hint: "`git gsd auto` resumes" };
    }
    const unfinishedUnit = this.findUnfinishedUnit(workspace);
    if (unfinishedUnit) return this.attemptUnit(workspace, unfinishedUnit);

    await withPlanLock(workspace, () =>
      commitReadyChanges(workspace, this.listener.onPlanChangeCommitted),
    );
    const { unit, skippedUnits } = this.selectNextUnit(workspace);
    const isBeforeConfirmation = unit && UNIT_DEFINITIONS[unit.type].precedesConfirmation;
    if (!isBeforeConfirmation && (await this.listener.confirmProposals(workspace)))
      return undefined;
    if (unit) return this.getPauseResult(unit) ?? this.attemptUnit(workspace, unit);
    const reason = workspace.plan.phase === "complete" ? "finished" : "blocked";
    return { reason, ...getIdleReason(repo, workspace.plan, skippedUnits) };
  }

  /**
   * Returns the claimed unit whose unverified plan edits would be mistaken for progress. Throws
   * `unit-out` unless `auto` started it.
   */
  private findUnfinishedUnit(workspace: Pick<Workspace, "planDir" | "repo">): Unit | undefined {
    const unit = getUnitInProgress(workspace);
    if (!unit || readCodeUnitCheckpoint(workspace.repo, unit)) return unit;
    throw new GsdError({
      code: "unit-out",
      message: `${describeUnit(unit)} is claimed in this worktree and already in progress`,
      hint: "finish it with `git gsd done`, or revert its plan edits",
    });
  }

  private selectNextUnit(workspace: WorkspaceView): DispatchResult {
    const lastUnit = this.finishedUnits.at(-1);
    const isTriagePostponed = lastUnit && UNIT_DEFINITIONS[lastUnit.type].postponesTriage;
    const mayTriage = !this.limits.isStep && !isTriagePostponed;
    const input = readDispatchInput(workspace, { mayTriage });
    const untriagedCaptures = input.untriagedCaptures.filter(
      ({ id }) => !this.submittedCaptureIds.has(id),
    );
    return dispatchUnit({ ...input, untriagedCaptures });
  }

  private getPauseResult(unit: Unit): AutoRunResult | undefined {
    if (UNIT_DEFINITIONS[unit.type].needsPerson) {
      const message = `${describeUnit(unit)} needs a person`;
      return { reason: "needs-person", message, hint: "`git gsd next` claims it" };
    }
    if (this.finishedUnits.length < this.limits.maxUnits) return undefined;
    const message = `${formatCount(this.finishedUnits.length, "unit")} done; next is ${describeUnit(unit)}`;
    return { reason: "limit", message, hint: "`git gsd auto` continues" };
  }

  private async attemptUnit(workspace: Workspace, unit: Unit): Promise<undefined> {
    const key = getUnitKey(unit);
    const attemptCount = this.attemptCountByUnitKey.get(key) ?? 0;
    if (attemptCount === MAX_ATTEMPT_COUNT)
      throw createNoProgressError(unit, this.lastErrorByUnitKey.get(key));
    this.attemptCountByUnitKey.set(key, attemptCount + 1);
    const isTriage = isTriageUnit(unit);
    try {
      if (await this.executeUnit(workspace, unit)) this.finishedUnits.push(unit);
    } catch (error) {
      if (!isGsdError(error)) throw error;
      const isFinalFailure =
        error.code === "stuck" || (isTriage && ["bad-answer", "agent-failed"].includes(error.code));
      if (!isFinalFailure && !isFailedAttempt(error)) throw error;
      this.listener.onAttemptFailed(error);
      this.lastErrorByUnitKey.set(key, error);
      if (isFinalFailure) this.finishedUnits.push(unit);
    }
    if (isTriage) this.attemptCountByUnitKey.delete(key);
    return undefined;
  }

  /** Returns true if `unit` finished, or false if its inputs changed while the agent ran. */
  private async executeUnit(workspace: Workspace, unit: Unit): Promise<boolean> {
    const { runner, listener } = this;
    if (isCodeUnit(unit)) return this.executeCodeUnit(workspace, unit);
    if (isTriageUnit(unit)) {
      for (const { id } of unit.entries) this.submittedCaptureIds.add(id);
      return runModelTriage(workspace, runner, unit).finally(() =>
        listener.onCapturesTriaged(drainTriagedCaptures(workspace.ledger)),
      );
    }
    await preparePlanUnit(workspace, runner, unit);
    // The branch, the plan and the overrides may have changed while the agent ran.
    const currentWorkspace = new Workspace(this.processContext);
    const commitResults: PlanChangeResult[] = [];
    await withPlanLock(currentWorkspace, async () => {
      const currentUnit = findNextPlannedUnit(currentWorkspace);
      // Prefer another worktree's rewrite to this one's, so that the branches merge cleanly.
      if (currentUnit && isPlanRevision(currentUnit))
        return commitReadyChanges(currentWorkspace, (commitResult) =>
          commitResults.push(commitResult),
        );
      const commitResult =
        currentUnit && (await commitPreparedResult(currentWorkspace, currentUnit));
      if (commitResult) commitResults.push(commitResult);
    }).finally(() => commitResults.forEach(listener.onPlanChangeCommitted));
    return commitResults.some(({ unitType }) => unitType === unit.type);
  }

  private async executeCodeUnit(workspace: Workspace, unit: Unit): Promise<boolean> {
    const checkpoint = await withPlanLock(workspace, async () => {
      const isResumed = getUnitInProgress(workspace) !== undefined;
      const currentUnit = isResumed ? unit : dispatchUnit(readDispatchInput(workspace)).unit;
      // A `steer` or another worktree may have changed the next unit since this iteration started.
      if (!currentUnit || getUnitKey(currentUnit) !== getUnitKey(unit)) return undefined;
      const newCheckpoint = await startCodeUnit(workspace.repo, unit);
      if (!isResumed) claimNextUnit(workspace, { restart: true });
      return newCheckpoint;
    });
    if (!checkpoint) return false;
    this.hasRunCodeUnit = true;
    this.listener.onPlanChangeCommitted(
      await runCodeUnit(workspace, this.runner, checkpoint, unit, this.listener),
    );
    return true;
  }
}

const createNoProgressError = (unit: Unit, lastError: GsdError | undefined): GsdError =>
  new GsdError({
    code: "no-progress",
    message: `${describeUnit(unit)} made no progress in ${MAX_ATTEMPT_COUNT} attempts`,
    details: lastError ? [lastError.message] : [],
    hint: "`git gsd status` shows why; `git gsd next` claims it, and `git gsd auto` retries",
  });

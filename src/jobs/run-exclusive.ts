import type { Agent } from "../agents/settings.ts";
import type { ErrorCode } from "../system/error-codes.ts";
import { getErrorMessage, GsdError, isGsdError } from "../system/errors.ts";
import { isLeaseHeld } from "../system/lease-status.ts";
import { acquireLease } from "../system/lease.ts";
import type { Workspace } from "../transaction/workspace.ts";
import type { Unit } from "../units/model.ts";
import type { JobFailure } from "./job-files.ts";
import type { Job } from "./job.ts";

export interface JobActivity {
  unit: Unit;
  /** True while another process holds the job's lease. */
  isWaiting?: boolean;
}

/** The context in which jobs run: the background worker or a foreground command. */
export interface JobRunner {
  agent: Agent;
  packageDir: string;
  signal: AbortSignal;
  isBackground?: true;
  /** Displays `activity` until `work` settles. */
  showProgress<T>(activity: JobActivity, work: Promise<T>): Promise<T>;
}

/**
 * Runs `work` while holding `job.leasePath` and stores any error as the job's failure. If the
 * previous lease holder failed during the wait, throws that error without running `work`. With
 * `runner.isBackground`, returns false if the lease is held or the job is in backoff.
 */
export async function runJobExclusively(
  workspace: Workspace,
  runner: JobRunner,
  job: Job,
  work: () => Promise<void>,
): Promise<boolean> {
  const { agent, signal, isBackground } = runner;
  const previousFailedAtMs = job.readFailure()?.at;
  const isWaiting = isLeaseHeld(job.leasePath);
  const leasePromise = acquireLease(job.leasePath, { signal, shouldWait: !isBackground });
  const releaseLease = await (isWaiting
    ? runner.showProgress({ unit: job.unit, isWaiting }, leasePromise)
    : leasePromise);
  if (!releaseLease) return false;
  try {
    workspace.refresh();
    const failure = job.readFailure();
    if (failure && failure.at !== previousFailedAtMs) throw deserializeError(failure);
    if (isBackground && job.isInBackoff(agent)) return false;
    await work().catch((error: unknown) => {
      if (!signal.aborted) job.saveFailure(agent, serializeError(error));
      throw error;
    });
    return true;
  } finally {
    await releaseLease();
  }
}

/** Recreates another process's error from its stored form, whose only data is `ids`. */
const deserializeError = ({ ids, ...failure }: JobFailure): GsdError =>
  new GsdError<ErrorCode>({ ...failure, data: { failedIds: ids } });

function serializeError(error: unknown): Parameters<Job["saveFailure"]>[1] {
  const message = getErrorMessage(error);
  if (!isGsdError(error))
    return { code: "bug", message, details: [], hint: "run `git gsd doctor`" };
  const { code, details, hint } = error;
  const ids = isGsdError(error, "bad-answer") ? error.data.failedIds : undefined;
  return { code, message, details, hint, ids };
}

import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { WriteFailure } from "../git/failures.ts";
import type { Repo } from "../git/repo.ts";
import type { ErrorData } from "../system/error-codes.ts";
import { getErrorMessage, GsdError, isAccessDeniedError } from "../system/errors.ts";
import { createDamagedLedgerError } from "./snapshot.ts";

export const WRITE_TIMEOUT_MS = 60_000;
/** Git holds a ref lock only for one small write, so an older lock file is stale. */
const STALE_LOCK_AGE_MS = 4_000;

/**
 * Returns if `failure` is a lost race or a held lock, and removes a stale lock of `ref`.
 * Otherwise throws `damaged-ledger` or `ledger-unwritable`.
 */
export function assertRetryableRefError(repo: Repo, ref: string, failure: WriteFailure): void {
  switch (failure.reason) {
    case "ref-moved":
      return;
    case "ref-locked": {
      const lockPath = join(repo.commonDir, `${ref}.lock`);
      if (isStaleRefLock(lockPath)) rmSync(lockPath, { force: true });
      return;
    }
    case "reftable-locked": {
      // This lock covers every ref, so it is never removed here.
      const lockPath = join(repo.commonDir, "reftable/tables.list.lock");
      if (!isStaleRefLock(lockPath)) return;
      throw createLedgerWriteError(
        `a terminated git process left the stale lock ${lockPath}`,
        "stale-lock",
      );
    }
    case "damaged":
      throw createDamagedLedgerError(failure.cause);
    case "other":
      throw convertGitFailure(failure);
  }
}

export function isStaleRefLock(lockPath: string): boolean {
  const stats = statSync(lockPath, { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_LOCK_AGE_MS;
}

/**
 * Blocks for a random delay of up to `4 * max(elapsedMs, 10) * 2 ** attempt` ms, capped at 1000 ms
 * (exponential backoff with full jitter).
 */
export function sleepWithBackoff(attempt: number, elapsedMs: number): void {
  const maxDelayMs = Math.min(4 * Math.max(elapsedMs, 10) * 2 ** attempt, 1000);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * maxDelayMs);
}

export const createLedgerWriteError = (
  cause: string,
  reason: ErrorData<"ledger-unwritable">["reason"] = "other",
): GsdError =>
  new GsdError({
    code: "ledger-unwritable",
    data: { reason },
    message: `cannot write the ledger: ${cause}`,
    hint: "check that the git directory is writable and the disk has free space, then try again",
  });

/** Converts the `error` of a system call in the git directory to `ledger-unwritable`. */
export const convertSystemFailure = (error: unknown): GsdError =>
  createLedgerWriteError(
    getErrorMessage(error),
    isAccessDeniedError(error) ? "access-denied" : "other",
  );

/** Converts a failed write by git to `ledger-unwritable`. */
export const convertGitFailure = ({ cause, isAccessDenied }: WriteFailure): GsdError =>
  createLedgerWriteError(cause, isAccessDenied ? "access-denied" : "other");

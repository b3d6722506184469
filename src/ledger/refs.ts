import { listRefs, updateRef, type RefUpdate } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { recordAcknowledgedTip } from "./acknowledged-tips.ts";
import {
  assertRetryableRefError,
  createLedgerWriteError,
  sleepWithBackoff,
  WRITE_TIMEOUT_MS,
} from "./contention.ts";
import { LEDGER_REF } from "./layout.ts";

/** The prefix of one ref per remote: its ledger as last fetched. The content is untrusted. */
export const FETCHED_REFS = "refs/gsd/remotes";
/** The prefix of one ref per remote: the newest local tip that may have been pushed to it. */
export const SENT_REFS = "refs/gsd/sent";

/**
 * Returns the sent and fetched tips. Other clones may have them, so rewriting them would make the
 * histories diverge.
 */
export const listSharedCommits = (repo: Repo): string[] => [
  ...listRefs(repo, SENT_REFS, FETCHED_REFS).values(),
];

/**
 * Applies `update` to `ref`. Returns false if it is not at `update.from`. Throws
 * `ledger-unwritable` if it is still locked after `WRITE_TIMEOUT_MS`.
 */
export function compareAndSwapRef(repo: Repo, ref: string, update: RefUpdate): boolean {
  const deadlineMs = Date.now() + WRITE_TIMEOUT_MS;
  for (let attempt = 0; Date.now() < deadlineMs; attempt++) {
    const result = updateRef(repo, ref, { ...update, createReflog: ref === LEDGER_REF });
    if ("isUpdated" in result) return result.isUpdated;
    assertRetryableRefError(repo, ref, result.failure);
    sleepWithBackoff(attempt, 0);
  }
  throw createLedgerWriteError(`timed out waiting for the lock on ${ref}`);
}

export function updateLedgerRef(repo: Repo, update: RefUpdate & { to: string }): boolean {
  if (!compareAndSwapRef(repo, LEDGER_REF, update)) return false;
  recordAcknowledgedTip(repo, update.to);
  return true;
}

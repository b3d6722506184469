import { GsdError } from "../system/errors.ts";
import { tryAcquireLock } from "../system/lock.ts";
import { recoverPlanTransaction } from "./commit-plan-change.ts";
import { planLockStore } from "./journal.ts";
import type { Workspace } from "./workspace.ts";

const LOCK_RENEWAL_INTERVAL_MS = 1_000;
/** A lock of this age belongs to a dead process. */
const LOCK_EXPIRY_MS = 8_000;
const RETRY_OPTIONS = { retries: 600, minTimeout: 20, maxTimeout: 100, factor: 1.3 };

/**
 * Runs `work` under the lock, shared by all worktrees, that serializes plan transactions and unit
 * claims. First refreshes `workspace` and recovers any interrupted transaction. Throws
 * `plan-locked` if the lock cannot be acquired. Not reentrant; `work` must not wait for user input
 * or an agent.
 */
export async function withPlanLock<T>(
  workspace: Workspace,
  work: () => T | Promise<T>,
  { shouldWait = true } = {},
): Promise<T> {
  const lockPath = planLockStore.getFile(workspace.repo).path;
  const releaseLock = await tryAcquireLock(lockPath, {
    renewalIntervalMs: LOCK_RENEWAL_INTERVAL_MS,
    expiryMs: LOCK_EXPIRY_MS,
    retries: shouldWait ? RETRY_OPTIONS : 0,
  });
  if (!releaseLock) throw createPlanLockedError();
  try {
    workspace.refresh();
    await recoverPlanTransaction(workspace);
    return await work();
  } finally {
    await releaseLock();
  }
}

const createPlanLockedError = (): GsdError =>
  new GsdError({
    code: "plan-locked",
    message: "another git-gsd process is changing the plan",
    hint: "check whether it is waiting for a signing passphrase, then try again",
  });

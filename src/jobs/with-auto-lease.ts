import type { Repo } from "../git/repo.ts";
import { GsdError } from "../system/errors.ts";
import { acquireLease } from "../system/lease.ts";
import { getAutoLeasePath } from "./auto-lease.ts";

/**
 * Runs `work` while holding this worktree's `auto` lease, or throws `auto-running`. The signal
 * passed to `work` also aborts if the lease is lost.
 */
export async function withAutoLease<T>(
  { gitDir }: Repo,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const leaseLostController = new AbortController();
  const leaseOptions = { signal, onLost: () => leaseLostController.abort() };
  const releaseLease = await acquireLease(getAutoLeasePath(gitDir), leaseOptions);
  if (releaseLease)
    return work(AbortSignal.any([signal, leaseLostController.signal])).finally(releaseLease);
  throw new GsdError({
    code: "auto-running",
    message: "auto is already running in this worktree",
    hint: "`git gsd stop` ends it after its current unit",
  });
}

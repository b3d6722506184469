import { setTimeout as sleep } from "node:timers/promises";
import {
  getLeaseRenewalTimeMs,
  LEASE_EXPIRY_MS,
  LEASE_RENEWAL_INTERVAL_MS,
} from "./lease-status.ts";
import { tryAcquireLock, type ReleaseLock } from "./lock.ts";
import { createInterruptedError } from "./signals.ts";

const POLL_INTERVAL_MS = 100;

interface LeaseOptions {
  /** Also waits for a live holder. Otherwise it waits only for a dead holder's lease to expire. */
  shouldWait?: boolean;
  signal?: AbortSignal;
  /** Called when another process takes over the lease, for example while this one is suspended. */
  onLost?: () => void;
}

/**
 * Returns a function that releases the lease. Without `shouldWait`, returns undefined if another
 * process renews it. Throws `interrupted` if `signal` is aborted.
 */
export async function acquireLease(
  leasePath: string,
  { shouldWait, signal, onLost }: LeaseOptions,
): Promise<ReleaseLock | undefined> {
  const initialRenewalTimeMs = getLeaseRenewalTimeMs(leasePath);
  for (;;) {
    if (signal?.aborted) throw createInterruptedError();
    const releaseLease = await tryAcquireLock(leasePath, {
      renewalIntervalMs: LEASE_RENEWAL_INTERVAL_MS,
      expiryMs: LEASE_EXPIRY_MS,
      onLost,
    });
    if (releaseLease) return releaseLease;
    const renewalTimeMs = getLeaseRenewalTimeMs(leasePath) ?? initialRenewalTimeMs;
    if (!shouldWait && renewalTimeMs !== initialRenewalTimeMs) return undefined;
    await sleep(POLL_INTERVAL_MS);
  }
}

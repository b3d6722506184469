import { statSync } from "node:fs";

/* This module imports no library, because every hook run and every `steer` checks a lease. */

export const LEASE_RENEWAL_INTERVAL_MS = 1_000;
/** A lease that is not renewed within this time is stale. */
export const LEASE_EXPIRY_MS = 4 * LEASE_RENEWAL_INTERVAL_MS;

/** `leasePath` is the lock directory. Its holder renews it by updating the mtime. */
export const getLeaseRenewalTimeMs = (leasePath: string): number | undefined =>
  statSync(leasePath, { throwIfNoEntry: false })?.mtimeMs;

export const isLeaseHeld = (leasePath: string): boolean =>
  Date.now() - (getLeaseRenewalTimeMs(leasePath) ?? 0) <= LEASE_EXPIRY_MS;

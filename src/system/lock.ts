import { accessSync, constants, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { lock, type LockOptions } from "proper-lockfile";
import { isSystemError } from "./errors.ts";

export type ReleaseLock = () => Promise<void>;

interface AcquireLockOptions {
  renewalIntervalMs: number;
  /** A lock that is not renewed within this time is stale, and is taken over. */
  expiryMs: number;
  /** The backoff while another process holds the lock. By default there is no retry. */
  retries?: LockOptions["retries"];
  /** Called when another process takes over the lock, for example while this one is suspended. */
  onLost?: () => void;
}

/**
 * Acquires the lock by creating the directory `path`, or returns undefined if another process holds
 * it. A timer renews the lock, so the holder must not block the event loop for `expiryMs`.
 */
export async function tryAcquireLock(
  path: string,
  { renewalIntervalMs, expiryMs, retries = 0, onLost = () => undefined }: AcquireLockOptions,
): Promise<ReleaseLock | undefined> {
  mkdirSync(dirname(path), { recursive: true });
  // proper-lockfile would retry a permission error too.
  accessSync(dirname(path), constants.W_OK);
  try {
    const release = await lock(path, {
      stale: expiryMs,
      update: renewalIntervalMs,
      retries,
      realpath: false,
      lockfilePath: path,
      onCompromised: onLost,
    });
    // `release` fails only if another process has taken over the lock.
    return () => release().catch(() => undefined);
  } catch (error) {
    if (isSystemError(error, "ELOCKED")) return undefined;
    throw error;
  }
}

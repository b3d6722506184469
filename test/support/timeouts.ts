import { setTimeout as sleep } from "node:timers/promises";

/* Both timeouts are below mocha's, whose error does not name what was awaited. */

/** The longest that a polled condition or an event may take. */
export const WAIT_TIMEOUT_MS = 60_000;
/** The longest that a child process may run. */
export const PROCESS_TIMEOUT_MS = 100_000;

const POLL_INTERVAL_MS = 40;

/** Options for `spawnSync` and `execFileSync`, which mocha's timeout cannot interrupt. */
export const SYNC_TIMEOUT_OPTIONS = { timeout: PROCESS_TIMEOUT_MS, killSignal: "SIGKILL" } as const;

export const createTimeoutError = (timeoutMs, description) =>
  new Error(`timed out after ${timeoutMs} ms waiting for ${description}`);

/** Polls `condition` and returns its first truthy value. `describe` names it in the timeout error. */
export async function waitUntil(condition, describe = () => String(condition)) {
  for (const deadline = Date.now() + WAIT_TIMEOUT_MS; ; await sleep(POLL_INTERVAL_MS)) {
    const value = condition();
    if (value) return value;
    if (Date.now() >= deadline) throw createTimeoutError(WAIT_TIMEOUT_MS, describe());
  }
}

/** Settles as `promise` does, or rejects after `timeoutMs` with an error that includes `describe()`. */
export function waitWithTimeout(promise, describe, timeoutMs = WAIT_TIMEOUT_MS) {
  const expiry = Promise.withResolvers();
  const timer = setTimeout(
    () => expiry.reject(createTimeoutError(timeoutMs, describe())),
    timeoutMs,
  );
  return Promise.race([promise, expiry.promise]).finally(() => clearTimeout(timer));
}

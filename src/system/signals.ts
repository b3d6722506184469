import { GsdError } from "./errors.ts";

const TERMINATION_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Runs `work` with a signal that aborts on SIGINT, SIGTERM or SIGHUP, so that it can terminate its
 * agent and clean up.
 */
export async function withInterruptSignal<T>(
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  // Both the terminal and git deliver Ctrl-C, so the handlers stay installed after an abort.
  const handleSignal = (): void => controller.abort();
  for (const signalName of TERMINATION_SIGNALS) process.on(signalName, handleSignal);
  try {
    return await work(controller.signal);
  } finally {
    if (!controller.signal.aborted)
      for (const signalName of TERMINATION_SIGNALS) process.off(signalName, handleSignal);
  }
}

/** `detail` states what the interruption stopped, if anything was running. */
export const createInterruptedError = (detail?: string): GsdError =>
  new GsdError({
    code: "interrupted",
    message: detail ? `interrupted; ${detail}` : "interrupted",
    hint: "run the command again to resume",
  });

import { createLogUpdate } from "log-update";
import { toSingleLine } from "../system/text.ts";

const BAR_WIDTH = 24;

export interface ProgressBar {
  show(label: string, completedCount: number, totalCount: number): void;
  /** Erases the bar, so that a message can be printed. */
  clear(): void;
}

/**
 * Runs `work` with a progress bar on stderr, and erases the bar afterwards. Draws nothing unless
 * stderr is a terminal.
 */
export async function withProgress<Result>(
  work: (bar: ProgressBar) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work({ show: () => undefined, clear: () => undefined });
  const logUpdate = createLogUpdate(process.stderr, { showCursor: true });
  const show = (label: string, completedCount: number, totalCount: number): void => {
    // The counts may come from a remote, so guard against a zero total and a ratio above 1.
    const filledWidth = Math.floor(BAR_WIDTH * Math.min(completedCount / totalCount || 0, 1));
    logUpdate(
      `${toSingleLine(label)} [${"#".repeat(filledWidth).padEnd(BAR_WIDTH, "-")}] ${completedCount}/${totalCount}`,
    );
  };
  return work({ show, clear: logUpdate.clear }).finally(logUpdate.clear);
}

import logUpdate from "log-update";
import { setTimeout as sleep } from "node:timers/promises";
import { isGsdError } from "../system/errors.ts";
import { toSingleLine } from "../system/text.ts";
import type { CommandContext } from "./context.ts";

const POLL_INTERVAL_MS = 1000;

/**
 * Polls `renderView` until the process is interrupted and prints each changed result: in place on a
 * terminal, otherwise appended.
 */
export async function watchView(
  { out }: CommandContext,
  renderView: () => Promise<string>,
): Promise<never> {
  const printFrame =
    out.getColumnCount() === undefined
      ? out.writeRaw
      : (text: string): void => logUpdate(text.trimEnd());
  let previousFrame = await renderView();
  printFrame(previousFrame);
  for (;;) {
    await sleep(POLL_INTERVAL_MS);
    const currentFrame = await renderViewOrError(renderView);
    if (currentFrame !== previousFrame) printFrame(currentFrame);
    previousFrame = currentFrame;
  }
}

/**
 * Returns the rendered view, or the message of a `GsdError`, which may be transient (for example
 * during a checkout).
 */
async function renderViewOrError(renderView: () => Promise<string>): Promise<string> {
  try {
    return await renderView();
  } catch (error) {
    if (!isGsdError(error)) throw error;
    return `error: ${toSingleLine(error.message)}\n`;
  }
}

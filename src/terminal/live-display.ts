import { createLogUpdate } from "log-update";
import type { Agent } from "../agents/settings.ts";
import type { JobActivity, JobRunner } from "../jobs/run-exclusive.ts";
import { isGsdError } from "../system/errors.ts";
import { Workspace } from "../transaction/workspace.ts";
import { listPendingCaptures } from "../triage/proposals.ts";
import type { CommandContext } from "./context.ts";
import {
  formatActivityLine,
  FRAME_INTERVAL_MS,
  renderActivityFrame,
  type ActivitySnapshot,
} from "./views/activity.ts";
import { getTerminalStyle } from "./views/style.ts";

const PENDING_COUNT_INTERVAL_MS = 1000;

/**
 * Returns a runner that displays the agent's activity: as a spinner on a terminal, otherwise as one
 * line per activity.
 */
export const createForegroundRunner = (
  context: CommandContext,
  agent: Agent,
  signal: AbortSignal,
): JobRunner => ({
  agent,
  signal,
  packageDir: context.packageDir,
  showProgress(activity, work) {
    const stopDisplay = startDisplay(context, activity);
    return work.finally(stopDisplay);
  },
});

/** Starts displaying `activity`, and returns a function that stops the display. */
function startDisplay(context: CommandContext, activity: JobActivity): () => void {
  const { out } = context;
  const workspace = new Workspace(context);
  const pendingCount = listPendingCaptures(workspace.liveEntries).length;
  const snapshot: ActivitySnapshot = {
    ...activity,
    position: workspace.plan.position,
    pendingCount,
  };
  if (out.getColumnCount() === undefined || !process.stderr.isTTY || context.env.TERM === "dumb") {
    out.printNote(formatActivityLine(snapshot));
    return () => undefined;
  }
  const logUpdate = createLogUpdate(process.stderr, { showCursor: true });
  const startTimeMs = Date.now();
  const drawFrame = (): void =>
    logUpdate(renderActivityFrame(snapshot, Date.now() - startTimeMs, getTerminalStyle(out)));
  const refreshPendingCount = (): void => {
    snapshot.pendingCount = tryCountPendingCaptures(workspace) ?? snapshot.pendingCount;
  };
  const timers = [
    setInterval(drawFrame, FRAME_INTERVAL_MS),
    setInterval(refreshPendingCount, PENDING_COUNT_INTERVAL_MS),
  ];
  drawFrame();
  return () => {
    timers.forEach(clearInterval);
    logUpdate.clear();
  };
}

/**
 * Returns the number of pending captures, or undefined if the ledger is unchanged or unreadable. A
 * failed read, as when Ctrl-C kills git, must not abort the unit.
 */
function tryCountPendingCaptures(
  workspace: Pick<Workspace, "ledger" | "liveEntries">,
): number | undefined {
  try {
    const { snapshot } = workspace.ledger;
    if (workspace.ledger.refresh().commit === snapshot.commit) return undefined;
    return listPendingCaptures(workspace.liveEntries).length;
  } catch (error) {
    if (!isGsdError(error)) throw error;
    return undefined;
  }
}

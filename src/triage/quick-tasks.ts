import type { Workspace } from "../transaction/workspace.ts";
import { listUnexecutedCaptures, type ConfirmedCapture } from "./unexecuted.ts";

/**
 * Returns the confirmed, unexecuted quick tasks. A task confirmed during another milestone is
 * `stale` and must be confirmed again.
 */
export function listQuickTasks(workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">): {
  current: ConfirmedCapture[];
  stale: ConfirmedCapture[];
} {
  const captures = listUnexecutedCaptures(workspace).filter(
    ({ state }) => state.classification === "quick-task",
  );
  const isCurrent = ({ state }: ConfirmedCapture): boolean =>
    !workspace.plan.milestone || state.decision.slice.startsWith(`${workspace.plan.milestone.id}/`);
  return {
    current: captures.filter(isCurrent),
    stale: captures.filter((capture) => !isCurrent(capture)),
  };
}

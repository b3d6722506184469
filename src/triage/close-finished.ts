import { createEntryChange } from "../ledger/ledger.ts";
import type { Capture } from "../model/capture.ts";
import { appendEvents } from "../model/entry.ts";
import { findMilestone, resolvePlanPosition, type Plan } from "../plan/plan.ts";
import type { Workspace } from "../transaction/workspace.ts";
import { containsCaptureChange } from "./merge-status.ts";

/**
 * Records a `settled` event for each capture whose work is finished, so that routine commands no
 * longer read it.
 */
export function closeFinishedCaptures(
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
): void {
  if (listFinishedCaptures(workspace).length === 0) return;
  workspace.ledger.transact((_, actor) =>
    listFinishedCaptures(workspace).map(({ capture, reason }) =>
      createEntryChange(
        "settle",
        appendEvents(capture, actor, { type: "settled", why: reason }),
        reason,
      ),
    ),
  );
}

const listFinishedCaptures = (
  workspace: Pick<Workspace, "liveEntries" | "plan">,
): { capture: Capture; reason: string }[] =>
  workspace.liveEntries.captures.flatMap((capture) => {
    const reason = capture.state.execution && getFinishReason(capture, workspace.plan);
    return reason && containsCaptureChange(workspace.plan, capture) ? { capture, reason } : [];
  });

function getFinishReason({ state }: Capture, plan: Plan): string | undefined {
  const { slice: position = "", target } = state.execution ?? {};
  if (target)
    return findMilestone(plan, target)?.slices.length ? `${target} is planned` : undefined;
  const { milestone, slice } = resolvePlanPosition(plan, position);
  return slice?.done || milestone?.state === "complete" ? `${position} is complete` : undefined;
}

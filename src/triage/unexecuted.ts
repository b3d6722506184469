import type { Capture } from "../model/capture.ts";
import type { EventOf } from "../model/entry.ts";
import type { Plan } from "../plan/plan.ts";
import type { Workspace } from "../transaction/workspace.ts";
import type { TriageDecision } from "./decision.ts";
import { getSliceKey } from "./plan-context.ts";

export type ConfirmedCapture = Capture & { state: { decision: EventOf<"confirmed"> } };

/** Returns the captures that were confirmed in this clone and have not been executed. */
export const listUnexecutedCaptures = ({
  liveEntries,
  ledger,
}: Pick<Workspace, "ledger" | "liveEntries">): ConfirmedCapture[] =>
  liveEntries.captures.filter(
    (capture): capture is ConfirmedCapture =>
      capture.state.decision !== undefined &&
      capture.state.decision.clone === ledger.clone &&
      !capture.state.executed,
  );

/** Returns true if the decision is a plan edit that can be applied to `plan` now. */
function canExecuteDecision({ classification, slice }: TriageDecision, plan: Plan): boolean {
  if (classification === "defer") return true;
  return (
    classification !== "quick-task" &&
    slice === getSliceKey(plan) &&
    plan.slice?.has("PLAN") === true
  );
}

export const listExecutableCaptures = (
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
): ConfirmedCapture[] =>
  listUnexecutedCaptures(workspace).filter(({ state }) =>
    canExecuteDecision(state.decision, workspace.plan),
  );

import { listOverrideDecisions, type OverrideStatusEntry } from "../../overrides/status.ts";
import type { DecisionRecord } from "../../plan/decisions.ts";
import type { Workspace } from "../../transaction/workspace.ts";
import type { PassportItem } from "./passport.ts";

/** Returns the unapplied overrides, then the decisions of applied ones; each newest first. */
export function buildOverrideItems(
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
  statusesOldestFirst: OverrideStatusEntry[],
): PassportItem[] {
  const overrideStatuses = statusesOldestFirst.toReversed();
  const unappliedItems = overrideStatuses
    .filter(({ status }) => status !== "applied")
    .map(({ override: { id, text, captured, author }, status }) => ({
      id,
      text,
      captured,
      author,
      status,
    }));
  const buildDecisionItems = (decision: DecisionRecord): PassportItem[] => {
    const citedStatuses = overrideStatuses.filter(({ override }) =>
      decision.text.includes(override.id),
    );
    const decisionSummary = `${decision.id}: ${decision.getSummary()}`;
    if (citedStatuses.length === 0) return [{ text: decisionSummary, status: "applied" }];
    return citedStatuses
      .filter(({ status }) => status === "applied")
      .map(({ override: { id, text, captured, author }, status }) => ({
        id,
        text: decisionSummary.includes(text) ? decisionSummary : `${text} (${decisionSummary})`,
        captured,
        author,
        status,
      }));
  };
  return [
    ...unappliedItems,
    ...listOverrideDecisions(workspace).toReversed().flatMap(buildDecisionItems),
  ];
}

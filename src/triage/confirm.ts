import { createEntryChange } from "../ledger/ledger.ts";
import { readEntries, requireEntry } from "../ledger/read.ts";
import type { LedgerSnapshot } from "../ledger/snapshot.ts";
import { toCapture, type Capture } from "../model/capture.ts";
import { appendEvents, hasEvent } from "../model/entry.ts";
import type { EventData } from "../model/schema.ts";
import { createUsageError, GsdError } from "../system/errors.ts";
import type { Workspace } from "../transaction/workspace.ts";
import {
  createTriageDecision,
  HUMAN_DECIDER,
  type TriageChoice,
  type TriageDecision,
} from "./decision.ts";
import { getMergeStatus } from "./merge-status.ts";

export function findCapture(snapshot: LedgerSnapshot, idInput: string): Capture {
  const entry = requireEntry(snapshot, idInput);
  if (entry.type === "capture") return toCapture(entry);
  throw createUsageError(`${entry.id} is not a capture`, "see `git gsd list captures`");
}

/**
 * Stores the user's `choices`, keyed by capture id, in one transaction. Returns the changed
 * captures; repeating the current decision changes nothing.
 */
export function confirmChoices(
  workspace: Pick<Workspace, "ledger" | "plan" | "repo">,
  choices: Map<string, TriageChoice>,
): Capture[] {
  const changes = workspace.ledger.transact((snapshot, actor) =>
    readEntries(snapshot, [...choices.keys()]).flatMap((entry) => {
      const choice = choices.get(entry.id) as TriageChoice;
      const events = createConfirmationEvents(workspace, toCapture(entry), choice);
      const detail = `${choice.classification}: ${entry.text}`;
      return events.length > 0
        ? createEntryChange("triage", appendEvents(entry, actor, ...events), detail)
        : [];
    }),
  );
  return changes.flatMap(({ entries }) => entries.map(toCapture));
}

/**
 * Returns the events that confirm `choice`, or none if it is already the current decision. Throws
 * `already-resolved` if the capture is redacted or a different decision was executed.
 */
export function createConfirmationEvents(
  workspace: Pick<Workspace, "ledger" | "plan" | "repo">,
  capture: Capture,
  choice: TriageChoice,
): EventData[] {
  const { status, execution, classification, resolution } = capture.state;
  if (hasEvent(capture, "redacted"))
    throw createAlreadyResolvedError(capture, "was redacted", "capture it again");
  if (execution && (capture.state.isFinal || getMergeStatus(workspace, capture).kind !== "lost")) {
    const isSameChoice =
      classification === choice.classification &&
      (choice.target ?? execution.target) === execution.target;
    if (isSameChoice) return [];
    throw createAlreadyResolvedError(
      capture,
      `was already executed (${resolution})`,
      `undo it first with \`git gsd undo ${capture.id}\``,
    );
  }
  const decision = createTriageDecision(choice, workspace.plan, HUMAN_DECIDER);
  if (status === "pending") return [decision];
  return !execution && isCurrentDecision(decision, capture, workspace.ledger.clone)
    ? []
    : [{ type: "reopened" }, decision];
}

function isCurrentDecision(
  requestedDecision: TriageDecision,
  { state }: Capture,
  clone: string | undefined,
): boolean {
  const { decision, endedBy } = state;
  return (
    decision !== undefined &&
    endedBy === undefined &&
    decision.clone === clone &&
    decision.classification === requestedDecision.classification &&
    decision.target === requestedDecision.target &&
    decision.slice === requestedDecision.slice
  );
}

const createAlreadyResolvedError = ({ id }: Capture, reason: string, hint: string): GsdError =>
  new GsdError({ code: "already-resolved", message: `${id} ${reason}`, hint });

import { createEntryChange, type LedgerChange } from "../ledger/ledger.ts";
import type { LiveEntries } from "../ledger/read.ts";
import { toCapture, type Capture } from "../model/capture.ts";
import { appendEvents, isOwnedByClone, type Actor, type EventOf } from "../model/entry.ts";
import { getTriageThreshold } from "../model/workflow-settings.ts";
import type { Plan } from "../plan/plan.ts";
import type { Workspace } from "../transaction/workspace.ts";
import {
  createTriageDecision,
  findChoiceError,
  needsConfirmation,
  type TriageChoice,
} from "./decision.ts";
import { getSliceKey } from "./plan-context.ts";

export const BUILT_IN_CLASSIFIER = "built-in";

/** A classifier's result for a capture. An undefined `classification` means that it abstains. */
export interface Proposal extends Partial<TriageChoice> {
  id: string;
  rationale: string;
  /** If true, even a note or a defer requires the user's confirmation. */
  isTentative?: boolean;
}

export const listPendingCaptures = (liveEntries: LiveEntries): Capture[] =>
  liveEntries.captures.filter(({ state }) => state.status === "pending");

/**
 * Returns this clone's pending captures. Other clones' captures are triaged only manually, never by
 * a classifier.
 */
export const listOwnPendingCaptures = (
  workspace: Pick<Workspace, "ledger" | "liveEntries">,
): Capture[] =>
  listPendingCaptures(workspace.liveEntries).filter((capture) =>
    isOwnedByClone(capture, workspace.ledger.clone),
  );

/** Returns this clone's latest proposal for the capture that was made for the active slice. */
export const findCurrentProposal = (
  { plan, ledger }: Pick<Workspace, "ledger" | "plan">,
  { state }: Capture,
): EventOf<"proposed"> | undefined =>
  state.proposals.findLast(
    ({ slice, clone }) => slice === getSliceKey(plan) && clone === ledger.clone,
  );

/** Returns this clone's pending captures that have no proposal for the active slice. */
export const listUnclassifiedCaptures = (
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
): Capture[] =>
  listOwnPendingCaptures(workspace).filter((capture) => !findCurrentProposal(workspace, capture));

/** Returns this clone's pending captures that have no model's proposal for the active slice. */
export const listCapturesWithoutModelProposal = (
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
): Capture[] =>
  listOwnPendingCaptures(workspace).filter(
    (capture) =>
      (findCurrentProposal(workspace, capture)?.by ?? BUILT_IN_CLASSIFIER) === BUILT_IN_CLASSIFIER,
  );

/**
 * Returns true if this clone has at least `gsd.threshold` pending captures, which starts triage
 * automatically.
 */
export const isTriageThresholdReached = (
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "repo">,
): boolean => listOwnPendingCaptures(workspace).length >= getTriageThreshold(workspace.repo.config);

/**
 * Resolves each note and defer, and stores the other `proposals`. Returns the changed captures.
 * Skips captures that the user or a concurrent classifier has handled in the meantime.
 */
export function recordProposals(
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
  proposals: Proposal[],
  classifierName: string,
): Capture[] {
  const proposalsById = new Map(proposals.map((proposal) => [proposal.id, proposal]));
  const listCandidates =
    classifierName === BUILT_IN_CLASSIFIER ? listUnclassifiedCaptures : listOwnPendingCaptures;
  const changes = workspace.ledger.transact((_, actor) =>
    listCandidates(workspace).flatMap((capture) => {
      const proposal = proposalsById.get(capture.id);
      if (!proposal) return [];
      const adaptedProposal = adaptProposalToPlan(proposal, workspace.plan);
      return createProposalChange(capture, adaptedProposal, workspace.plan, classifierName, actor);
    }),
  );
  return changes.flatMap(({ entries }) => entries.map(toCapture));
}

/** Returns `proposal` if it applies to `plan`, and otherwise a tentative defer or an abstention. */
export function adaptProposalToPlan(proposal: Proposal, plan: Plan): Proposal {
  const { id, classification, rationale } = proposal;
  const target = classification === "defer" ? proposal.target : undefined;
  const error = classification && findChoiceError({ classification, target }, plan);
  if (!error) return { ...proposal, target };
  const adaptedRationale = `${rationale} (${error.message})`;
  const canDefer = classification === "defer" || plan.slice !== undefined;
  return canDefer
    ? { id, classification: "defer", rationale: adaptedRationale, isTentative: true }
    : { id, rationale: adaptedRationale };
}

function createProposalChange(
  capture: Capture,
  proposal: Proposal,
  plan: Plan,
  classifierName: string,
  actor: Actor,
): LedgerChange {
  const { classification, rationale, target, isTentative } = proposal;
  if (
    classification &&
    !needsConfirmation(classification) &&
    !isTentative &&
    !capture.state.wasReopened
  ) {
    const decision = createTriageDecision(
      { classification, rationale, target },
      plan,
      classifierName,
    );
    return createEntryChange(
      "triage",
      appendEvents(capture, actor, decision),
      `${classification}: ${capture.text}`,
    );
  }
  const event = {
    type: "proposed",
    classification,
    rationale,
    target,
    slice: getSliceKey(plan),
    by: classifierName,
  } as const;
  return createEntryChange(
    "propose",
    appendEvents(capture, actor, event),
    `${classification ?? "nothing"}: ${capture.text}`,
  );
}

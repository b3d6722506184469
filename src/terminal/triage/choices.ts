import type { TriageChoice } from "../../triage/decision.ts";
import { findCurrentProposal, type Proposal } from "../../triage/proposals.ts";
import type { TriageRun } from "./triage-run.ts";

export const getStoredProposals = (triage: TriageRun): Proposal[] =>
  triage.getPendingCaptures().flatMap((capture) => {
    const proposal = findCurrentProposal(triage.workspace, capture);
    return proposal ? { ...proposal, id: capture.id } : [];
  });

export const toChoiceMap = (proposals: Proposal[]): Map<string, TriageChoice> =>
  new Map(
    proposals.flatMap(({ id, classification, rationale, target }) =>
      classification ? [[id, { classification, rationale, target }]] : [],
    ),
  );

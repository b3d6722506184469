import { getCaptureState, getLatestProposal } from "../../model/capture.ts";
import { NO_POSITION } from "../../model/constants.ts";
import { isOwnedByClone, type Entry } from "../../model/entry.ts";
import { getOverrideState } from "../../model/override.ts";

/** Returns the `--json` form of `entry`. `foreign` is set unless `cloneId` owns it. */
export function serializeEntry(entry: Entry, cloneId: string | undefined): object {
  const { id, type, text, captured, author, branch, commit, position } = entry;
  const isForeign = !isOwnedByClone(entry, cloneId) || undefined;
  return {
    id,
    type,
    text,
    captured,
    author,
    branch,
    commit,
    position,
    foreign: isForeign,
    ...serializeTypeFields(entry),
  };
}

function serializeTypeFields(entry: Entry): object {
  switch (entry.type) {
    case "capture":
      return serializeCaptureFields(entry);
    case "override": {
      const { scope, outcome, branches } = getOverrideState(entry);
      const appliedAt = entry.position ?? NO_POSITION;
      return {
        scope,
        appliedAt,
        outcome,
        here: entry.here,
        branches: Object.fromEntries(branches),
      };
    }
    case "record":
      return entry.record ?? {};
  }
}

function serializeCaptureFields(entry: Entry): object {
  const state = getCaptureState(entry);
  const { status, classification, resolution, rationale, resolved, executed, execution } = state;
  const proposal = status === "pending" ? getLatestProposal(state) : undefined;
  return {
    status,
    proposal: proposal?.classification && {
      classification: proposal.classification,
      rationale: proposal.rationale,
      target: proposal.target,
      by: proposal.by,
    },
    classification,
    target: state.decision?.target,
    resolution,
    rationale,
    resolved,
    executed,
    landed: execution && { branch: execution.branch, commit: execution.commit },
  };
}

import { CLASSIFICATIONS, type LifecycleState } from "./constants.ts";
import {
  getImportedField,
  isImportedAsResolved,
  type Entry,
  type EntryEvent,
  type EventOf,
} from "./entry.ts";

const ENDING_EVENT_TYPES = ["closed", "dropped", "redacted"] as const;
type EndingEventType = (typeof ENDING_EVENT_TYPES)[number];

export interface CaptureState {
  status: "pending" | "resolved";
  /** Every proposal and abstention since the capture last became pending, oldest first. */
  proposals: EventOf<"proposed">[];
  /** One of `CLASSIFICATIONS`, or any value from an imported file. */
  classification?: string;
  resolution?: string;
  /** The event that ended it, if no decision did. */
  endedBy?: EndingEventType;
  rationale?: string;
  resolved?: string;
  executed?: string;
  /** The effective `confirmed` event. */
  decision?: EventOf<"confirmed">;
  /** The `executed` event, which names the branch and commit. */
  execution?: EventOf<"executed">;
  /** The roadmap progress at each review that left the capture deferred. */
  keptAtProgress: string[];
  /** True if the capture is closed and needs no further action. */
  isFinal: boolean;
  /** True if a user reverted its resolution, after which only a user may resolve it. */
  wasReopened: boolean;
}

export interface Capture extends Entry {
  state: CaptureState;
}

const INITIAL_STATE: CaptureState = {
  status: "pending",
  proposals: [],
  keptAtProgress: [],
  isFinal: false,
  wasReopened: false,
};

export const getCaptureState = (entry: Entry): CaptureState =>
  entry.history.reduce(applyEvent, INITIAL_STATE);

export const toCapture = (entry: Entry): Capture => ({ ...entry, state: getCaptureState(entry) });

export function getCaptureLifecycleState({ isFinal, execution }: CaptureState): LifecycleState {
  if (isFinal) return "closed";
  return execution ? "landed" : "open";
}

function applyEvent(state: CaptureState, event: EntryEvent): CaptureState {
  switch (event.type) {
    case "proposed":
      return { ...state, proposals: [...state.proposals, event] };
    case "confirmed":
      return hasPrecedence(event, state) ? applyConfirmation(state, event) : state;
    case "executed":
      return applyExecution(state, event);
    case "kept":
      return { ...state, keptAtProgress: [...state.keptAtProgress, event.progress] };
    case "settled":
      return state.status === "resolved" ? { ...state, isFinal: true } : state;
    case "closed": {
      const resolution = `closed by commit ${event.commit?.slice(0, 12)}`;
      return { ...applyClosure(state, event, resolution), executed: state.executed ?? event.at };
    }
    case "dropped":
      return { ...applyClosure(state, event, "dropped"), rationale: event.why };
    case "redacted":
      return applyClosure(state, event, "redacted");
    case "reopened":
      return { ...INITIAL_STATE, wasReopened: true };
    case "imported":
      return applyImport(state, event);
    default:
      return state;
  }
}

/**
 * Returns true if `event` replaces the current decision. Two decisions without a `reopened` event
 * between them come from different clones. An execution is final; otherwise the class with more
 * work wins, so that no work is skipped.
 */
function hasPrecedence(
  event: EventOf<"confirmed">,
  { decision, execution }: CaptureState,
): boolean {
  if (execution) return false;
  return (
    !decision ||
    CLASSIFICATIONS.indexOf(event.classification) >=
      CLASSIFICATIONS.indexOf(decision.classification)
  );
}

function applyConfirmation(state: CaptureState, event: EventOf<"confirmed">): CaptureState {
  const { classification, resolution, rationale, needsDraft, at } = event;
  const writesNothing = classification === "note" || (classification === "defer" && !needsDraft);
  return {
    ...state,
    status: "resolved",
    classification,
    resolution,
    rationale,
    endedBy: undefined,
    resolved: at,
    executed: writesNothing ? at : undefined,
    decision: event,
    isFinal: classification === "note",
  };
}

function applyExecution(state: CaptureState, event: EventOf<"executed">): CaptureState {
  const { classification, resolution, rationale, at } = event;
  return {
    ...state,
    status: "resolved",
    classification,
    resolution,
    rationale,
    endedBy: undefined,
    resolved: state.resolved ?? at,
    executed: at,
    execution: event,
    isFinal: classification === "quick-task",
  };
}

function applyClosure(
  state: CaptureState,
  { type, at }: EventOf<EndingEventType>,
  resolution: string,
): CaptureState {
  return {
    ...state,
    status: "resolved",
    resolution,
    endedBy: type,
    resolved: state.resolved ?? at,
    isFinal: true,
  };
}

/** A capture that is imported as resolved is final, and is never executed again. */
function applyImport(state: CaptureState, event: EventOf<"imported">): CaptureState {
  const getField = (name: string): string | undefined => getImportedField(event, name);
  if (!isImportedAsResolved(event, "Status") || state.status === "resolved") return state;
  return {
    ...state,
    status: "resolved",
    classification: getField("Classification"),
    resolution: getField("Resolution"),
    // `export` writes the type of the event as the first word of the field.
    endedBy: ENDING_EVENT_TYPES.find((type) => getField("Resolution")?.split(/\W/)[0] === type),
    rationale: getField("Rationale"),
    resolved: getField("Resolved"),
    executed: getField("Executed"),
    isFinal: true,
  };
}

/** Returns the newest proposal or abstention, for any slice. */
export const getLatestProposal = ({ proposals }: CaptureState): EventOf<"proposed"> | undefined =>
  proposals.at(-1);

import type { LifecycleState } from "./constants.ts";
import { isImportedAsResolved, type Entry, type EntryEvent, type EventOf } from "./entry.ts";

export interface BranchOutcome {
  outcome?: "applied" | "unapplied";
  attempts: number;
  commit?: string;
}

export interface OverrideState {
  scope: "active" | "resolved";
  /** Undefined if the override is active or was imported as resolved. */
  outcome?: "applied" | "unapplied" | "withdrawn";
  branches: ReadonlyMap<string, BranchOutcome>;
  /** The rewrites that other branches may replay, oldest first. */
  rewrites: EventOf<"applied">[];
  /** The failed attempts that count towards the retry limit. */
  failures: EventOf<"attempted">[];
  /** True if any rewrite for it has passed validation. */
  wasVerified: boolean;
  /** True if a user reverted its rewrite. */
  isUndone: boolean;
}

export interface Override extends Entry {
  state: OverrideState;
}

const INITIAL_STATE: OverrideState = {
  scope: "active",
  branches: new Map(),
  rewrites: [],
  failures: [],
  wasVerified: false,
  isUndone: false,
};

export const getOverrideState = (entry: Entry): OverrideState =>
  entry.history.reduce(applyEvent, INITIAL_STATE);

export const toOverride = (entry: Entry): Override => ({
  ...entry,
  state: getOverrideState(entry),
});

export function getOverrideLifecycleState({ scope, outcome }: OverrideState): LifecycleState {
  if (scope === "active" || outcome === "unapplied") return "open";
  return outcome === "applied" ? "landed" : "closed";
}

/** Returns the key of `branch` in `OverrideState.branches`, which is `HEAD` for a detached HEAD. */
export const getBranchKey = (branch: string | undefined): string => branch ?? "HEAD";

function applyEvent(state: OverrideState, event: EntryEvent): OverrideState {
  const nextState = computeNextState(state, event);
  // Only a `retried` event reactivates a withdrawn override, whatever other clones have added.
  const staysWithdrawn = state.outcome === "withdrawn" && event.type !== "retried";
  return staysWithdrawn ? { ...nextState, scope: "resolved", outcome: "withdrawn" } : nextState;
}

function computeNextState(state: OverrideState, event: EntryEvent): OverrideState {
  switch (event.type) {
    case "attempted":
      return {
        ...state,
        failures: [...state.failures, event],
        branches: updateBranchOutcome(state, event.branch, ({ attempts }) => ({
          attempts: attempts + 1,
        })),
      };
    case "tripped":
      return {
        ...state,
        scope: "resolved",
        outcome: state.outcome ?? "unapplied",
        branches: updateBranchOutcome(state, event.branch, () => ({ outcome: "unapplied" })),
      };
    case "applied":
      return {
        scope: "resolved",
        outcome: "applied",
        branches: updateBranchOutcome(state, event.branch, () => ({
          outcome: "applied",
          commit: event.commit,
        })),
        rewrites: [...state.rewrites, event],
        failures: [],
        wasVerified: true,
        isUndone: false,
      };
    case "undone":
      return {
        ...state,
        scope: "resolved",
        outcome: "unapplied",
        branches: updateBranchOutcome(state, event.branch, () => ({
          outcome: "unapplied",
          commit: undefined,
        })),
        isUndone: true,
      };
    case "retried":
      return applyRetry(state);
    case "withdrawn":
    case "dropped":
    case "redacted":
      return { ...state, scope: "resolved", outcome: "withdrawn" };
    case "imported": {
      const isResolved = isImportedAsResolved(event, "Scope");
      return isResolved && state.scope === "active" ? { ...state, scope: "resolved" } : state;
    }
    default:
      return state;
  }
}

function applyRetry(state: OverrideState): OverrideState {
  const appliedBranches = [...state.branches].filter(([, { outcome }]) => outcome === "applied");
  const rewrites = state.isUndone ? [] : state.rewrites;
  return {
    ...INITIAL_STATE,
    ...(rewrites.length > 0 && { scope: "resolved", outcome: "applied" }),
    branches: new Map(appliedBranches),
    rewrites,
    wasVerified: state.wasVerified,
  };
}

function updateBranchOutcome(
  { branches }: OverrideState,
  branch: string | undefined,
  computeUpdate: (branchOutcome: BranchOutcome) => Partial<BranchOutcome>,
): Map<string, BranchOutcome> {
  const branchOutcome = branches.get(getBranchKey(branch)) ?? { attempts: 0 };
  return new Map(branches).set(getBranchKey(branch), {
    ...branchOutcome,
    ...computeUpdate(branchOutcome),
  });
}

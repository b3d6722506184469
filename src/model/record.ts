import type { Entry } from "./entry.ts";

export const RECORD_KINDS = [
  "goal",
  "attempt",
  "failure",
  "blocker",
  "decision",
  "next_action",
  "artifact_ref",
] as const;
export const RECORD_BASES = [
  "user_message",
  "tool_result",
  "file_metadata",
  "agent_inference",
] as const;
export const CONFIDENCE_LEVELS = ["observed", "inferred", "uncertain"] as const;
export const RECORD_OUTCOMES = ["succeeded", "failed", "unknown"] as const;

export const UNKNOWN_AGENT = "unknown-agent";

export type RecordKind = (typeof RECORD_KINDS)[number];

/** The fields of a record other than its summary, which is `Entry.text`. */
export interface RecordFields {
  kind: RecordKind;
  basis: (typeof RECORD_BASES)[number];
  confidence: (typeof CONFIDENCE_LEVELS)[number];
  agent: string;
  outcome?: (typeof RECORD_OUTCOMES)[number];
  session?: string;
  fingerprint?: string;
  artifact?: string;
  nextAction?: string;
  /** The policy decisions that allowed the record. */
  policy?: string;
  /** A hash of the worktree that wrote it, if its HEAD was detached. */
  worktree?: string;
  /** Increases with each write to a ledger, even if the clock moves backwards. */
  order?: string;
}

/** Every field is optional because records from other clones are untrusted. */
export const getRecordFields = (entry: Entry): Partial<RecordFields> => entry.record ?? {};

export const isGoal = (entry: Entry): boolean => getRecordFields(entry).kind === "goal";

/**
 * Returns the scope that records belong to: `branch`, or `worktree` if HEAD is detached. A ref name
 * cannot contain a space, so the two forms never collide.
 */
export const formatRecordScope = (branch: string | undefined, worktree = ""): string =>
  branch ?? `worktree ${worktree}`;

export const getRecordScope = (entry: Entry): string =>
  formatRecordScope(entry.branch, getRecordFields(entry).worktree);

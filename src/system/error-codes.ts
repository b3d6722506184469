/** Identifies a kind of failure. Codes are stable: jobs store them, and `doctor` prints them. */
export type ErrorCode =
  | "agent-failed"
  | "agent-unavailable"
  | "already-closed"
  | "already-resolved"
  | "ambiguous-id"
  | "auto-running"
  | "bad-answer"
  | "bad-setting"
  | "branch-changed"
  | "bug"
  | "cancelled"
  | "cannot-land"
  | "cannot-resolve"
  | "cannot-undo"
  | "check-failed"
  | "damaged-clone-id"
  | "damaged-ledger"
  | "damaged-markers"
  | "damaged-state"
  | "detached-head"
  | "export-would-lose"
  | "git-failed"
  | "headless"
  | "hook-staged-withheld"
  | "id-taken"
  | "import-incomplete"
  | "interrupted"
  | "invalid-settings"
  | "ledger-too-large"
  | "ledger-unwritable"
  | "newer-ledger"
  | "no-agent"
  | "no-milestone-id"
  | "no-progress"
  | "no-remote"
  | "no-repository"
  | "no-slice-plan"
  | "no-unit"
  | "no-work-tree"
  | "not-a-ledger"
  | "not-confirmed"
  | "not-text"
  | "nothing-to-import"
  | "nothing-to-undo"
  | "override-buried"
  | "plan-changing"
  | "plan-conflict"
  | "plan-locked"
  | "plan-overlap"
  | "policy-denied"
  | "spool-unwritable"
  | "stuck"
  | "text-too-long"
  | "too-much-output"
  | "transfer-failed"
  | "uncommitted-changes"
  | "unhealthy"
  | "unit-gone"
  | "unit-out"
  | "unit-withdrawn"
  | "unknown-id"
  | "unreadable-file"
  | "unreadable-plan"
  | "unreadable-version"
  | "unusable-file"
  | "unwritable-plan"
  | "usage"
  | "wrong-state"
  | "wrong-type";

/** The data that callers branch on, for the codes that have any. No caller inspects a message. */
interface ErrorDataByCode {
  "bad-answer": {
    /** The captures that stay pending, if the answer classified the others. */
    failedIds?: string[];
  };
  "git-failed": {
    /** True if the hint is a remedy that git printed. */
    hasRemedy: boolean;
  };
  "ledger-unwritable": {
    /** `stale-lock` is a lock on all refs, which only the user may remove. */
    reason: "access-denied" | "stale-lock" | "other";
  };
}

export type ErrorData<Code extends ErrorCode> = Code extends keyof ErrorDataByCode
  ? ErrorDataByCode[Code]
  : undefined;

import type { Capture } from "../../model/capture.ts";
import type { Plan } from "../../plan/plan.ts";
import type { EntryOutcome } from "../../transaction/journal.ts";
import type { WorkspaceView } from "../../transaction/workspace.ts";
import type { UnitCheck } from "../checks/unit-diff.ts";
import type { Unit, UnitEntry, Violation } from "../model.ts";
import type { OptionalPath, UnitTarget } from "../target.ts";

/** Everything that depends on a unit's type, besides `prompts/<type>.md`. */
export interface UnitDefinition extends DispatchDefinition, PromptDefinition, ResultDefinition {}

/** How the units of one type are found, identified and scheduled. */
interface DispatchDefinition {
  /**
   * - `code` edits the repository's code. The other categories need only the plan.
   * - `plan-revision` changes planned work. Its unverified edits are never treated as progress.
   * - `plan-progress` advances the plan to its next phase.
   * - `triage` classifies captures, and edits no file.
   */
  category: "code" | "plan-revision" | "plan-progress" | "triage";
  /** The lowest value is dispatched first. Units of equal priority are in roadmap order. */
  priority: number;
  /** A `capture` is an instruction to the unit; a `deferred-capture` is work it may schedule. */
  entryKind: "override" | "capture" | "deferred-capture" | "none";
  /** What distinguishes two units of this type. */
  identifiedBy: "target" | "entries";
  /** If true, `auto` stops at the unit. */
  needsPerson: boolean;
  /** If true, the background worker may start the unit. */
  startsInBackground?: boolean;
  /** If true, `auto` runs the unit before it requests confirmation of pending proposals. */
  precedesConfirmation?: boolean;
  /** If true, `auto` does not triage directly after the unit. */
  postponesTriage?: boolean;
  /** If true, a claim on the unit is released when one of its entries is redacted. */
  requiresAllEntries?: boolean;
  /** If true, the unit closes its milestone, whose overrides are then never due again. */
  completesMilestone?: boolean;
  /** Returns the units that are due. */
  findUnits(input: DispatchInput): Unit[];
  /** Returns the label for messages and the subject of the plan commit. It has no user text. */
  formatLabel(unit: Unit): string;
}

/** What the agent is given for a unit of one type. */
interface PromptDefinition {
  /** Returns the unit's scope, relative to `.gsd`. The files need not exist. */
  getWritablePaths(target: UnitTarget): OptionalPath[];
  /** Returns the documents that the prompt quotes, if they exist. */
  getPromptDocuments(target: UnitTarget): OptionalPath[];
  /** If true, the prompt lists the completed work, the latest decisions and related documents. */
  includesPlanContext: boolean;
  /** Returns the placeholder values that are specific to `prompts/<type>.md`. */
  getPromptValues?(target: UnitTarget): Record<string, string>;
}

/** How the result of a unit of one type is validated and recorded. */
interface ResultDefinition {
  /** The violation for an edit outside the scope. If undefined, such edits are allowed. */
  outOfScopeReason: string | undefined;
  /** At one path and line, violations are reported in this order. */
  checks: UnitCheck[];
  /** Returns the violations that depend on the ledger. `target` is in the plan before the edits. */
  checkLedger?(workspace: WorkspaceView, target: UnitTarget): Violation[];
  /** Returns the ledger events for the unit's entries. `target` is in the plan after the edits. */
  createOutcomes(workspace: WorkspaceView, target: UnitTarget): EntryOutcome[];
  /** Returns the subject of the commit of a `code` unit's code. The default is its label. */
  formatCodeCommitSubject?(target: UnitTarget): string;
  /** The number of failed attempts after which the unit's overrides are stuck. */
  retryLimit?: number;
}

/** The state that determines the next unit in one worktree. */
export interface DispatchInput {
  plan: Plan;
  /** The unapplied overrides that are in scope for this plan. */
  overrides: UnitEntry[];
  /** The captures to triage; none in step mode, or below the threshold. */
  untriagedCaptures: UnitEntry[];
  /** This clone's live captures. */
  captures: Capture[];
  /** The confirmed quick tasks that are not stale. */
  quickTasks: UnitEntry[];
  /** The unit claimed in this worktree. */
  claimedUnit?: Unit;
  /** The units claimed in other worktrees. */
  otherWorktreeUnits: Unit[];
}

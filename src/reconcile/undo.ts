import { isCurrentBranch } from "../git/branch-renames.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readLedgerLog } from "../ledger/log.ts";
import { readEntries } from "../ledger/read.ts";
import { parseSubject, type LedgerVerb } from "../ledger/subject.ts";
import { toCapture, type Capture } from "../model/capture.ts";
import { hasEvent, type Entry } from "../model/entry.ts";
import { getEntryTypeFromId } from "../model/ids.ts";
import { toOverride, type Override } from "../model/override.ts";
import { findBranchOutcome } from "../overrides/status.ts";
import { invertEdits, type PlanEdit } from "../plan/files.ts";
import { containsId, listOverrideIdsOnlyIn } from "../plan/ids.ts";
import { getRootDocumentPath } from "../plan/layout.ts";
import { replayPlanEdits } from "../plan/merge/replay.ts";
import { GsdError } from "../system/errors.ts";
import type { PlanChange } from "../transaction/journal.ts";
import { readPatch, type PlanChangeLocation } from "../transaction/patches.ts";
import type { Workspace } from "../transaction/workspace.ts";
import { findInjectedTask, getMergeStatus } from "../triage/merge-status.ts";

/** The verbs of the ledger commits that resolve an entry or rewrite a plan for it. */
const RESOLVING_VERBS: ReadonlySet<string> = new Set<LedgerVerb>([
  ...(["triage", "inject", "replan", "defer", "quick-task", "quick"] as const),
  ...(["apply", "drop", "close"] as const),
]);
const MAX_SCANNED_COMMIT_COUNT = 200;

/**
 * Returns the entry that this clone resolved last and that can still be undone on this branch.
 * Throws `nothing-to-undo` if there is none.
 */
export function findLastResolvedEntry(ledger: Ledger): Entry {
  const ids = readLedgerLog(ledger.snapshot, [], { limit: MAX_SCANNED_COMMIT_COUNT })
    .flatMap(({ subject }) => parseSubject(subject) ?? [])
    .filter(
      ({ verb, entryId }) => RESOLVING_VERBS.has(verb) && getEntryTypeFromId(entryId) !== "record",
    )
    .map(({ entryId }) => entryId);
  const canUndo = (entry: Entry): boolean =>
    entry.history.at(-1)?.clone === ledger.clone &&
    !hasEvent(entry, "redacted") &&
    (entry.type === "capture"
      ? toCapture(entry).state.status === "resolved"
      : findBranchOutcome(toOverride(entry).state, ledger.repo)?.outcome === "applied");
  const entry = readEntries(ledger.snapshot, [...new Set(ids)]).find(canUndo);
  if (entry) return entry;
  throw new GsdError({
    code: "nothing-to-undo",
    message: "there is no recent resolution to undo",
    hint: "name one: git gsd undo <id>",
  });
}

/**
 * Creates the change that reverts the effect of `entry` in this worktree. It has no edits if the
 * entry did not change the plan.
 */
export function createUndoChange(
  workspace: Pick<Workspace, "liveEntries" | "plan" | "repo">,
  entry: Entry,
): PlanChange {
  if (hasEvent(entry, "redacted"))
    throw createCannotUndoError(entry, "it was redacted", "capture it again");
  if (entry.type === "capture") return createResolutionUndo(workspace, toCapture(entry));
  if (entry.type === "override") return createRewriteUndo(workspace, toOverride(entry));
  throw createCannotUndoError(
    entry,
    "a record has no resolution",
    `retire it with \`git gsd drop ${entry.id}\``,
  );
}

function createResolutionUndo(
  workspace: Pick<Workspace, "plan" | "repo">,
  capture: Capture,
): PlanChange {
  const { id, state } = capture;
  if (state.status === "pending")
    throw createCannotUndoError(
      capture,
      "it is still pending",
      `close it with \`git gsd drop ${id}\``,
    );
  return {
    subject: `undo ${state.classification ?? "the resolution"} of ${id}`,
    edits:
      state.execution && state.classification !== "quick-task"
        ? getResolutionUndoEdits(workspace, capture, state.execution)
        : [],
    outcomes: [{ id, verb: "undo", event: { type: "reopened" } }],
  };
}

function getResolutionUndoEdits(
  workspace: Pick<Workspace, "plan" | "repo">,
  capture: Capture,
  location: PlanChangeLocation,
): PlanEdit[] {
  const mergeStatus = getMergeStatus(workspace, capture);
  if (mergeStatus.kind === "lost") return [];
  if (mergeStatus.kind === "unmerged")
    throw createCannotUndoError(
      capture,
      `its change is on ${mergeStatus.location}, not here`,
      "undo it there",
    );
  const task = findInjectedTask(workspace.plan, capture);
  if (task?.done)
    throw createCannotUndoError(
      capture,
      `its task ${task.id} is complete`,
      "capture the change that you want now",
    );
  return computeReverseEdits(workspace, capture, location);
}

function createRewriteUndo(
  workspace: Pick<Workspace, "liveEntries" | "plan" | "repo">,
  override: Override,
): PlanChange {
  const { plan, repo, liveEntries } = workspace;
  const rewrites = override.history.filter((event) => event.type === "applied");
  const rewrite =
    rewrites.findLast(({ branch }) => isCurrentBranch(repo, branch)) ?? rewrites.at(-1);
  if (
    !rewrite ||
    !containsId(plan.files.read(getRootDocumentPath(plan.files, "DECISIONS")), override.id)
  ) {
    throw createCannotUndoError(
      override,
      "this plan has no rewrite for it",
      `\`git gsd steer --withdraw ${override.id}\` withdraws it`,
    );
  }
  const edits = computeReverseEdits(workspace, override, rewrite);
  // One rewrite can apply several overrides, and is reverted as a whole.
  const uncitedIds = edits.flatMap(({ before, after }) => listOverrideIdsOnlyIn(before, after));
  const ids = [
    ...new Set([
      override.id,
      ...uncitedIds.filter((id) => liveEntries.overrides.some((candidate) => candidate.id === id)),
    ]),
  ];
  return {
    subject: `undo rewrite-docs for ${ids.join(", ")}`,
    edits,
    outcomes: ids.map((id) => ({ id, verb: "undo", event: { type: "undone" } })),
  };
}

function computeReverseEdits(
  { repo, plan }: Pick<Workspace, "plan" | "repo">,
  entry: Entry,
  location: PlanChangeLocation,
): PlanEdit[] {
  const manualRevertHint = `revert it manually; \`git gsd show ${entry.id}\` prints its history`;
  const edits = readPatch(repo, location);
  if (!edits)
    throw createCannotUndoError(
      entry,
      "its edits were never committed, or their commit is not in this clone",
      manualRevertHint,
    );
  const replayResult = replayPlanEdits(plan.files, invertEdits(edits));
  if ("edits" in replayResult) return replayResult.edits;
  throw createCannotUndoError(
    entry,
    "later edits conflict with it",
    manualRevertHint,
    replayResult.conflicts.map((line) => `.gsd/${line}`),
  );
}

const createCannotUndoError = (
  { id }: Entry,
  reason: string,
  hint: string,
  details?: string[],
): GsdError =>
  new GsdError({ code: "cannot-undo", message: `cannot undo ${id}: ${reason}`, hint, details });

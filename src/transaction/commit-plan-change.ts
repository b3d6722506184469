import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { advanceBranch, unstagePaths, writePathsCommit } from "../git/commit-without-hooks.ts";
import { isAncestor } from "../git/refs.ts";
import { createProcessContext, openRepo, requireWorkTreeRoot, type Repo } from "../git/repo.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { generateRandomHex } from "../model/ids.ts";
import type { PlanEdit } from "../plan/files.ts";
import { isGsdError } from "../system/errors.ts";
import { removeTemporaryFiles } from "../system/replace-file.ts";
import { applyEditsToBaselines, removeBaseline } from "./baseline.ts";
import {
  findPlanSecrets,
  selectCommittableEdits,
  type UncommittedFile,
} from "./committable-edits.ts";
import {
  formatPlanCommitMessage,
  readJournal,
  removeJournal,
  writeJournal,
  type PlanChange,
  type TransactionJournal,
} from "./journal.ts";
import { readPatch, removePatch, savePatch } from "./patches.ts";
import { filterWrittenEdits, revertPlanEdits, writePlanEdits } from "./plan-writer.ts";
import { assertCanChangePlan } from "./preconditions.ts";
import { createOutcomeTransaction } from "./record-outcomes.ts";
import type { Workspace } from "./workspace.ts";

/** The result of a plan transaction. */
export interface PlanChangeResult {
  subject: string;
  /** The type of the unit whose result it is. */
  unitType?: string;
  /** The commit that contains the change. */
  commit?: string;
  isNewCommit?: true;
  /** The files in the new commit, relative to the worktree root. */
  paths?: string[];
  uncommitted: UncommittedFile[];
  /** A note for the user about how the change was produced. */
  remark?: string;
}

const MAX_COMMIT_ATTEMPT_COUNT = 5;

/**
 * Writes `edits` to the plan, commits the committable files and records the outcomes in the ledger.
 * Call it inside `withPlanLock`.
 */
export async function commitPlanChange(
  workspace: Workspace,
  { edits, ...change }: PlanChange,
): Promise<PlanChangeResult> {
  const { repo, planDir = "" } = workspace;
  const { gitDir, branch } = repo;
  assertCanChangePlan(repo);
  const journal = {
    ...change,
    secrets: await findPlanSecrets(edits),
    patch: generateRandomHex(16),
    at: new Date().toISOString(),
    root: requireWorkTreeRoot(repo),
    gitDir,
    planDir,
    branch,
  };
  writeJournal(repo, journal);
  let result: PlanChangeResult;
  try {
    savePatch(repo, journal.patch, edits);
    if (!change.dirtyBefore) writePlanEdits(planDir, edits);
    result = await commitEdits(repo, journal, edits);
  } catch (error) {
    if (!isCommitOnBranch(repo, journal)) rollbackTransaction(repo, journal, edits);
    throw error;
  } finally {
    workspace.invalidatePlan();
  }
  await completeTransaction(workspace.ledger, journal, edits, result.commit);
  return result;
}

/**
 * Recovers a plan transaction whose process died. Completes it if its commit is on the branch or
 * nothing remains to commit. Otherwise rolls it back, and a later command repeats the change if it
 * is still pending.
 */
export async function recoverPlanTransaction(workspace: Workspace): Promise<void> {
  const journal = readJournal(workspace.repo);
  if (!journal) return;
  const { made, root, planDir, patch } = journal;
  const edits = readPatch(workspace.repo, { patch, commit: made?.commit });
  if (isCommitOnBranch(workspace.repo, journal))
    return completeTransaction(workspace.ledger, journal, edits ?? [], made?.commit);
  if (!edits || !existsSync(root)) return removeJournal(workspace.repo);
  for (const { path } of edits) removeTemporaryFiles(join(planDir, path));
  const repo = openRepo(createProcessContext(workspace.repo, root));
  // Nothing remains to commit if no file was committable, or the user has committed the edits.
  const isComplete =
    filterWrittenEdits(planDir, edits).length === edits.length &&
    selectCommittableEdits(repo, edits, journal).paths.length === 0;
  if (isComplete) await completeTransaction(workspace.ledger, journal, edits, undefined);
  else rollbackTransaction(repo, journal, edits);
  workspace.invalidatePlan();
}

const isCommitOnBranch = (repo: Repo, { made, branch }: TransactionJournal): boolean =>
  made !== undefined && isAncestor(repo, made.commit, `refs/heads/${branch}`);

async function commitEdits(
  repo: Repo,
  journal: TransactionJournal,
  edits: PlanEdit[],
): Promise<PlanChangeResult> {
  const { subject, unitType } = journal;
  const message = formatPlanCommitMessage(journal);
  for (let attemptCount = 1; ; attemptCount++) {
    const { parent, paths, uncommitted } = selectCommittableEdits(repo, edits, journal);
    const result = { subject, unitType, uncommitted };
    if (paths.length === 0) {
      // A unit may have committed its own work.
      return { ...result, commit: uncommitted.length < edits.length ? parent : undefined };
    }
    const commit = await writePathsCommit(repo, { parent, paths, message });
    const previousCommit = journal.made;
    journal.made = { commit, paths };
    writeJournal(repo, journal);
    try {
      advanceBranch(repo, { parent, commit, paths, subject });
      return { ...result, commit, isNewCommit: true, paths };
    } catch (error) {
      // After a branch switch this attempt staged nothing, so the rollback must not unstage it.
      if (isGsdError(error, "branch-changed")) journal.made = previousCommit;
      // Another git process holds the index lock, or has moved the branch.
      if (attemptCount === MAX_COMMIT_ATTEMPT_COUNT || !isGsdError(error, "git-failed"))
        throw error;
      await sleep(100 * attemptCount);
    }
  }
}

function rollbackTransaction(
  repo: Repo,
  { made, dirtyBefore, planDir, patch }: TransactionJournal,
  edits: PlanEdit[],
): void {
  if (made) unstagePaths(repo, made.paths);
  if (!dirtyBefore) revertPlanEdits(planDir, edits);
  removeJournal(repo);
  removePatch(repo, patch);
}

async function completeTransaction(
  ledger: Ledger,
  journal: TransactionJournal,
  edits: PlanEdit[],
  commit: string | undefined,
): Promise<void> {
  const { repo } = ledger;
  const { patch, planDir, outcomes } = journal;
  ledger.transact(createOutcomeTransaction(journal, commit));
  if (journal.dirtyBefore) removeBaseline(journal.gitDir);
  await applyEditsToBaselines(repo, planDir, edits);
  removeJournal(repo);
  if (outcomes.length === 0) removePatch(repo, patch);
}

import type { Repo } from "../git/repo.ts";
import { listWorktreeGitDirs } from "../git/worktrees.ts";
import { sessionStore } from "../hooks/agent-session.ts";
import { reportedLinesStore } from "../hooks/background-jobs.ts";
import { configFilesStore, idleStampStore } from "../hooks/idle-stamp.ts";
import { autoLeaseStore } from "../jobs/auto-lease.ts";
import { checkpointStore } from "../jobs/code-unit-checkpoint.ts";
import {
  jobDiffStore,
  jobFailureStore,
  jobLeaseStore,
  jobLogStore,
  jobResultStore,
} from "../jobs/job-files.ts";
import { triagedIdsStore } from "../jobs/triaged-captures.ts";
import { rotatedTipsStore, tipsStore } from "../ledger/acknowledged-tips.ts";
import { cloneIdStore } from "../ledger/clone-id.ts";
import { syncedRemotesStore } from "../ledger/sync/synced-remotes.ts";
import { stopReasonStore } from "../overrides/stop-request.ts";
import { trailerScanStore } from "../reconcile/closed-captures.ts";
import { closingCommitStore, completeIndexStore } from "../reconcile/closing-commits.ts";
import {
  defineStateFile,
  type ListOptions,
  type StateFile,
  type StateStore,
} from "../system/local-state.ts";
import { OPAQUE_FORMAT } from "../system/state-encoding.ts";
import { baselineStore } from "../transaction/baseline.ts";
import { journalStore, planLockStore } from "../transaction/journal.ts";
import { patchStore } from "../transaction/patches.ts";
import { claimStore } from "../units/claims.ts";
import { agentHookScriptStore } from "./agent-hook-script.ts";
import { originalStore } from "./managed-files/originals.ts";

/** The directory into which `doctor --fix` moves damaged state files. */
export const damagedFilesStore = defineStateFile({
  name: "gsd/damaged",
  scope: "worktree",
  retention: "persistent",
  containsEntryText: true,
  format: OPAQUE_FORMAT,
  consequence: "the damaged files can no longer be inspected",
});

/** Every `defineStateFile` declaration, for `doctor`, `redact`, `uninstall` and cache pruning. */
export const STATE_STORES: StateStore[] = [
  agentHookScriptStore,
  autoLeaseStore,
  baselineStore,
  checkpointStore,
  claimStore,
  cloneIdStore,
  closingCommitStore,
  completeIndexStore,
  configFilesStore,
  damagedFilesStore,
  idleStampStore,
  jobDiffStore,
  jobFailureStore,
  jobLeaseStore,
  jobLogStore,
  jobResultStore,
  journalStore,
  originalStore,
  patchStore,
  planLockStore,
  reportedLinesStore,
  rotatedTipsStore,
  sessionStore,
  stopReasonStore,
  syncedRemotesStore,
  tipsStore,
  trailerScanStore,
  triagedIdsStore,
];

/** Returns the existing files of `store` in all worktrees. */
export const listStoreFiles = (
  repo: Repo,
  store: StateStore,
  options?: ListOptions,
): StateFile<unknown>[] =>
  store.scope === "repository"
    ? store.listFiles(repo, options)
    : listWorktreeGitDirs(repo).flatMap((gitDir) => store.listFiles({ gitDir }, options));

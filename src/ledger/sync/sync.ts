import { diffTrees } from "../../git/diff-tree.ts";
import { isAncestor, listRefs } from "../../git/refs.ts";
import { RemoteClient, type TransferProgressListener } from "../../git/remote-client.ts";
import type { Repo } from "../../git/repo.ts";
import { hasEvent } from "../../model/entry.ts";
import { formatCount } from "../../system/text.ts";
import { createLedgerWriteError, sleepWithBackoff } from "../contention.ts";
import { LEDGER_REF, parseIdFromPath } from "../layout.ts";
import type { Ledger } from "../ledger.ts";
import type { MergedEntry } from "../merge/assign-ids.ts";
import { computeLedgerMerge, hasForgedWrites, type LedgerMerge } from "../merge/compute-merge.ts";
import { createLedgerMergeCommit, mergeIntoLedger } from "../merge/merge-commit.ts";
import { compareAndSwapRef, SENT_REFS, updateLedgerRef } from "../refs.ts";
import { restoreLostTips } from "../restore.ts";
import { assertLedgerRefNotBroken, readLedgerSnapshot, type LedgerSnapshot } from "../snapshot.ts";
import { eraseStopReasons, stripStopReasons } from "../stop-reasons.ts";
import { listOutgoingChanges, type OutgoingChanges } from "./outgoing.ts";
import { rotateCloneId } from "./rotate-clone-id.ts";
import { createTransferError, fetchLedger, type FetchedSnapshot } from "./transfer.ts";

export interface SyncOptions {
  remote: string;
  dryRun?: boolean;
  /** Fetch and merge without pushing. */
  noPush?: boolean;
  onProgress?: TransferProgressListener;
  /** Called before this clone's first push to the remote. */
  onFirstPush(): void;
  onCloneIdChange(): void;
}

export interface SyncReport extends Pick<LedgerMerge, "received" | "renamed" | "rejected"> {
  /** The ids of the entries that the push adds or changes. */
  sent: string[];
  /** Reads the full content of the push. Only a dry run needs it. */
  readOutgoing(): OutgoingChanges;
  /** The local entries that another clone has redacted. */
  remoteRedactions: Required<MergedEntry>[];
  /** False if neither ledger changes. */
  hasChanges: boolean;
}

/** One sync attempt, computed from one snapshot of each ledger. */
interface SyncRound {
  localSnapshot: LedgerSnapshot;
  remoteSnapshot?: FetchedSnapshot;
  /** Undefined if the remote has no new commits. */
  merge?: LedgerMerge;
  /** The commit that both ledger refs will point to. */
  unionCommit?: string;
}

const MAX_ATTEMPT_COUNT = 20;
/** A remote lock that persists for this many attempts is stale, not held by a concurrent push. */
const MAX_LOCKED_ATTEMPT_COUNT = 4;

/** Fetches, merges and pushes the ledger. The merge reaches the local ref only after the push. */
export async function syncLedger(ledger: Ledger, options: SyncOptions): Promise<SyncReport> {
  const { repo } = ledger;
  assertLedgerRefNotBroken(ledger.snapshot);
  const remote = new RemoteClient(repo, options.remote, options.onProgress);
  let remoteSnapshot = await fetchLedger(repo, remote);
  for (let attempt = 0; ; attempt++) {
    const round = computeSyncRound(ledger, remoteSnapshot, options);
    const { localSnapshot, unionCommit } = round;
    const report = createSyncReport(round, options);
    if (!unionCommit || unionCommit === remoteSnapshot?.commit || options.noPush)
      return completeSync(round, report, options);

    const sentRef = `${SENT_REFS}/${remote.name}`;
    const previousSentCommit = listRefs(repo, sentRef).get(sentRef);
    if (!previousSentCommit && attempt === 0) options.onFirstPush();
    if (options.dryRun) return report;
    if (!updateSentRef(localSnapshot, sentRef, previousSentCommit)) {
      if (attempt < MAX_ATTEMPT_COUNT) continue;
      throw createLedgerWriteError(`concurrent writes prevented the update of ${sentRef}`);
    }
    const failure = await remote.push(unionCommit, LEDGER_REF);
    if (!failure) return completeSync(round, report, options);

    // Only a new fetch distinguishes a lost race from a rejected push or a lost response.
    sleepWithBackoff(attempt, 100);
    const pushError = createTransferError(remote, failure);
    const refetchedSnapshot = await fetchLedger(repo, remote).catch(() =>
      Promise.reject(pushError),
    );
    if (refetchedSnapshot && isAncestor(repo, unionCommit, refetchedSnapshot.commit))
      return completeSync(round, report, options);
    if (localSnapshot.commit)
      compareAndSwapRef(repo, sentRef, {
        from: localSnapshot.commit,
        to: previousSentCommit,
        reason: "sync",
      });
    const shouldRetryLock =
      failure.reason === "ref-contention" && attempt < MAX_LOCKED_ATTEMPT_COUNT;
    if (
      (refetchedSnapshot?.commit === remoteSnapshot?.commit && !shouldRetryLock) ||
      attempt >= MAX_ATTEMPT_COUNT
    )
      throw pushError;
    remoteSnapshot = refetchedSnapshot;
  }
}

function computeSyncRound(
  ledger: Ledger,
  remoteSnapshot: FetchedSnapshot | undefined,
  options: SyncOptions,
): SyncRound {
  const { repo, clone } = ledger;
  if (!options.dryRun) eraseStopReasons(ledger);
  const localSnapshot = options.dryRun
    ? stripStopReasons(ledger.refresh(), clone)
    : ledger.snapshot;
  const hasIncomingCommits =
    remoteSnapshot &&
    !(localSnapshot.commit && isAncestor(repo, remoteSnapshot.commit, localSnapshot.commit));
  if (!hasIncomingCommits)
    return { localSnapshot, remoteSnapshot, unionCommit: localSnapshot.commit };
  const merge = computeLedgerMerge(localSnapshot, remoteSnapshot.commit);
  if (clone && !options.dryRun && hasForgedWrites(clone, localSnapshot, merge)) {
    // Lost local writes are indistinguishable from forged ones, so try restoring them first.
    if (restoreLostTips(repo) === 0) {
      rotateCloneId(ledger, clone);
      options.onCloneIdChange();
    }
    return computeSyncRound(ledger, remoteSnapshot, options);
  }
  return {
    localSnapshot,
    remoteSnapshot,
    merge,
    unionCommit: createLedgerMergeCommit(
      localSnapshot,
      remoteSnapshot,
      merge,
      formatMergeMessage(merge),
    ),
  };
}

const formatMergeMessage = ({ received }: LedgerMerge): string =>
  `sync: receive ${formatCount(received.length, "entry", "entries")}`;

/**
 * Points the sent `ref` at `commit`. Returns false if `ref` moved or the ledger was rewritten.
 *
 * `redact` erases only unsent commits. It rewrites the ledger and then reads `ref`, while a sync
 * writes `ref` and then reads the ledger, so at least one of them detects the other.
 */
function updateSentRef(
  { repo, commit }: LedgerSnapshot,
  ref: string,
  previousSentCommit: string | undefined,
): boolean {
  if (!commit) return true;
  if (!compareAndSwapRef(repo, ref, { from: previousSentCommit, to: commit, reason: "sync" }))
    return false;
  if (isAncestor(repo, commit, LEDGER_REF)) return true;
  compareAndSwapRef(repo, ref, { from: commit, to: previousSentCommit, reason: "sync" });
  return false;
}

function completeSync(
  { localSnapshot, merge, unionCommit }: SyncRound,
  report: SyncReport,
  options: SyncOptions,
): SyncReport {
  if (!merge || !unionCommit || options.dryRun) return report;
  const reason = formatMergeMessage(merge);
  if (
    !updateLedgerRef(localSnapshot.repo, { from: localSnapshot.commit, to: unionCommit, reason })
  ) {
    mergeIntoLedger(readLedgerSnapshot(localSnapshot.repo), unionCommit, reason);
  }
  return report;
}

function createSyncReport(
  { localSnapshot, remoteSnapshot, merge, unionCommit }: SyncRound,
  { noPush }: SyncOptions,
): SyncReport {
  const { received = [], renamed = [], rejected = [] } = merge ?? {};
  const isSending = unionCommit !== undefined && unionCommit !== remoteSnapshot?.commit && !noPush;
  const sentIds = isSending
    ? listChangedIds(localSnapshot.repo, remoteSnapshot?.commit, unionCommit)
    : [];
  const readOutgoing = (): OutgoingChanges =>
    listOutgoingChanges(
      { repo: localSnapshot.repo, commit: isSending ? unionCommit : undefined },
      remoteSnapshot?.commit,
      sentIds,
    );
  const remoteRedactions = received.flatMap(({ entry, local }) =>
    local && hasEvent(entry, "redacted") && !hasEvent(local, "redacted") ? { entry, local } : [],
  );
  return {
    received,
    renamed,
    rejected,
    sent: sentIds,
    readOutgoing,
    remoteRedactions,
    hasChanges: isSending || merge !== undefined,
  };
}

const listChangedIds = (repo: Repo, base: string | undefined, commit: string): string[] =>
  diffTrees(repo, base, commit).flatMap(
    ({ path, after }) => (after && parseIdFromPath(path)) ?? [],
  );

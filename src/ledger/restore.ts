import { findUnmergedHeads } from "../git/reachability.ts";
import { readReflogEntries } from "../git/reflog.ts";
import { listRefs } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { isErased } from "../model/tombstone.ts";
import { isGsdError } from "../system/errors.ts";
import { readAcknowledgedTips } from "./acknowledged-tips.ts";
import { eraseFromHistory } from "./erase-history.ts";
import { ENTRY_TREES, LEDGER_REF } from "./layout.ts";
import { computeLedgerMerge } from "./merge/compute-merge.ts";
import { mergeIntoLedger } from "./merge/merge-commit.ts";
import { readEntryTrees } from "./read.ts";
import { SENT_REFS } from "./refs.ts";
import { readLedgerSnapshot, type LedgerSnapshot } from "./snapshot.ts";

/**
 * Returns every commit that the ledger ref is known to have pointed to, approximately oldest first.
 */
export function listKnownTips(repo: Repo): string[] {
  const reflogTips = readReflogEntries(repo, [LEDGER_REF]).map(({ commit }) => commit);
  const sentTips = listRefs(repo, SENT_REFS).values();
  return [...sentTips, ...reflogTips.reverse(), ...readAcknowledgedTips(repo)];
}

/**
 * Returns undefined if `commit` is missing or is not a ledger. A reflog also lists commits that the
 * ref was set to by mistake.
 */
export function tryReadSnapshot(repo: Repo, commit: string): LedgerSnapshot | undefined {
  try {
    const snapshot = readLedgerSnapshot(repo, [], commit);
    return snapshot.commit ? snapshot : undefined;
  } catch (error) {
    if (isGsdError(error)) return undefined;
    throw error;
  }
}

/**
 * Returns the former tips whose content `snapshot` lacks because the ledger was deleted or rewound.
 */
export function findLostTips(snapshot: LedgerSnapshot): string[] {
  const { repo, commit } = snapshot;
  const knownCommits = listKnownTips(repo);
  // A manual commit on top of the newest tip can also delete entries.
  const candidates = new Set([
    ...findUnmergedHeads(repo, commit, knownCommits),
    ...knownCommits.slice(-1),
  ]);
  return [...candidates].filter(
    (candidate) =>
      candidate !== commit &&
      tryReadSnapshot(repo, candidate) &&
      computeLedgerMerge(snapshot, candidate).files.size > 0,
  );
}

/**
 * Merges the lost tips into the ledger, preserving newer entries and redactions. Returns the number
 * of tips merged.
 */
export function restoreLostTips(repo: Repo): number {
  const lostTips = findLostTips(readLedgerSnapshot(repo));
  for (const commit of lostTips)
    mergeIntoLedger(readLedgerSnapshot(repo), commit, "doctor: restore lost entries");
  if (lostTips.length > 0) {
    // A merged history can predate the erasure of an entry.
    const { entries } = readEntryTrees(readLedgerSnapshot(repo), ENTRY_TREES);
    for (const entry of entries.filter(isErased)) eraseFromHistory(repo, entry);
  }
  return lostTips.length;
}

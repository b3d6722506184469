import {
  createEntryChange,
  createLedgerCommit,
  type Ledger,
  type LedgerChange,
} from "../ledger/ledger.ts";
import { LIVE_ENTRY_TREES, prefetchEntryTrees } from "../ledger/read.ts";
import { advanceSnapshot } from "../ledger/snapshot.ts";
import { appendEvents, type Actor } from "../model/entry.ts";
import { findClosingCorrections, pruneClosingCommits } from "./closed-captures.ts";
import { ensureClosingIndex } from "./closing-commits.ts";
import type { LedgerCorrection } from "./correction.ts";
import { findRevertCorrections } from "./reverted-rewrites.ts";

/*
 * A rebase, a revert or a branch deletion runs no git-gsd hook, but can invalidate a commit that
 * the ledger references. Commands that write store the corrections; the others preview them.
 */

const findCorrections = (ledger: Ledger): LedgerCorrection[] =>
  ledger.clone && ledger.snapshot.commit
    ? [...findClosingCorrections(ledger), ...findRevertCorrections(ledger)]
    : [];

const createChange = ({ entry, verb, event }: LedgerCorrection, actor: Actor): LedgerChange =>
  createEntryChange(verb, appendEvents(entry, actor, event));

/** Stores the corrections, and returns the messages that announce them. */
export function reconcileLedger(ledger: Ledger): string[] {
  if (!ledger.clone || !ledger.snapshot.commit) return [];
  ensureClosingIndex(ledger);
  const initialSnapshot = ledger.snapshot;
  let corrections = findCorrections(ledger);
  if (corrections.length > 0) {
    ledger.transact((snapshot, actor) => {
      if (snapshot !== initialSnapshot) corrections = findCorrections(ledger);
      for (const correction of corrections) correction.prepare?.();
      return corrections.map((correction) => createChange(correction, actor));
    });
  }
  pruneClosingCommits(ledger, corrections.length > 0);
  return corrections.flatMap(({ message }) => message ?? []);
}

/**
 * Applies the corrections to `ledger.snapshot` in memory only. They are visible in reads of single
 * entries, of the live trees, and of any other tree that is already loaded.
 */
export function previewReconciliation(ledger: Ledger): void {
  const { snapshot, clone = "" } = ledger;
  const corrections = findCorrections(ledger);
  if (corrections.length === 0) return;
  const actor = { clone, author: "git-gsd", at: new Date().toISOString() };
  const files = corrections.flatMap((correction) => [
    ...createLedgerCommit(createChange(correction, actor)).files,
  ]);
  prefetchEntryTrees(snapshot, LIVE_ENTRY_TREES);
  ledger.snapshot = advanceSnapshot(
    snapshot,
    { commit: snapshot.commit, time: snapshot.time },
    new Map(files),
  );
}

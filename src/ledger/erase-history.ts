import { clearReflog } from "../git/reflog.ts";
import type { Repo } from "../git/repo.ts";
import { listAffectedCommits, rewriteHistory } from "../git/rewrite-history.ts";
import type { Entry } from "../model/entry.ts";
import { REDACTED_TEXT } from "../model/tombstone.ts";
import { removeAcknowledgedTips } from "./acknowledged-tips.ts";
import { LEDGER_REF, listPathsForEntry } from "./layout.ts";
import { createLedgerCommit } from "./ledger.ts";
import { listSharedCommits, updateLedgerRef } from "./refs.ts";
import { readLedgerSnapshot, type LedgerSnapshot } from "./snapshot.ts";
import { readStoredEntryFiles } from "./stored-entries.ts";

/** Returns true if `entry` came from another clone, or may have reached one through `sync`. */
export function isEntryShared({ repo, commit }: LedgerSnapshot, entry: Entry): boolean {
  const sharedCommits = listSharedCommits(repo);
  const containsEntry = (sharedCommit: string): boolean =>
    readStoredEntryFiles({ repo, commit: sharedCommit }, [entry.id]).size > 0;
  if (sharedCommits.some(containsEntry)) return true;
  const [firstCommitAndParents] = commit
    ? listAffectedCommits(repo, commit, sharedCommits, listPathsForEntry(entry))
    : [];
  // An entry that first appears in a merge commit came from another clone.
  const parentCount = firstCommitAndParents?.slice(1).length;
  return parentCount === undefined || parentCount > 1;
}

/** Replaces every version of an entry in unshared commits with `tombstone`. Idempotent. */
export function eraseFromHistory(repo: Repo, tombstone: Entry): void {
  const { files } = createLedgerCommit({ message: "", entries: [tombstone] });
  const afterIdPattern = new RegExp(`(?<=${tombstone.id}).+`, "g");
  const redactMessage = (message: string): string =>
    message.replace(afterIdPattern, `: ${REDACTED_TEXT}`);
  rewriteLedger(repo, "redact", (tip) =>
    rewriteHistory(repo, {
      tip,
      preservedCommits: listSharedCommits(repo),
      paths: [...files.keys()],
      getFiles: (commits) => commits.map(() => files),
      rewriteMessage: redactMessage,
    }),
  );
}

/**
 * Moves the ledger ref to the commit that `rewriteTip` returns, and deletes its reflog and the
 * acknowledged tips.
 */
export function rewriteLedger(
  repo: Repo,
  reason: string,
  rewriteTip: (tip: string) => string,
): void {
  for (;;) {
    const tipCommit = readLedgerSnapshot(repo).commit;
    if (!tipCommit) break;
    const rewrittenCommit = rewriteTip(tipCommit);
    removeAcknowledgedTips(repo);
    if (updateLedgerRef(repo, { from: tipCommit, to: rewrittenCommit, reason })) break;
  }
  clearReflog(repo, LEDGER_REF);
}

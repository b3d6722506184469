import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { readObjectSizes } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readLedgerLog } from "../ledger/log.ts";
import { readEntries } from "../ledger/read.ts";
import { parseSubject } from "../ledger/subject.ts";
import type { Entry, EventOf } from "../model/entry.ts";
import { isId } from "../model/ids.ts";
import { ignoreAccessDenied } from "../system/ignore-errors.ts";
import { defineStateFile, HOOK_SCRIPTS_DIRECTORY, type StateFile } from "../system/local-state.ts";
import { OPAQUE_FORMAT } from "../system/state-encoding.ts";

export interface ClosingCommit {
  id: string;
  commit: string;
}

/**
 * Frequent commands never read closed captures, so the commits that recently closed one are indexed
 * as empty files named `<id>.<commit>`. A rebuild omits the commits that git has pruned.
 */
export const closingCommitStore = defineStateFile({
  name: "gsd/closing-commits/*.*",
  scope: "repository",
  retention: "persistent",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "a capture may stay closed although no branch has its closing commit",
  isDurable: false,
});

/** The index is rebuilt from the ledger if this empty file is missing. */
export const completeIndexStore = defineStateFile({
  name: "gsd/closing-commits/complete",
  scope: "repository",
  retention: "cache",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "commands search the ledger's history until one of them rebuilds the index",
  isDurable: false,
});

const getIndexFile = (repo: Repo, { id, commit }: ClosingCommit): StateFile<string> =>
  closingCommitStore.getFile(repo, id, commit);

/** Returns the `closed` event of `entry` if `clone` wrote it and no later event supersedes it. */
export function findClosingEvent(entry: Entry, clone?: string): EventOf<"closed"> | undefined {
  const event = entry.history.findLast(({ type }) =>
    ["closed", "reopened", "dropped", "redacted"].includes(type),
  );
  return event?.type === "closed" && event.clone === clone ? event : undefined;
}

/** Also searches the ledger if the index is incomplete. Writes nothing. */
export function listClosingCommits(ledger: Ledger): ClosingCommit[] {
  // The search reads the whole history. It is unnecessary without hooks: only they close a capture.
  const hasHooks = existsSync(join(ledger.repo.commonDir, HOOK_SCRIPTS_DIRECTORY));
  const isComplete = !hasHooks || completeIndexStore.getFile(ledger.repo).exists();
  const indexedCommits = closingCommitStore
    .listFiles(ledger.repo)
    .map(({ keys: [id = "", commit = ""] }) => ({ id, commit }))
    .filter(({ id, commit }) => isId(id) && /^[0-9a-f]{40,64}$/.test(commit));
  return isComplete ? indexedCommits : [...indexedCommits, ...searchClosingCommits(ledger)];
}

/** Call it before storing the `closed` event. A file without its event is ignored. */
export const trackClosingCommit = (repo: Repo, closingCommit: ClosingCommit): void =>
  getIndexFile(repo, closingCommit).write("");

export const untrackClosingCommit = (repo: Repo, closingCommit: ClosingCommit): void =>
  getIndexFile(repo, closingCommit).remove();

export function getTrackedDurationMs(repo: Repo, closingCommit: ClosingCommit): number {
  const stats = statSync(getIndexFile(repo, closingCommit).path, { throwIfNoEntry: false });
  return stats ? Date.now() - stats.mtimeMs : 0;
}

/** Writes the index if it is incomplete, unless the git directory is read-only. */
export function ensureClosingIndex(ledger: Ledger): void {
  const markerFile = completeIndexStore.getFile(ledger.repo);
  if (markerFile.exists()) return;
  ignoreAccessDenied(() => {
    for (const closingCommit of searchClosingCommits(ledger))
      trackClosingCommit(ledger.repo, closingCommit);
    markerFile.write("");
  });
}

function searchClosingCommits({ snapshot, repo, clone }: Ledger): ClosingCommit[] {
  const ids = readLedgerLog(snapshot, [], { grep: "^close CAP-" }).flatMap(
    ({ subject }) => parseSubject(subject)?.entryId ?? [],
  );
  const closingCommits = readEntries(snapshot, [...new Set(ids)]).flatMap((entry) => {
    const commit = findClosingEvent(entry, clone)?.commit;
    return commit ? { id: entry.id, commit } : [];
  });
  // A pruned commit can no longer be compared with a squash merge, so its capture stays closed.
  const sizes = readObjectSizes(
    repo,
    closingCommits.map(({ commit }) => commit),
  );
  return closingCommits.filter((_, index) => !Number.isNaN(sizes[index]));
}

import { isCurrentBranch } from "../git/branch-renames.ts";
import {
  filterUnreachableCommits,
  findSquashCommit,
  isCommitReachable,
  listDefaultBranches,
  listWorktreeHeads,
  searchCommitMessages,
} from "../git/reachability.ts";
import { RefSet } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { listWorktreeGitDirs } from "../git/worktrees.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readEntries } from "../ledger/read.ts";
import type { Entry, EntryEvent } from "../model/entry.ts";
import { containsId } from "../plan/ids.ts";
import { defineStateFile } from "../system/local-state.ts";
import { OPAQUE_FORMAT } from "../system/state-encoding.ts";
import { formatExcerpt } from "../system/text.ts";
import {
  findClosingEvent,
  getTrackedDurationMs,
  listClosingCommits,
  trackClosingCommit,
  untrackClosingCommit,
  type ClosingCommit,
} from "./closing-commits.ts";
import type { LedgerCorrection } from "./correction.ts";

/** The commit up to which `hooks/guard` has found all `Closes:` trailers processed. */
export const trailerScanStore = defineStateFile({
  name: "gsd/seen",
  scope: "worktree",
  retention: "cache",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "the next git hook scans recent commits for trailers",
});

/** A closing commit that has been on a default branch for this long is no longer checked. */
const MAX_TRACKING_MS = 30 * 24 * 3600 * 1000;
/**
 * Matches a `Closes:` trailer with its continuation lines. A squash merge may indent it, and add
 * text below it.
 */
const CLOSES_TRAILER_PATTERN = /^([ \t]*)closes *:.*(\n\1[ \t]+\S.*)*/gim;
const SHARED_REF_SETS = [RefSet.Remotes, RefSet.Tags];

/** Returns true if `event` reopened `entry` because its closing commit became unreachable. */
export const isAutomaticReopening = (entry: Entry, event: EntryEvent | undefined): boolean =>
  event?.type === "reopened" &&
  event.commit !== undefined &&
  entry.history.some((other) => other.type === "closed" && other.commit === event.commit);

/** Relinks or reopens each capture whose closing commit is on no branch any more. */
export function findClosingCorrections(ledger: Ledger): LedgerCorrection[] {
  const { repo, snapshot, clone } = ledger;
  const closingCommits = listClosingCommits(ledger);
  if (closingCommits.length === 0) return [];
  const commits = closingCommits.map(({ commit }) => commit);
  const unreachableCommits = new Set(filterUnreachableCommits(repo, commits, [RefSet.Branches]));
  const ids = closingCommits
    .filter(({ commit }) => unreachableCommits.has(commit))
    .map(({ id }) => id);
  return readEntries(snapshot, [...new Set(ids)]).flatMap((entry): LedgerCorrection | [] => {
    const { commit, branch } = findClosingEvent(entry, clone) ?? {};
    if (!commit || !unreachableCommits.has(commit)) return [];
    const currentCommit = locateClosingCommit(repo, entry, commit, branch);
    if (currentCommit === commit) return [];
    if (currentCommit) {
      const prepare = (): void => trackClosingCommit(repo, { id: entry.id, commit: currentCommit });
      return {
        entry,
        verb: "relink",
        event: { type: "closed", branch, commit: currentCommit },
        prepare,
      };
    }
    const message = `${entry.id} "${formatExcerpt(entry.text, 30)}" is pending again: no branch has its closing commit ${commit.slice(0, 7)}`;
    const prepare = (): void => resetTrailerScans(repo);
    return { entry, verb: "reopen", event: { type: "reopened", branch, commit }, message, prepare };
  });
}

/** Makes the hook script rescan for trailers, because a scanned commit may become reachable. */
function resetTrailerScans(repo: Repo): void {
  for (const gitDir of listWorktreeGitDirs(repo)) trailerScanStore.getFile({ gitDir }).remove();
}

/** Returns `commit` if it is still reachable, else its rebased or squashed successor. */
function locateClosingCommit(
  repo: Repo,
  entry: Entry,
  commit: string,
  branch: string | undefined,
): string | undefined {
  const undoneCommits = listUndoneCommits(entry);
  for (const revisions of [[RefSet.Branches, ...listWorktreeHeads(repo)], SHARED_REF_SETS]) {
    if (isCommitReachable(repo, commit, revisions)) return commit;
    const successor = searchCommitMessages(repo, revisions, entry.id)
      .filter(({ message }) => containsId(message.match(CLOSES_TRAILER_PATTERN)?.join(), entry.id))
      .find((candidate) => !undoneCommits.includes(candidate.commit));
    if (successor) return successor.commit;
  }
  // On its own branch, the same change without the trailer means that the user removed the trailer.
  const targets = [
    ...listDefaultBranches(repo).filter((ref) => ref !== `refs/heads/${branch}`),
    ...(repo.head && !isCurrentBranch(repo, branch) ? [repo.head] : []),
  ];
  return findSquashCommit(repo, commit, targets);
}

function listUndoneCommits(entry: Entry): (string | undefined)[] {
  const undoIndex = entry.history.findLastIndex(
    (event) => event.type === "reopened" && !isAutomaticReopening(entry, event),
  );
  return entry.history
    .slice(0, Math.max(undoIndex, 0))
    .flatMap((event) => (event.type === "closed" ? event.commit : []));
}

/**
 * Stops tracking each commit that no longer closes its capture, or that is on a default branch
 * after `MAX_TRACKING_MS`.
 */
export function pruneClosingCommits(ledger: Ledger, hasCorrections: boolean): void {
  const { repo, snapshot, clone } = ledger;
  const closingCommits = listClosingCommits(ledger);
  const isExpired = (closingCommit: ClosingCommit): boolean =>
    getTrackedDurationMs(repo, closingCommit) > MAX_TRACKING_MS;
  const candidates = closingCommits.filter(
    (closingCommit) => hasCorrections || isExpired(closingCommit),
  );
  if (candidates.length === 0) return;
  const entries = readEntries(snapshot, [...new Set(candidates.map(({ id }) => id))]);
  const defaultBranches = listDefaultBranches(repo);
  for (const closingCommit of candidates) {
    const entry = entries.find(({ id }) => id === closingCommit.id);
    const isActive = entry && findClosingEvent(entry, clone)?.commit === closingCommit.commit;
    if (!isActive) untrackClosingCommit(repo, closingCommit);
    else if (!isExpired(closingCommit)) continue;
    else if (isCommitReachable(repo, closingCommit.commit, defaultBranches))
      untrackClosingCommit(repo, closingCommit);
    // Updates the file's mtime, so that an unmerged commit is checked once per `MAX_TRACKING_MS`.
    else trackClosingCommit(repo, closingCommit);
  }
}

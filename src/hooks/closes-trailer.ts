import { searchCommittedFiles } from "../git/grep.ts";
import { readLog } from "../git/log.ts";
import { getLifecycleTree, parseIdFromPath } from "../ledger/layout.ts";
import { createEntryChange, type Ledger } from "../ledger/ledger.ts";
import { readEntries } from "../ledger/read.ts";
import type { LedgerSnapshot } from "../ledger/snapshot.ts";
import { toCapture, type Capture } from "../model/capture.ts";
import { appendEvents, hasEvent, type Entry } from "../model/entry.ts";
import { isCurrentOrFormerId } from "../model/fallback-ids.ts";
import { isId } from "../model/ids.ts";
import { extractEntryIds } from "../plan/ids.ts";
import { isAutomaticReopening } from "../reconcile/closed-captures.ts";
import { trackClosingCommit } from "../reconcile/closing-commits.ts";

/** Large enough to include merged commits and commits for which no hook ran. */
const MAX_SCANNED_COMMIT_COUNT = 100;

/** Closes and returns the captures that a recent commit names in a `Closes:` trailer. */
export function closeCapturesByTrailers(ledger: Ledger, isAmend: boolean): Capture[] {
  const { repo } = ledger;
  if (!repo.head || !ledger.snapshot.commit) return [];
  const log = readLog(repo, ["commit", "closesTrailers"], {
    revisions: [repo.head],
    limit: MAX_SCANNED_COMMIT_COUNT,
  });
  // The log is newest first, so the oldest commit that names a capture wins.
  const commitsByCaptureId = new Map(
    log.flatMap(({ commit, closesTrailers }) =>
      extractEntryIds(closesTrailers, "CAP")
        .filter(isId)
        .map((id) => [id, commit] as const),
    ),
  );
  if (commitsByCaptureId.size === 0) return [];
  const changes = ledger.transact((snapshot, actor) =>
    readEntries(snapshot, [...commitsByCaptureId.keys()]).flatMap((entry) => {
      const commit = commitsByCaptureId.get(entry.id);
      if (!commit || !shouldCloseCapture(toCapture(entry), commit, commit === repo.head, isAmend))
        return [];
      if (commit !== repo.head && hasClosedAnotherCapture(snapshot, entry, commit)) return [];
      trackClosingCommit(repo, { id: entry.id, commit });
      return createEntryChange(
        "close",
        appendEvents(entry, actor, { type: "closed", branch: repo.branch, commit }),
      );
    }),
  );
  return changes.flatMap(({ entries }) => entries.map(toCapture));
}

/**
 * Returns true if `commit` should close `capture`. An old commit closes it only once, because the
 * user may have reopened it since. An amend links the capture to the new commit.
 */
function shouldCloseCapture(
  capture: Capture,
  commit: string,
  isHeadCommit: boolean,
  isAmend: boolean,
): boolean {
  const lastReopening = capture.history.findLast(({ type }) => type === "reopened");
  if (isAutomaticReopening(capture, lastReopening) && !capture.state.isFinal) return true;
  const closeEvents = capture.history.filter((event) => event.type === "closed");
  if (hasEvent(capture, "redacted") || closeEvents.some((event) => event.commit === commit))
    return false;
  if (closeEvents.length === 0) return isHeadCommit || !capture.state.isFinal;
  return isHeadCommit && isAmend === (capture.history.at(-1)?.type === "closed");
}

/** Returns true if the trailer in `commit` closed a capture whose former id `entry` now has. */
function hasClosedAnotherCapture(snapshot: LedgerSnapshot, entry: Entry, commit: string): boolean {
  // Only an imported id is likely to collide, and the search reads every closed capture.
  if (!snapshot.commit || !hasEvent(entry, "imported")) return false;
  const matches = searchCommittedFiles(snapshot.repo, {
    revisions: [snapshot.commit],
    texts: [commit],
    pathspecs: [getLifecycleTree("capture", "closed")],
  });
  return readEntries(
    snapshot,
    matches.flatMap(({ path }) => parseIdFromPath(path) ?? []),
  ).some((capture) => capture.id !== entry.id && isCurrentOrFormerId(capture, entry.id));
}

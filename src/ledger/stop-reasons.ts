import { readObjects } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { rewriteHistory } from "../git/rewrite-history.ts";
import { rewriteLedger } from "./erase-history.ts";
import type { Ledger } from "./ledger.ts";
import { readLedgerLog } from "./log.ts";
import { listSharedCommits } from "./refs.ts";
import { restoreLostTips } from "./restore.ts";
import { readLedgerSnapshot, type LedgerSnapshot } from "./snapshot.ts";
import { findStopLine, formatStopLine, parseStopLine, STOP_PATH } from "./stop-file.ts";

/*
 * A version 1 ledger may hold stop reasons, in the stop file and in commit subjects. They are
 * removed from the commits that no other clone has, before a push and by `redact stop`.
 */

const SUBJECT_WITH_REASON_PATTERN = /^stop: .*/;

/**
 * Returns the stop lines of `clone` that contain a reason, in the commits reachable from `commit`
 * and not from `excluded`.
 */
function listLinesWithReason(
  { repo, commit }: Pick<LedgerSnapshot, "repo" | "commit">,
  clone: string,
  excluded: string[],
): string[] {
  const commits = readLedgerLog({ repo, commit }, [], { excluded, grep: "^stop: " }).map(
    (item) => item.commit,
  );
  return readStopFiles(repo, commits).flatMap((content) => {
    const line = findStopLine(clone, content);
    return line && parseStopLine(line)?.state.reason ? line : [];
  });
}

const readStopFiles = (repo: Repo, commits: string[]): (string | undefined)[] =>
  readObjects(
    repo,
    commits.map((commit) => `${commit}:${STOP_PATH}`),
  ).map((object) => object?.content.toString());

/** Returns the reasons of this clone's stop requests in the history of the ledger commit `commit`. */
export const listStopReasons = (
  { repo, snapshot, clone = "" }: Ledger,
  commit = snapshot.commit,
): string[] =>
  listLinesWithReason({ repo, commit }, clone, []).flatMap(
    (line) => parseStopLine(line)?.state.reason ?? [],
  );

/**
 * Returns a snapshot without the unshared stop reasons of `clone`, or `snapshot` itself if it has
 * none. Updates no ref.
 */
export function stripStopReasons(
  snapshot: LedgerSnapshot,
  clone: string | undefined,
): LedgerSnapshot {
  const { repo, commit } = snapshot;
  if (!commit || !clone) return snapshot;
  const sharedCommits = listSharedCommits(repo);
  const unsharedLines = new Set(listLinesWithReason(snapshot, clone, sharedCommits));
  if (unsharedLines.size === 0) return snapshot;
  const stripReason = (line: string): string => {
    const stopLine = unsharedLines.has(line) && parseStopLine(line);
    return stopLine
      ? formatStopLine({ ...stopLine, state: { ...stopLine.state, reason: undefined } })
      : line;
  };
  const rewrittenCommit = rewriteHistory(repo, {
    tip: commit,
    preservedCommits: sharedCommits,
    paths: [STOP_PATH],
    getFiles: (commits) =>
      readStopFiles(repo, commits).map(
        (content) => new Map([[STOP_PATH, content?.split("\n").map(stripReason).join("\n")]]),
      ),
    rewriteMessage: (message) => message.replace(SUBJECT_WITH_REASON_PATTERN, "stop"),
  });
  return readLedgerSnapshot(repo, [], rewrittenCommit);
}

/** Applies `stripStopReasons` to the ledger's ref. */
export function eraseStopReasons(ledger: Ledger): void {
  const { repo, clone } = ledger;
  if (stripStopReasons(ledger.refresh(), clone) === ledger.snapshot) return;
  // The rewrite drops the reflog, which is the last record of a lost tip.
  restoreLostTips(repo);
  rewriteLedger(
    repo,
    "remove stop reasons",
    (commit) => stripStopReasons(readLedgerSnapshot(repo, [], commit), clone).commit ?? commit,
  );
  ledger.refresh();
}

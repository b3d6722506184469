import { getLifecycleState } from "../../ledger/layout.ts";
import type { OutgoingChanges } from "../../ledger/sync/outgoing.ts";
import type { SyncReport } from "../../ledger/sync/sync.ts";
import { compareByCaptureTime, isOwnedByClone, type Entry } from "../../model/entry.ts";
import { escapeUnprintable, formatCount, formatExcerpt, toSingleLine } from "../../system/text.ts";
import { renderEntryList } from "./entry-list.ts";
import type { TerminalStyle } from "./style.ts";
import { truncateWarnings } from "./warnings.ts";

interface SyncRun {
  remote: string;
  outgoing?: OutgoingChanges;
  clone: string | undefined;
}

const getReceivedEntries = ({ received }: SyncReport): Entry[] =>
  received.map(({ entry }) => entry);

const formatEntryCount = (entries: unknown[]): string =>
  formatCount(entries.length, "entry", "entries");

/** If `outgoing` is set (a dry run), lists the entries that would be sent and received. */
export function renderSyncSummary(
  { remote, clone, outgoing }: SyncRun,
  report: SyncReport,
  style: TerminalStyle,
): string {
  const remoteLabel = `'${toSingleLine(remote)}'`;
  const received = getReceivedEntries(report);
  const { sent } = report;
  if (!report.hasChanges) return `Up to date with ${remoteLabel}.\n`;
  if (!outgoing)
    return `Synced with ${remoteLabel}: received ${formatEntryCount(received)}, sent ${formatEntryCount(sent)}.\n`;
  const formatEntrySection = (title: string, entries: Entry[]): string =>
    entries.length === 0
      ? `${title}.\n`
      : `${title}:\n${renderEntryList(entries.toSorted(compareByCaptureTime), clone, style)}`;
  return (
    formatEntrySection(`Would send ${formatEntryCount(sent)} to ${remoteLabel}`, outgoing.entries) +
    formatOtherOutgoing(outgoing) +
    formatEntrySection(`Would receive ${formatEntryCount(received)}`, received)
  );
}

function formatOtherOutgoing({ otherCommits, redactedInHistory }: OutgoingChanges): string {
  const lines = [
    ...(otherCommits.length > 0
      ? [`Would also send ${formatCount(otherCommits.length, "other commit")}:`]
      : []),
    ...otherCommits.toReversed().map(({ commit, subject }) => `${commit.slice(0, 7)}  ${subject}`),
    ...redactedInHistory.map(
      (id) => `Would also send the text of ${id}: it is redacted, but still in the history.`,
    ),
  ];
  return lines.map((line) => `${escapeUnprintable(line)}\n`).join("");
}

/** Returns a hint that names the commits of `outgoing`, unless there are none. */
export function formatOutgoingHints({ commits, remoteCommit }: OutgoingChanges): string[] {
  const [newestCommit] = commits;
  if (!newestCommit) return [];
  const range = [remoteCommit ?? [], newestCommit.commit]
    .flat()
    .map((commit) => commit.slice(0, 12));
  return [
    `${formatCount(commits.length, "commit")} would be pushed, with authors, times and branch names; \`git log -p ${range.join("..")}\` shows all of it`,
  ];
}

export function formatSyncDiagnostics(
  { received, renamed, rejected, remoteRedactions }: SyncReport,
  cloneId: string | undefined,
): { warnings: string[]; hints: string[] } {
  const unacceptedOverrides = received.filter(
    ({ entry, local }) =>
      !local &&
      entry.type === "override" &&
      getLifecycleState(entry) !== "closed" &&
      !isOwnedByClone(entry, cloneId),
  );
  return {
    warnings: [
      rejected.map((line) => `rejected ${line}`),
      renamed.map(({ from, to, duplicate }) =>
        duplicate
          ? `${from} was a second copy of ${to}, and is merged into it`
          : `two entries have the id ${from}; one of them is now ${to}`,
      ),
      remoteRedactions.map(
        ({ entry }) =>
          `${entry.id} was redacted by ${formatExcerpt(entry.history[0]?.author ?? "")}`,
      ),
    ].flatMap(truncateWarnings),
    hints: truncateWarnings(
      unacceptedOverrides.map(
        ({ entry: { id, author, text } }) =>
          `${formatExcerpt(author)} steered "${formatExcerpt(text)}"; to follow it here, run \`git gsd steer --accept ${id}\``,
      ),
    ),
  };
}

export const serializeSyncReport = ({ remote, outgoing }: SyncRun, report: SyncReport): object => ({
  remote,
  received: getReceivedEntries(report).map(({ id }) => id),
  sent: report.sent,
  renamed: report.renamed,
  rejected: report.rejected,
  commits: outgoing?.commits,
  redactedInHistory: outgoing?.redactedInHistory,
});

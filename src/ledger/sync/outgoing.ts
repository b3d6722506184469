import { hasEvent, type Entry } from "../../model/entry.ts";
import { isErased } from "../../model/tombstone.ts";
import { readLedgerLog, type LogItem } from "../log.ts";
import type { LedgerSnapshot } from "../snapshot.ts";
import { readStoredEntryFiles } from "../stored-entries.ts";
import { parseSubject } from "../subject.ts";

/** The content of a push. Git sends history, so it can be more than the entries. */
export interface OutgoingChanges {
  /** The entries that are new or changed for the remote. */
  entries: Entry[];
  /** The tip of the remote's ledger. */
  remoteCommit?: string;
  /** Every commit that the remote lacks, newest first. */
  commits: LogItem[];
  /** The commits whose subject names none of `entries`, such as stop requests. Merges are omitted. */
  otherCommits: LogItem[];
  /** The ids of redacted entries whose text is still in `commits`. */
  redactedInHistory: string[];
}

/** Describes a push of `source` to a remote at `remoteCommit`, which changes the entries `ids`. */
export function listOutgoingChanges(
  source: Pick<LedgerSnapshot, "repo" | "commit">,
  remoteCommit: string | undefined,
  ids: string[],
): OutgoingChanges {
  const excluded = remoteCommit ? [remoteCommit] : [];
  const storedFiles = readStoredEntryFiles(source, ids);
  const entries = [...storedFiles.values()].flatMap(({ entry }) => entry ?? []);
  const commits = readLedgerLog(source, [], { excluded });
  const redactedIds = entries
    .filter((entry) => hasEvent(entry, "redacted") && !isErased(entry))
    .map(({ id }) => id);
  const remoteFiles = readStoredEntryFiles(
    { repo: source.repo, commit: remoteCommit },
    redactedIds,
  );
  return {
    entries,
    remoteCommit,
    commits,
    otherCommits: commits.filter(
      ({ subject }) =>
        !storedFiles.has(parseSubject(subject)?.entryId ?? "") &&
        !subject.startsWith("sync: receive"),
    ),
    redactedInHistory: redactedIds.filter((id) => !remoteFiles.has(id)),
  };
}

import { readLog } from "../git/log.ts";
import type { LedgerSnapshot } from "./snapshot.ts";

export interface LogItem {
  commit: string;
  date: string;
  author: string;
  subject: string;
}

export interface LogFilter {
  limit?: number;
  /** Commits to exclude, with their ancestors. */
  excluded?: string[];
  /** An extended regular expression that a line of the message must match. */
  grep?: string;
}

/**
 * Returns the ledger commits that change any of `paths` (all commits if it is empty), newest first.
 */
export function readLedgerLog(
  { repo, commit }: Pick<LedgerSnapshot, "repo" | "commit">,
  paths: string[],
  { limit, excluded, grep }: LogFilter = {},
): LogItem[] {
  if (!commit) return [];
  return readLog(repo, ["commit", "date", "author", "subject"], {
    revisions: [commit],
    excluded,
    pathspecs: paths,
    limit,
    grep: grep === undefined ? undefined : { pattern: grep },
  });
}

import type { ProcessContext } from "../system/process-context.ts";
import { runGitForFields } from "./run.ts";

const PLACEHOLDERS_BY_FIELD = {
  commit: "%H",
  abbreviatedCommit: "%h",
  /** The revision of the query, or the branch, through which the commit was reached. */
  source: "%S",
  /** The author date, in ISO 8601 format. */
  date: "%aI",
  author: "%an",
  subject: "%s",
  message: "%B",
  /** The values of the `Closes:` trailers, separated by spaces. */
  closesTrailers: "%(trailers:key=Closes,valueonly,unfold,separator=%x20)",
};

export type LogField = keyof typeof PLACEHOLDERS_BY_FIELD;

export interface LogQuery {
  /** Commits, refs or values of `RefSet`. */
  revisions: string[];
  /** Commits to exclude, with their ancestors. */
  excluded?: string[];
  /** Skips a revision that does not exist, instead of throwing. */
  ignoreMissing?: boolean;
  /** The commit must change a path that matches one of these. */
  pathspecs?: string[];
  /** Follows every parent of a merge despite `pathspecs`, and lists children before parents. */
  fullHistory?: boolean;
  limit?: number;
  /** A line of the message must match an extended regular expression, or contain one of `texts`. */
  grep?: { pattern: string } | { texts: string[] };
  /** The commit must change the number of occurrences of this text in a file. */
  changedText?: string;
  /** Applies to `grep` and `changedText`. */
  ignoreCase?: boolean;
}

/** Returns the `fields` of each commit that matches `query`, newest first. */
export function readLog<Field extends LogField>(
  context: ProcessContext,
  fields: Field[],
  query: LogQuery,
): Record<Field, string>[] {
  const { revisions, excluded = [], pathspecs = [] } = query;
  const format = fields.map((field) => PLACEHOLDERS_BY_FIELD[field]).join("%x00");
  const values = runGitForFields(context, [
    ...["-c", "log.follow=false", "log", "-z", "--no-show-signature", `--format=${format}`],
    ...[...buildFilterArgs(query), ...revisions, "--not", ...excluded, "--", ...pathspecs],
  ]);
  return Array.from({ length: values.length / fields.length }, (_, commitIndex) => {
    const offset = commitIndex * fields.length;
    const entries = fields.map((field, fieldIndex) => [field, values[offset + fieldIndex]]);
    return Object.fromEntries(entries) as Record<Field, string>;
  });
}

function buildFilterArgs(query: LogQuery): string[] {
  const { ignoreMissing, fullHistory, limit, grep, changedText, ignoreCase } = query;
  const args: string[] = [];
  if (ignoreMissing) args.push("--ignore-missing");
  if (fullHistory) args.push("--full-history", "--date-order");
  if (limit !== undefined) args.push(`--max-count=${limit}`);
  if (grep && "pattern" in grep) args.push("--extended-regexp", `--grep=${grep.pattern}`);
  else if (grep) args.push("--fixed-strings", ...grep.texts.map((text) => `--grep=${text}`));
  if (changedText !== undefined) args.push(`-S${changedText}`);
  if (ignoreCase) args.push("--regexp-ignore-case");
  return args;
}

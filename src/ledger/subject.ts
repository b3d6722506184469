import type { Classification } from "../model/constants.ts";
import { isId } from "../model/ids.ts";
import { formatExcerpt } from "../system/text.ts";

/* The subject of a ledger commit that changes one entry: `<verb> <id>: <detail>`. It is stored. */

export type LedgerVerb =
  | Classification
  | ("capture" | "quick" | "record" | "steer")
  | ("propose" | "triage" | "place" | "keep" | "settle" | "close" | "relink" | "reopen")
  | ("apply" | "attempt" | "trip" | "retry" | "withdraw")
  | ("accept" | "drop" | "redact" | "undo");

export const formatSubject = (verb: LedgerVerb, entryId: string, detail: string): string =>
  `${verb} ${entryId}: ${formatExcerpt(detail)}`;

/** Returns undefined unless `subject` is that of a change to one entry. */
export function parseSubject(subject: string): { verb: string; entryId: string } | undefined {
  const [, verb = "", entryId = ""] = /^(\S+) (\w+-\w+)/.exec(subject) ?? [];
  return isId(entryId) ? { verb, entryId } : undefined;
}

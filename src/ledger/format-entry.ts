import type { Entry, EntryEvent } from "../model/entry.ts";
import { formatFields } from "../model/fields.ts";
import { compareStrings } from "../system/compare.ts";
import { escapeUnprintable } from "../system/text.ts";

export const HISTORY_HEADING = "\n\n#### History\n\n";

/**
 * Returns the content of the entry's ledger file: its human-readable fields, then the history from
 * which they are derived.
 */
export function formatEntry(entry: Entry): string {
  const { clone, captured, author, branch, commit, position, here, record } = entry;
  const origin = { author, branch, commit, position, here, record };
  const lines = [
    formatHistoryLine(0, clone, captured, "created", origin),
    ...entry.history.map(formatEvent),
  ];
  return `${formatFields(entry)}${HISTORY_HEADING}${lines.join("\n")}\n`;
}

/** Returns the canonical history line of an event, which is identical in every clone. */
export const formatEvent = ({ seq, clone, at, type, ...data }: EntryEvent): string =>
  formatHistoryLine(seq, clone, at, type, data);

function formatHistoryLine(
  seq: number,
  clone: string,
  timestamp: string,
  type: string,
  data: object,
): string {
  const sortedFields = Object.entries(data).sort(([a], [b]) => compareStrings(a, b));
  const json = escapeUnprintable(JSON.stringify(Object.fromEntries(sortedFields)));
  return `- ${seq} ${clone} ${timestamp} ${type} ${json}`;
}

import type { Entry, EntryEvent } from "./entry.ts";

export const REDACTED_TEXT = "[redacted]";

/** The fields that determine a record's path and order in the ledger. None is free text. */
const PRESERVED_RECORD_FIELDS = ["kind", "worktree", "order"];

/** The position of an imported override is free text unless it has this form. */
const POSITION_PATTERN = /^(M\d+[\w-]*|none)(\/([ST]\d+\w?|none)){0,2}$/i;

/**
 * Returns `entry` with only its origin metadata and `redacted` events, because any other event can
 * quote its text. The tombstone prevents a merge, import or repair from restoring the text.
 */
export function createTombstone(entry: Entry): Entry {
  const record = Object.entries(entry.record ?? {}).filter(([name]) =>
    PRESERVED_RECORD_FIELDS.includes(name),
  );
  return {
    ...entry,
    text: REDACTED_TEXT,
    position: POSITION_PATTERN.test(entry.position ?? "") ? entry.position : undefined,
    record: entry.record && Object.fromEntries(record),
    history: entry.history.filter(isRedaction).map((event) => ({ ...event, seq: 1 })),
  };
}

const isRedaction = ({ type }: EntryEvent): boolean => type === "redacted";

/**
 * Returns true if the entry was redacted before it was shared, and so is treated as never written.
 */
export const isErased = ({ history }: Entry): boolean =>
  history.some((event) => event.type === "redacted" && event.erased);

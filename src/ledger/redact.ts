import { appendEvents, hasEvent, type Entry } from "../model/entry.ts";
import { createTombstone, isErased } from "../model/tombstone.ts";
import { eraseFromHistory, isEntryShared } from "./erase-history.ts";
import { createEntryChange, type Ledger } from "./ledger.ts";
import { requireEntry } from "./read.ts";
import { restoreLostTips } from "./restore.ts";

/**
 * Replaces the entry `id` with a tombstone and, unless it is shared, erases it from the history.
 * Returns true if it was erased. The tombstone is written first, so an interrupted call still hides
 * the text, and repeating the call completes it.
 */
export function redactLedgerEntry(ledger: Ledger, id: string): boolean {
  // Erasing expires the reflog, which is the last record of a lost tip.
  if (restoreLostTips(ledger.repo) > 0) ledger.refresh();
  let tombstone!: Entry;
  ledger.transact((snapshot, actor) => {
    tombstone = requireEntry(snapshot, id);
    if (hasEvent(tombstone, "redacted")) return [];
    const erased = isEntryShared(snapshot, tombstone) ? undefined : true;
    tombstone = createTombstone(appendEvents(tombstone, actor, { type: "redacted", erased }));
    return [createEntryChange("redact", tombstone)];
  });
  if (!isErased(tombstone)) return false;
  eraseFromHistory(ledger.repo, tombstone);
  // A concurrent sync may have pushed the entry.
  return !isEntryShared(ledger.refresh(), tombstone);
}

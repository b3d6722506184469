import { createEntryChange, type TransactionCallback } from "../ledger/ledger.ts";
import { readEntries } from "../ledger/read.ts";
import { appendEvents, type EntryEvent } from "../model/entry.ts";
import type { EventData } from "../model/schema.ts";
import type { EntryOutcome, TransactionJournal } from "./journal.ts";

const EVENT_TYPES_WITH_LOCATION: EventData["type"][] = [
  "executed",
  "applied",
  "undone",
  "reopened",
];

type OutcomeSource = Pick<TransactionJournal, "outcomes" | "branch"> &
  Partial<Pick<TransactionJournal, "patch" | "at">>;

/**
 * Returns an idempotent ledger transaction that records `outcomes`. It recognizes its own events by
 * `patch`, and events without a patch by the timestamp `at`, which all its events share.
 */
export function createOutcomeTransaction(
  { outcomes, branch, patch, at }: OutcomeSource,
  commit?: string,
): TransactionCallback {
  const isFromThisTransaction = (event: EntryEvent): boolean =>
    "patch" in event && event.patch
      ? event.patch === patch
      : event.at === at && outcomes.some((outcome) => outcome.event.type === event.type);
  return (snapshot, actor) =>
    readEntries(snapshot, [...new Set(outcomes.map(({ id }) => id))])
      .filter(({ history }) => !history.some(isFromThisTransaction))
      .map((entry) => {
        const entryOutcomes = outcomes.filter(({ id }) => id === entry.id);
        const events = entryOutcomes.map(({ event }) =>
          EVENT_TYPES_WITH_LOCATION.includes(event.type)
            ? { branch, commit, patch, ...event }
            : event,
        );
        const eventActor = { ...actor, at: at ?? actor.at };
        return createEntryChange(
          (entryOutcomes[0] as EntryOutcome).verb,
          appendEvents(entry, eventActor, ...events),
        );
      });
}

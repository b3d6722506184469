import { compareStrings } from "../system/compare.ts";
import type { EntryType } from "./constants.ts";
import type { EventData, Origin } from "./schema.ts";

/** The writer and timestamp of an event. `at` is for display and never orders events. */
export interface Actor {
  clone: string;
  author: string;
  at: string;
}

/** `seq` is a Lamport clock: one more than the highest in the entry when the event was added. */
export type EntryEvent = EventData & Actor & { seq: number };
export type EventOf<Type extends EventData["type"]> = Extract<EntryEvent, { type: Type }>;

/** A capture, override or record with its events. Its state is a fold of `history`. */
export interface Entry extends Origin {
  id: string;
  type: EntryType;
  text: string;
  captured: string;
  /** The id of the clone that created it. */
  clone: string;
  /** In order of `seq`. */
  history: EntryEvent[];
}

export function appendEvents(entry: Entry, actor: Actor, ...events: EventData[]): Entry {
  const lastSeq = entry.history.at(-1)?.seq ?? 0;
  const newEvents = events.map((event, index) => ({
    ...event,
    ...actor,
    seq: lastSeq + 1 + index,
  }));
  return { ...entry, history: [...entry.history, ...newEvents] };
}

/**
 * The `clone` of an entry that is spooled before this clone has an id. Never stored in a ledger.
 */
export const UNASSIGNED_CLONE_ID = "";

const OWNERSHIP_EVENT_TYPES: EventData["type"][] = ["accepted", "imported", "confirmed", "retried"];

/**
 * Returns true if `clone` created the entry or added one of `OWNERSHIP_EVENT_TYPES` to it. Only
 * owned entries affect a clone's work. If another clone retries a withdrawn entry, only later
 * ownership events count.
 */
export function isOwnedByClone(
  { clone: creatorClone, history }: Entry,
  clone: string | undefined,
): boolean {
  const withdrawnIndex = history.findIndex(({ type }) => type === "withdrawn");
  const foreignRetryIndex = history.findLastIndex(
    (event, index) =>
      withdrawnIndex >= 0 &&
      index > withdrawnIndex &&
      event.type === "retried" &&
      event.clone !== clone,
  );
  const hasOwnershipEvent = history
    .slice(foreignRetryIndex + 1)
    .some((event) => event.clone === clone && OWNERSHIP_EVENT_TYPES.includes(event.type));
  return (
    hasOwnershipEvent || (foreignRetryIndex < 0 && creatorClone === (clone ?? UNASSIGNED_CLONE_ID))
  );
}

export const hasEvent = (entry: Entry, ...types: EventData["type"][]): boolean =>
  entry.history.some(({ type }) => types.includes(type));

/** Returns the value of the imported field `name`, matched case-insensitively. */
export const getImportedField = (
  { fields }: { fields: [string, string][] },
  name: string,
): string | undefined => fields.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];

const RESOLVED_STATUS_PATTERN =
  /^\P{L}*(resolved|triaged|done|closed|completed?|executed|applied|superseded|withdrawn|dropped|dismissed|rejected|cancell?ed|inactive)\b/iu;

/**
 * Returns true if the field `fieldName` has a resolved status or `Executed` has a date. An
 * unrecognized status counts as open.
 */
export const isImportedAsResolved = (event: EventOf<"imported">, fieldName: string): boolean =>
  RESOLVED_STATUS_PATTERN.test(getImportedField(event, fieldName) ?? "") ||
  /^\d/.test(getImportedField(event, "Executed") ?? "");

export function compareByCaptureTime(a: Entry, b: Entry): number {
  return Date.parse(a.captured) - Date.parse(b.captured) || compareStrings(a.id, b.id);
}

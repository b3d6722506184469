import { IMPORT_CLONE_ID } from "../../model/constants.ts";
import {
  appendEvents,
  getImportedField,
  hasEvent,
  type Actor,
  type Entry,
} from "../../model/entry.ts";
import { listFallbackIds } from "../../model/fallback-ids.ts";
import { formatFields } from "../../model/fields.ts";
import { collapseWhitespace, deriveCaptureId, deriveOverrideId } from "../../model/ids.ts";
import { UNKNOWN_TIME } from "./grammar.ts";
import type { Fields, ParsedEntry } from "./parse.ts";

/** An entry parsed from a file, in the form in which import would store it. */
export interface ImportCandidate {
  /** Identical in every clone that imports the file, so that their copies merge into one entry. */
  entry: Entry;
  /** The heading text in the file. */
  heading: string;
  event: { type: "imported"; fields: Fields; heading?: string };
}

/** The actor of an import that is computed but never stored. */
const PREVIEW_ACTOR: Actor = { clone: "", author: "", at: "" };

const ISO_TIME_PATTERN =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(?: ?(Z|UTC|[+-]\d\d:?\d\d))?)?(?=$|\s+[^\s\w+])/;

export function createImportCandidate({
  type,
  heading,
  text,
  fields,
}: ParsedEntry): ImportCandidate {
  const event: ImportCandidate["event"] = { type: "imported", fields };
  const timestampText = type === "override" ? heading : getImportedField(event, "Captured");
  const captured = parseTimestamp(timestampText ?? "") ?? UNKNOWN_TIME;
  const hasExtraText =
    captured === UNKNOWN_TIME || timestampText?.toUpperCase().replace(ISO_TIME_PATTERN, "") !== "";
  if (timestampText && timestampText !== captured && hasExtraText)
    event.fields = [...fields, ["Dated", timestampText]];
  const status = getImportedField(event, type === "capture" ? "Status" : "Scope");
  // Export writes only standard values in that field, so any other is preserved as `Marked`.
  if (status && !/^(pending|active|resolved)$/i.test(status))
    event.fields = [...event.fields, ["Marked", status]];
  const origin = { type, text, captured, clone: IMPORT_CLONE_ID, author: "import", history: [] };
  if (type === "capture") {
    const id = deriveCaptureId(heading);
    return {
      entry: { ...origin, id },
      heading,
      event: id === heading ? event : { ...event, heading },
    };
  }
  const branch = getImportedField(event, "Only-on");
  const position = getImportedField(event, "Applied-at");
  const id = deriveOverrideId(captured, text);
  return {
    entry: { ...origin, id, position, ...(branch && { branch, here: true }) },
    heading,
    event,
  };
}

/**
 * Returns `text` as an ISO timestamp, or undefined if it is invalid. The zone defaults to UTC, so
 * that every clone gets the same value.
 */
function parseTimestamp(text: string): string | undefined {
  const [, day, time = "00:00", zone = "Z"] = ISO_TIME_PATTERN.exec(text.toUpperCase()) ?? [];
  const iso = `${day}T${time}${zone.replace("UTC", "Z")}`;
  return day && !Number.isNaN(Date.parse(iso)) ? iso : undefined;
}

export type EntryReader = (ids: string[]) => ReadonlyMap<string, Entry | undefined>;

/** Returns `candidates`, whose ids are used by other entries, with the fallback ids to try next. */
export function assignFallbackIds(
  candidates: ImportCandidate[],
  readEntries: EntryReader,
): ImportCandidate[] {
  const fallbacks = candidates.map((candidate) => {
    const [withText, withoutText] = listFallbackIds(candidate.entry, candidate.entry.id);
    return { candidate, withText, withoutText };
  });
  const entriesById = readEntries(fallbacks.map(({ withoutText }) => withoutText));
  return fallbacks.map(({ candidate, withText, withoutText }) => {
    const storedEntry = entriesById.get(withoutText);
    const id = storedEntry && isSameEntry(storedEntry, candidate) ? withoutText : withText;
    return { ...candidate, entry: { ...candidate.entry, id } };
  });
}

export const isSameEntry = (storedEntry: Entry, { entry }: ImportCandidate): boolean =>
  storedEntry.captured === entry.captured &&
  (collapseWhitespace(storedEntry.text) === collapseWhitespace(entry.text) ||
    hasEvent(storedEntry, "redacted"));

/**
 * Returns `storedEntry` with the candidate's `imported` event appended, or undefined if that
 * changes no field.
 */
export function applyImportCandidate(
  storedEntry: Entry,
  { event }: ImportCandidate,
  actor: Actor,
): Entry | undefined {
  // After these events the file is out of date, and importing it would revert a user's decision.
  if (hasEvent(storedEntry, "redacted", "reopened", "retried")) return undefined;
  const fieldsJson = JSON.stringify(event.fields);
  const isAlreadyImported = storedEntry.history.some(
    (earlierEvent) =>
      earlierEvent.type === "imported" && JSON.stringify(earlierEvent.fields) === fieldsJson,
  );
  if (isAlreadyImported) return undefined;
  const updatedEntry = appendEvents(storedEntry, actor, event);
  return formatFields(updatedEntry) === formatFields(storedEntry) ? undefined : updatedEntry;
}

/** Returns true if importing `candidate` would add an event to `storedEntry`. */
export const hasUnimportedFields = (storedEntry: Entry, candidate: ImportCandidate): boolean =>
  applyImportCandidate(storedEntry, candidate, PREVIEW_ACTOR) !== undefined;

/** Returns the entry that importing the candidate into an empty ledger would store. */
export const previewImportedEntry = ({ entry, event }: ImportCandidate): Entry =>
  appendEvents(entry, PREVIEW_ACTOR, event);

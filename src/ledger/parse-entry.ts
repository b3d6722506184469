import type { Entry, EntryEvent } from "../model/entry.ts";
import { unescapeValue } from "../model/fields.ts";
import { getEntryTypeFromId } from "../model/ids.ts";
import { eventSchema, originSchema } from "../model/schema.ts";
import { HISTORY_HEADING } from "./format-entry.ts";

const HISTORY_LINE_PATTERN =
  /^- (\d{1,9}) ([0-9a-f]{16}) (\d{4}-[\d:.TZ+-]{5,30}) ([a-z]+) (\{.*\})$/s;
const FIRST_FIELD_PATTERN = /^\*\*\w+:\*\* ([^]*?)\n\*\*[\w-]+:\*\* /m;

/** Parses the output of `formatEntry`. Throws an error that names the defect in `content`. */
export function parseEntry(id: string, content: string): Entry {
  const [fields = "", history = ""] = content.split(HISTORY_HEADING);
  const text = FIRST_FIELD_PATTERN.exec(fields)?.[1];
  if (text === undefined) throw new Error("it has no text");
  const [creationLine, ...eventLines] = history.trimEnd().split("\n").map(parseHistoryLine);
  const origin = originSchema.safeParse(creationLine?.data);
  if (creationLine?.type !== "created" || !origin.success)
    throw new Error("it has no valid origin");
  return {
    ...origin.data,
    id,
    type: getEntryTypeFromId(id),
    text: unescapeValue(text),
    captured: creationLine.at,
    clone: creationLine.clone,
    history: eventLines.map(parseEvent),
  };
}

interface HistoryLine {
  seq: number;
  clone: string;
  at: string;
  type: string;
  data: Record<string, unknown>;
}

function parseHistoryLine(line: string, index: number): HistoryLine {
  const [, seq, clone = "", timestamp = "", type = "", json] =
    HISTORY_LINE_PATTERN.exec(line) ?? [];
  if (json === undefined) throw new Error(`line ${index + 1} of its history is not an event`);
  return {
    seq: Number(seq),
    clone,
    at: timestamp,
    type,
    data: JSON.parse(json) as HistoryLine["data"],
  };
}

function parseEvent({ seq, clone, at, type, data }: HistoryLine): EntryEvent {
  const event = eventSchema.safeParse({ ...data, type });
  const { author } = data;
  if (!event.success || typeof author !== "string")
    throw new Error(`its '${type}' event is not valid`);
  return { ...event.data, seq, clone, at, author };
}

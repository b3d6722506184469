import { escapeValue, unescapeValue } from "../../model/fields.ts";
import { stripBom } from "../../plan/markdown.ts";
import { findEntryEnd } from "./entry-end.ts";
import {
  applyBoldNames,
  escapeComments,
  FIELD_PATTERN,
  getFieldName,
  GRAMMAR,
  hasCrLineEnds,
  HEADING_PATTERN,
  isBlank,
  isSeparator,
  RULE_PATTERN,
  SINGLE_LINE_FIELD_PATTERN,
  type FileType,
} from "./grammar.ts";

/*
 * Parses generated or hand-written CAPTURES.md and OVERRIDES.md. Values are not delimited, so an
 * entry's text extends to the field that follows it in the format, regardless of the lines between.
 */

export type Fields = [name: string, value: string][];

/** Line indexes from `start` up to but excluding `end`. The entry's heading has index 0. */
export interface LineRange {
  start: number;
  end: number;
}

export interface ParsedEntry {
  type: FileType;
  /** The 1-based line number of the heading. */
  line: number;
  /** The heading text: a capture's id and any words after it, or an override's timestamp. */
  heading: string;
  text: string;
  /** Every field except the text. */
  fields: Fields;
  /** The lines of each item of `fields`, in the same order. */
  fieldRanges: LineRange[];
  /** The number of lines from the heading to the end of the last value. */
  lineCount: number;
  /**
   * The entry as version 0.1.0 parses it, with the user's text below it included in its last value
   * or in a remark. Absent if no such text follows. Ledgers hold entries imported in that form.
   */
  legacy?: ParsedEntry;
}

type EntryBody = Pick<ParsedEntry, "text" | "fields" | "fieldRanges" | "lineCount">;

export interface ParsedFile {
  /** The content before the first entry, including the title. */
  preamble: string;
  /** The line of a code fence or comment in `preamble` that is never closed, and so hides all below it. */
  unclosedLine?: number;
  entryCount: number;
  /** The line at which an unresolved merge conflict starts. The entries in it may lack fields. */
  conflictLine?: number;
  /** Parsed lazily, so that a large file is not in memory twice. */
  entries: Iterable<ParsedEntry>;
}

type EntryStart = Pick<ParsedEntry, "type" | "line" | "heading"> & { offset: number };

export function parseImportFile(rawContent: string): ParsedFile {
  const content = stripBom(rawContent).replace(
    hasCrLineEnds(rawContent) ? /\r\n?/g : /\r\n/g,
    "\n",
  );
  const { starts, conflictLine, unclosedLine } = findEntryStarts(content.split("\n"));
  function* parseEntries(): Generator<ParsedEntry> {
    for (const [index, start] of starts.entries()) {
      const lines = content.slice(start.offset, starts[index + 1]?.offset).split("\n");
      yield parseFileEntry(start, lines);
    }
  }
  const preamble = content.slice(0, starts[0]?.offset);
  return {
    preamble,
    unclosedLine,
    entryCount: starts.length,
    conflictLine,
    entries: parseEntries(),
  };
}

function parseFileEntry(
  { type, line, heading }: EntryStart,
  [title = "", ...body]: string[],
): ParsedEntry {
  const parseLines = (lines: string[]): ParsedEntry => ({
    type,
    line,
    heading: decodeValue(heading),
    ...parseBody(type, [title, ...applyBoldNames(type, lines)]),
  });
  const boldBody = applyBoldNames(type, body);
  const end = findEntryEnd(type, boldBody, findMinEntryEnd(type, boldBody));
  const parsedEntry = parseLines(body.slice(0, end));
  const hasUserText = body.slice(end).some((line) => !isBlank(line) && !RULE_PATTERN.test(line));
  return hasUserText ? { ...parsedEntry, legacy: parseLines(body) } : parsedEntry;
}

/** Returns the first index in `body` at which the entry can end without cutting a delimited text. */
function findMinEntryEnd(type: FileType, body: string[]): number {
  const names = body.map(getFieldName);
  const textStartIndex = names.indexOf(GRAMMAR[type].text);
  if (textStartIndex < 0) return body.findIndex((line) => !isBlank(line)) + 1;
  const end = findTextEnd(type, names, textStartIndex);
  return end < body.length ? end : textStartIndex + 1;
}

function findEntryStarts(
  lines: string[],
): { starts: EntryStart[] } & Pick<ParsedFile, "conflictLine" | "unclosedLine"> {
  const starts: EntryStart[] = [];
  let conflictLine: number | undefined;
  let unclosedLine: number | undefined;
  let [offset, isExample, isInText] = [0, false, false];
  lines.forEach((line, index) => {
    const currentStart = starts.at(-1);
    if (!currentStart) isExample = isInExample(line, isExample);
    unclosedLine = isExample ? (unclosedLine ?? index + 1) : undefined;
    const start = isExample ? undefined : parseEntryHeading(lines, index, isInText);
    if (start) {
      starts.push({ type: start.type, heading: start.heading, line: index + 1, offset });
      isInText = false;
    } else if (currentStart) {
      const { text, afterText } = GRAMMAR[currentStart.type];
      const name = getFieldName(line);
      isInText = name === text || (isInText && name !== afterText);
    }
    if (!isInText && isConflictStart(lines, index)) conflictLine ??= index + 1;
    offset += line.length + 1;
  });
  return { starts, conflictLine, unclosedLine };
}

/**
 * Returns true if a conflict marker at `index` precedes a field or an entry heading. Any other
 * marker is part of a value.
 */
function isConflictStart(lines: string[], index: number): boolean {
  if (!lines[index]?.startsWith("<<<<<<< ")) return false;
  const nextIndex = findNextNonBlank(lines, index);
  return (
    getFieldName(lines[nextIndex]) !== undefined ||
    parseEntryHeading(lines, nextIndex, false) !== undefined
  );
}

function findNextNonBlank(lines: string[], index: number): number {
  let nextIndex = index + 1;
  while (lines[nextIndex]?.trim() === "") nextIndex++;
  return nextIndex;
}

/**
 * Returns true if `line` is in a code fence or an HTML comment, where a template's preamble shows
 * an example entry.
 */
function isInExample(line: string, isPreviousLineInExample: boolean): boolean {
  if (/^ {0,3}(```|~~~)/.test(line)) return !isPreviousLineInExample;
  return !line.includes("-->") && (isPreviousLineInExample || line.startsWith("<!--"));
}

function parseEntryHeading(
  lines: string[],
  index: number,
  isInText: boolean,
): { type: FileType; heading: string } | undefined {
  const title = HEADING_PATTERN.exec(lines[index] ?? "")?.[1]?.trim();
  if (title === undefined) return undefined;
  const firstField = getFieldName(lines[findNextNonBlank(lines, index)]);
  if (isInText && firstField === undefined) return undefined;
  const plainTitle = title.replace(/^(\*\*|`)(.+?)\1/, "$2");
  if (/^cap-\S/i.test(plainTitle)) return { type: "capture", heading: plainTitle };
  if (/^override\s?:/i.test(plainTitle) || (!isInText && firstField === GRAMMAR.override.text)) {
    return { type: "override", heading: plainTitle.replace(/^override[\s:–—-]+/i, "") };
  }
  return firstField === GRAMMAR.capture.text ? { type: "capture", heading: title } : undefined;
}

/** Parses the `lines` of one entry, of which the first is its heading. */
function parseBody(type: FileType, lines: string[]): EntryBody {
  const names = lines.map(getFieldName);
  const textStartIndex = names.indexOf(GRAMMAR[type].text);
  // Without a text field, the text starts directly under the heading.
  const firstFieldIndex = names.findIndex((name) => name !== undefined);
  const unlabeledTextEnd = firstFieldIndex < 0 ? lines.length : firstFieldIndex;
  const end = textStartIndex < 0 ? unlabeledTextEnd : findTextEnd(type, names, textStartIndex);
  const untrimmedLines =
    textStartIndex < 0
      ? lines.slice(1, end)
      : [
          FIELD_PATTERN.exec(lines[textStartIndex] ?? "")?.[2] ?? "",
          ...lines.slice(textStartIndex + 1, end),
        ];
  const textLines =
    textStartIndex >= 0 && end < lines.length ? untrimmedLines : trimSeparators(untrimmedLines);
  const parsedFields = [
    ...parseFields(lines, 1, textStartIndex),
    ...parseFields(lines, end, lines.length),
  ];
  return {
    text: decodeValue(textLines.join("\n")),
    fields: parsedFields.map(({ name, value }) => [name, value]),
    fieldRanges: parsedFields.map(({ range }) => range),
    lineCount: Math.max(
      Math.max(textStartIndex, 1) + textLines.length,
      parsedFields.at(-1)?.range.end ?? 0,
    ),
  };
}

/**
 * Returns the index of the line after the text. The text and later values can both quote a field
 * name, so the standard pair of consecutive fields takes precedence.
 */
function findTextEnd(
  type: FileType,
  names: (string | undefined)[],
  textStartIndex: number,
): number {
  const { afterText, others } = GRAMMAR[type];
  const isAfterStart = (index: number): boolean => index > textStartIndex;
  const pairIndex = names.findLastIndex(
    (name, index) => name === afterText && names[index + 1] === others[0],
  );
  const defaultEndIndex =
    [pairIndex, names.lastIndexOf(afterText)].find(isAfterStart) ?? names.length;
  // Any other field ends the text only if the entry would otherwise lack that field.
  const requiredNames = defaultEndIndex < names.length ? others.slice(0, 1) : others;
  const requiredFieldIndexes = requiredNames
    .map((name) => names.lastIndexOf(name))
    .filter(isAfterStart);
  return Math.min(defaultEndIndex, ...requiredFieldIndexes);
}

/** Parses the fields in `lines`, from `startIndex` up to but excluding `endIndex`. */
function parseFields(
  lines: string[],
  startIndex: number,
  endIndex: number,
): { name: string; value: string; range: LineRange }[] {
  const fields: { name: string; start: number; valueLines: string[] }[] = [];
  let openValueLines: string[] | undefined;
  for (let index = startIndex; index < endIndex; index++) {
    const line = lines[index] ?? "";
    const [, name, value = ""] = FIELD_PATTERN.exec(line) ?? [];
    if (name?.trim()) {
      const valueLines = [value];
      fields.push({ name: decodeValue(name), start: index, valueLines });
      openValueLines =
        SINGLE_LINE_FIELD_PATTERN.test(name.trim()) && value.trim() ? undefined : valueLines;
    } else if (openValueLines) {
      openValueLines.push(line);
    } else if (!isSeparator(line)) {
      fields.push({ name: "Remark", start: index, valueLines: (openValueLines = [line]) });
    }
  }
  return fields.map(({ name, start, valueLines }) => {
    const trimmedLines = trimSeparators(valueLines);
    const range = { start, end: start + trimmedLines.length };
    return { name, value: decodeValue(trimmedLines.join("\n")), range };
  });
}

/**
 * Removes the trailing blank lines, rules and group headings that separate one entry from the next.
 */
function trimSeparators(lines: string[]): string[] {
  const lastIndex = lines.findLastIndex(
    (line, index) =>
      index === 0 ||
      !isSeparator(line) ||
      (HEADING_PATTERN.test(line) && !isSeparator(lines[index - 1] ?? "")),
  );
  return lines.slice(0, lastIndex + 1);
}

/** Unescapes `rawValue` only if export would have produced it. Other HTML entities are literal. */
function decodeValue(rawValue: string): string {
  const trimmedValue = rawValue.trim();
  if (!trimmedValue.includes("&#x")) return trimmedValue;
  const value = unescapeValue(trimmedValue);
  const escapedValue = escapeValue(value);
  return escapedValue === trimmedValue || escapeComments(escapedValue) === trimmedValue
    ? value
    : trimmedValue;
}

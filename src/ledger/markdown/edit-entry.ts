import { escapeValue } from "../../model/fields.ts";
import type { FieldChanges } from "./field-changes.ts";
import {
  applyBoldNames,
  escapeComments,
  FIELD_PATTERN,
  getFieldName,
  isBlank,
  listStandardNames,
  RULE_PATTERN,
  SINGLE_LINE_FIELD_PATTERN,
  UNKNOWN_TIME,
} from "./grammar.ts";
import { parseImportFile, type ParsedEntry } from "./parse.ts";

/* Edits the lines of one entry. Each line includes its line end. */

/** The fields that an export adds to those of the format. */
const EXPORTED_FIELD_NAMES = ["dated", "marked", "outcome", "only-on"];

/**
 * Returns the entry's `lines` with `changes` applied, using `lineEnd` for new lines. Returns
 * undefined if the result would be parsed with another text, and so be imported as a new entry.
 */
export function applyFieldChanges(
  parsedEntry: ParsedEntry,
  [heading = "", ...body]: string[],
  { replaced, added }: FieldChanges,
  lineEnd: string,
): string[] | undefined {
  const formatValue = (value: string): string =>
    escapeComments(escapeValue(value)).replaceAll("\n", lineEnd);
  const lines = [heading, ...applyBoldNames(parsedEntry.type, body)];
  const editedLines = [...lines];
  for (const [index, { start, end }] of parsedEntry.fieldRanges.entries()) {
    if (!replaced.has(index)) continue;
    const [line = "", value] = [lines[start], replaced.get(index)];
    const prefix = line.slice(0, line.length - (FIELD_PATTERN.exec(line)?.[2]?.length ?? 0));
    const suffix = /\s*$/.exec(lines[end - 1] ?? "")?.[0];
    editedLines.fill("", start, end);
    if (value !== undefined) editedLines[start] = `${prefix} ${formatValue(value)}${suffix}`;
  }
  // Once the names are bold, a text with no `Captured` below it extends over a next entry without fields.
  const needsCaptured =
    parsedEntry.type === "capture" &&
    !body.some((line) => FIELD_PATTERN.test(line)) &&
    lines.some((line) => getFieldName(line) === "text") &&
    !lines.some((line) => getFieldName(line) === "captured");
  const fields = needsCaptured ? [["Captured", UNKNOWN_TIME] as const, ...added] : added;
  // Prose below a multi-line field would become part of its value.
  const canPrecedeProse = !needsCaptured && SINGLE_LINE_FIELD_PATTERN.test(added.at(-1)?.[0] ?? "");
  const updatedLines = editedLines.toSpliced(
    canPrecedeProse ? findSingleLineFieldsEnd(parsedEntry) : parsedEntry.lineCount,
    0,
    ...fields.map(([name, value]) => `**${escapeValue(name)}:** ${formatValue(value)}${lineEnd}`),
  );
  const [reparsedEntry, ...extraEntries] = parseImportFile(updatedLines.join("")).entries;
  const hasSameText = [reparsedEntry?.text, reparsedEntry?.legacy?.text].includes(parsedEntry.text);
  return hasSameText && extraEntries.length === 0 ? updatedLines : undefined;
}

/** Returns the index of the line after the last single-line field, or else `lineCount`. */
const findSingleLineFieldsEnd = ({ fields, fieldRanges, lineCount }: ParsedEntry): number =>
  fieldRanges[fields.findLastIndex(([name]) => SINGLE_LINE_FIELD_PATTERN.test(name))]?.end ??
  lineCount;

/**
 * Returns the paragraphs that follow the last field name in the entry's `lines`. A tombstone does
 * not record whether they belonged to the entry, so they are preserved when it is removed.
 */
function getTrailingParagraphs(parsedEntry: ParsedEntry, lines: string[]): string[] {
  const boldLines = applyBoldNames(parsedEntry.type, lines);
  const lastNamedRange = parsedEntry.fieldRanges.findLast(({ start }) =>
    FIELD_PATTERN.test(boldLines[start] ?? ""),
  );
  const endsWithText = parsedEntry.fieldRanges.at(-1)?.end !== parsedEntry.lineCount;
  if (!lastNamedRange || endsWithText) return [];
  const blankIndex = lines.findIndex(
    (line, index) => index > lastNamedRange.start && isBlank(line),
  );
  return blankIndex < 0 ? [] : lines.slice(blankIndex);
}

/**
 * Returns the entry's `lines` that are preserved when it is removed: custom fields, remarks and
 * trailing paragraphs.
 */
export function getUserLines(parsedEntry: ParsedEntry, lines: string[]): string[] {
  const paragraphs = getTrailingParagraphs(parsedEntry, lines);
  const standardNames = [...listStandardNames(parsedEntry.type), ...EXPORTED_FIELD_NAMES];
  const customLines = parsedEntry.fieldRanges.flatMap(({ start, end }, index) =>
    standardNames.includes(parsedEntry.fields[index]?.[0].toLowerCase() ?? "")
      ? []
      : lines.slice(start, Math.min(end, lines.length - paragraphs.length)),
  );
  return [...customLines, ...paragraphs];
}

/** Returns the number of blank lines and rules from `startIndex`, if no other text needs them as a delimiter. */
export function countSeparatorLines(lines: string[], startIndex: number): number {
  let index = startIndex;
  while (isBlank(lines[index]) || RULE_PATTERN.test(lines[index] ?? "")) index++;
  return /^(#{1,3} |$)/.test(lines[index] ?? "") ? index - startIndex : 0;
}

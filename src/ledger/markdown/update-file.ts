import { hasEvent, type Entry } from "../../model/entry.ts";
import { stripBom } from "../../plan/markdown.ts";
import { detectLineEnding, getBom, splitRawLines } from "../../plan/splice.ts";
import { GsdError } from "../../system/errors.ts";
import { formatExcerpt } from "../../system/text.ts";
import { applyFieldChanges, countSeparatorLines, getUserLines } from "./edit-entry.ts";
import { decideFieldChanges } from "./field-changes.ts";
import { formatFileEntry } from "./format.ts";
import { hasCrLineEnds, isBlank } from "./grammar.ts";
import { hasUnimportedFields } from "./import-candidate.ts";
import { matchStoredEntries } from "./match.ts";
import { parseImportFile, type ParsedEntry } from "./parse.ts";
import type { ImportSource, SourceEntry } from "./source.ts";

export interface FileUpdate {
  content: string;
  /** One line for each entry or field that was kept although it differs from the ledger. */
  warnings: string[];
  /** True if `import` would add something from this file to the ledger. */
  hasUnimportedText: boolean;
}

/** A file during an update. Edits keep each line at its index; a deleted line is the empty string. */
interface LineBuffer {
  lines: string[];
  lineEnd: string;
  warnings: string[];
}

/**
 * Returns the content of `source` with its entries updated in place, its redacted entries removed,
 * and the missing `entries` appended. All other bytes are kept. `entriesById` is the whole ledger.
 */
export async function updateExportFile(
  file: string,
  source: ImportSource,
  entries: Entry[],
  entriesById: ReadonlyMap<string, Entry>,
): Promise<FileUpdate> {
  const buffer = createBuffer(source.content);
  const presentIds = new Set<string>();
  const redactedEntries: ParsedEntry[] = [];
  let hasUnimportedText = false;
  for await (const chunk of source.chunks) {
    const matches = matchStoredEntries(chunk, () => entriesById);
    for (const sourceEntry of chunk) {
      const forms = [sourceEntry, ...(sourceEntry.legacy ? [sourceEntry.legacy] : [])];
      const matchedForms = forms.filter((form) => matches.has(form));
      const [form] = matchedForms;
      const storedEntry = matches.get(form);
      if (!form || !storedEntry) {
        addWarning(buffer, sourceEntry.parsedEntry, "is not in the ledger, and was kept");
        hasUnimportedText = true;
        continue;
      }
      presentIds.add(storedEntry.id);
      hasUnimportedText ||= matchedForms.every(({ candidate }) =>
        hasUnimportedFields(storedEntry, candidate),
      );
      if (hasEvent(storedEntry, "redacted")) redactedEntries.push(sourceEntry.parsedEntry);
      else updateEntry(buffer, form, storedEntry);
    }
  }

  for (const parsedEntry of redactedEntries) removeEntry(buffer, parsedEntry);
  const missingEntries = entries.filter(({ id }) => !presentIds.has(id));
  if (missingEntries.length > 0 && source.unclosedLine)
    throw createUnclosedError(file, source.unclosedLine);
  const content = serializeBuffer(buffer, source.content, missingEntries.map(formatFileEntry));
  const expectedCount = source.entryCount - redactedEntries.length + missingEntries.length;
  if (parseImportFile(content).entryCount !== expectedCount)
    throw createAmbiguousError(file, redactedEntries[0]?.line ?? buffer.lines.length);
  return {
    content,
    warnings: [...buffer.warnings, ...source.skipped.map((line) => `${line}, and was kept`)],
    hasUnimportedText,
  };
}

/** Splits `content` into lines that all have a line end, including the last. */
function createBuffer(content: string): LineBuffer {
  const usesCr = hasCrLineEnds(content) && !content.includes("\n");
  const lineEnd = usesCr ? "\r" : detectLineEnding(content);
  const terminatedContent = isTerminated(content) ? content : content + lineEnd;
  const lines = hasCrLineEnds(content)
    ? stripBom(terminatedContent).split(/(?<=\n|\r(?!\n))/)
    : splitRawLines(terminatedContent);
  return { lines, lineEnd, warnings: [] };
}

const isTerminated = (content: string): boolean =>
  content.endsWith("\n") || (hasCrLineEnds(content) && content.endsWith("\r"));

/**
 * Joins the lines and appends `blocks`. If `blocks` is empty and `originalContent` has no final
 * line end, none is added.
 */
function serializeBuffer(
  { lines, lineEnd }: LineBuffer,
  originalContent: string,
  blocks: string[],
): string {
  const body = getBom(originalContent) + lines.join("");
  if (blocks.length === 0)
    return isTerminated(originalContent) ? body : body.slice(0, -lineEnd.length);
  const separator = isBlank(lines.findLast((line) => line !== "") ?? "") ? "" : "\n";
  return body + `${separator}${blocks.join("\n\n")}\n`.replaceAll("\n", lineEnd);
}

function updateEntry(buffer: LineBuffer, source: SourceEntry, storedEntry: Entry): void {
  const { parsedEntry } = source;
  const changes = decideFieldChanges(source, storedEntry);
  for (const index of changes.conflicts) {
    const name = formatExcerpt(source.maskedFields[index]?.[0] ?? "");
    const line = parsedEntry.line + (parsedEntry.fieldRanges[index]?.start ?? 0);
    buffer.warnings.push(
      `line ${line}: ${name} differs from ${storedEntry.id} in the ledger, and was kept`,
    );
  }
  if (changes.replaced.size + changes.added.length === 0) return;
  const lines = getEntryLines(buffer, parsedEntry);
  const editedLines = applyFieldChanges(parsedEntry, lines, changes, buffer.lineEnd);
  if (editedLines) return replaceLines(buffer, parsedEntry, parsedEntry.lineCount, editedLines);
  const field = parsedEntry.type === "capture" ? "Captured" : "Scope";
  addWarning(buffer, parsedEntry, `was not updated, because no ${field} field follows its text`);
}

function removeEntry(buffer: LineBuffer, parsedEntry: ParsedEntry): void {
  const { line, lineCount } = parsedEntry;
  const userLines = getUserLines(parsedEntry, getEntryLines(buffer, parsedEntry));
  if (userLines.length === 0) {
    const separatorCount = countSeparatorLines(buffer.lines, line - 1 + lineCount);
    return replaceLines(buffer, parsedEntry, lineCount + separatorCount, []);
  }
  // The rule keeps import from adding those lines to the previous entry.
  replaceLines(buffer, parsedEntry, lineCount, [
    `${buffer.lineEnd}---${buffer.lineEnd}`,
    ...(isBlank(userLines[0]) ? [] : [buffer.lineEnd]),
    ...userLines,
  ]);
  buffer.warnings.push(
    `line ${line}: removed a redacted entry, but kept the custom fields and paragraphs below it`,
  );
}

const getEntryLines = ({ lines }: LineBuffer, { line, lineCount }: ParsedEntry): string[] =>
  lines.slice(line - 1, line - 1 + lineCount);

/** Replaces `lineCount` lines, starting at the heading of the given entry, with `replacement`. */
function replaceLines(
  { lines }: LineBuffer,
  { line }: ParsedEntry,
  lineCount: number,
  replacement: string[],
): void {
  lines.fill("", line, line - 1 + lineCount);
  lines[line - 1] = replacement.join("");
}

function addWarning({ warnings }: LineBuffer, { line, type }: ParsedEntry, message: string): void {
  warnings.push(`line ${line}: this ${type} ${message}`);
}

const createUnclosedError = (file: string, line: number): GsdError =>
  new GsdError({
    code: "export-would-lose",
    message: `cannot append entries to ${file}: the code fence or comment at line ${line} is never closed`,
    hint: "close it, then run `git gsd export` again; nothing was written",
  });

const createAmbiguousError = (file: string, line: number): GsdError =>
  new GsdError({
    code: "export-would-lose",
    message: `cannot update ${file}: an entry near line ${line} would become part of the text above it`,
    hint: "start each entry's text with `**Text:**` or `**Change:**`, then run `git gsd export` again; nothing was written",
  });

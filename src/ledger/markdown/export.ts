import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { hasEvent, type Entry } from "../../model/entry.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { formatCount } from "../../system/text.ts";
import { readEntryTrees } from "../read.ts";
import {
  assertLedgerRefNotBroken,
  createDamagedLedgerError,
  type LedgerSnapshot,
} from "../snapshot.ts";
import { formatFileEntry } from "./format.ts";
import type { FileType } from "./grammar.ts";
import { findImportFiles } from "./import-files.ts";
import { FILE_NAMES, readImportSource } from "./source.ts";
import { updateExportFile, type FileUpdate } from "./update-file.ts";

const PREAMBLES = {
  capture: "# Captures",
  override: "# GSD Overrides\n\nUser-issued overrides that supersede plan document content.\n\n---",
};

export interface ExportedFile extends Omit<FileUpdate, "content"> {
  file: string;
  type: FileType;
  entries: number;
}

export const formatExportFile = (type: FileType, entries: Entry[]): string =>
  `${[PREAMBLES[type], ...entries.map(formatFileEntry)].join("\n\n")}\n`;

export const readExportableEntries = (snapshot: LedgerSnapshot, type: FileType): Entry[] =>
  readAllEntries(snapshot, type).filter(isExportable);

const isExportable = (entry: Entry): boolean => !hasEvent(entry, "redacted");

/** Returns the entries of `type`, including redacted ones. Throws if any is damaged. */
function readAllEntries(snapshot: LedgerSnapshot, type: FileType): Entry[] {
  assertLedgerRefNotBroken(snapshot);
  const { entries, readErrors } = readEntryTrees(snapshot, [`${type}s`]);
  if (readErrors.length > 0)
    throw createDamagedLedgerError(`${formatCount(readErrors.length, type)} cannot be read`);
  return entries;
}

/** Creates both files in `planDir` or updates them in place. Writes neither if one cannot be updated. */
export async function exportFiles(
  snapshot: LedgerSnapshot,
  planDir: string,
): Promise<ExportedFile[]> {
  const types = ["capture", "override"] as const;
  const storedEntries = types.flatMap((type) => readAllEntries(snapshot, type));
  const entriesById = new Map(storedEntries.map((entry) => [entry.id, entry]));
  const exportedFiles: ExportedFile[] = [];
  const changedFiles = new Map<string, string>();
  for (const type of types) {
    const existingPath = findImportFiles(planDir).find(
      (file) => basename(file).toLowerCase() === FILE_NAMES[type].toLowerCase(),
    );
    const file = existingPath ?? join(planDir, FILE_NAMES[type]);
    const entries = storedEntries.filter((entry) => entry.type === type && isExportable(entry));
    const source = existingPath === undefined ? undefined : await readImportSource(existingPath);
    const { content, ...report } = source?.content
      ? await updateExportFile(file, source, entries, entriesById)
      : { content: formatExportFile(type, entries), warnings: [], hasUnimportedText: false };
    if (content !== source?.content) changedFiles.set(file, content);
    exportedFiles.push({ file, type, entries: entries.length, ...report });
  }
  mkdirSync(planDir, { recursive: true });
  for (const [file, content] of changedFiles) replaceFile(file, content);
  return exportedFiles;
}

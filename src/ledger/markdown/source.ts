import { isUtf8 } from "node:buffer";
import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { MAX_TEXT_BYTES } from "../../model/constants.ts";
import { maskSecrets } from "../../secrets/mask.ts";
import { getSystemErrorReason, GsdError } from "../../system/errors.ts";
import { formatExcerpt } from "../../system/text.ts";
import { limitHeapGrowth } from "../heap-growth.ts";
import { createImportCandidate, type ImportCandidate } from "./import-candidate.ts";
import { parseImportFile, type Fields, type ParsedEntry } from "./parse.ts";

export const FILE_NAMES = { capture: "CAPTURES.md", override: "OVERRIDES.md" } as const;

const MAX_FILE_MIB = 64;
const MAX_FILE_BYTES = MAX_FILE_MIB * 1024 * 1024;

/** The maximum number of parsed entries in memory at once. */
const CHUNK_SIZE = 25_000;
const PROGRESS_INTERVAL = 250;

export type ImportProgressCallback = (processedCount: number, totalCount: number) => void;

/** One entry of a file. */
export interface SourceEntry {
  /** The entry as parsed, with any secret unmasked. */
  parsedEntry: ParsedEntry;
  /** The masked values of `parsedEntry.fields`, in the same order. */
  maskedFields: Fields;
  candidate: ImportCandidate;
  /** Another form in which the ledger may hold it: `parsedEntry.legacy`, or its text unmasked. */
  legacy?: SourceEntry;
}

export interface ImportSource {
  /** The whole file, including any byte order mark. */
  content: string;
  /** The number of entries, including those that are skipped. */
  entryCount: number;
  /** See `ParsedFile`. */
  unclosedLine?: number;
  chunks: AsyncIterable<SourceEntry[]>;
  /** One message for each entry skipped in the chunks read so far. */
  skipped: string[];
  /** One message for each entry in which a secret was masked. */
  masked: string[];
}

/**
 * Reads the entries of `file` and masks their secrets. Invalid entries are skipped. Throws
 * `unreadable-file` if `file` cannot be read, is too large, is not UTF-8 or has a merge conflict.
 */
export async function readImportSource(
  file: string,
  onProgress?: ImportProgressCallback,
): Promise<ImportSource> {
  limitHeapGrowth();
  const content = await readUtf8File(file);
  const { unclosedLine, entryCount, conflictLine, entries } = parseImportFile(content);
  if (conflictLine) {
    throw createUnreadableFileError(
      file,
      `it has a merge conflict at line ${conflictLine}`,
      "resolve the conflict",
    );
  }
  const skipped: string[] = [];
  const masked: string[] = [];
  async function* readChunks(): AsyncGenerator<SourceEntry[]> {
    const chunk: SourceEntry[] = [];
    let processedCount = 0;
    for (const parsedEntry of entries) {
      if (processedCount++ % PROGRESS_INTERVAL === 0) onProgress?.(processedCount - 1, entryCount);
      const skipReason = getSkipReason(parsedEntry);
      if (skipReason) {
        // The heading of a skipped entry can have any length.
        const { text: heading } = await maskSecrets(parsedEntry.heading.slice(0, MAX_TEXT_BYTES));
        skipped.push(`line ${parsedEntry.line}: '${formatExcerpt(heading)}' ${skipReason}`);
        continue;
      }
      const { maskedEntry, kinds } = await maskEntrySecrets(parsedEntry);
      if (kinds.length > 0) masked.push(`line ${parsedEntry.line}: ${kinds.join(", ")}`);
      const legacy = await createLegacyEntry(parsedEntry, maskedEntry);
      chunk.push({ ...createSourceEntry(parsedEntry, maskedEntry), legacy });
      if (chunk.length === CHUNK_SIZE) yield chunk.splice(0);
    }
    yield chunk;
  }
  return { content, entryCount, unclosedLine, chunks: readChunks(), skipped, masked };
}

const createSourceEntry = (parsedEntry: ParsedEntry, maskedEntry: ParsedEntry): SourceEntry => ({
  parsedEntry,
  maskedFields: maskedEntry.fields,
  candidate: createImportCandidate(maskedEntry),
});

async function createLegacyEntry(
  parsedEntry: ParsedEntry,
  maskedEntry: ParsedEntry,
): Promise<SourceEntry | undefined> {
  const { legacy, text } = parsedEntry;
  if (legacy && !getSkipReason(legacy))
    return createSourceEntry(legacy, (await maskEntrySecrets(legacy)).maskedEntry);
  if (maskedEntry.text === text) return undefined;
  // The ledger may hold a text whose secret was not detected when it was imported.
  return createSourceEntry(parsedEntry, { ...maskedEntry, text });
}

function getSkipReason({ heading, text, fields }: ParsedEntry): string | undefined {
  const limit = `${MAX_TEXT_BYTES / 1024} KiB`;
  if (text === "") return "has no text";
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) return `has more than ${limit} of text`;
  const isOversized = Buffer.byteLength(heading + JSON.stringify(fields)) > MAX_TEXT_BYTES;
  return isOversized ? `has more than ${limit} in its other fields` : undefined;
}

async function maskEntrySecrets(
  parsedEntry: ParsedEntry,
): Promise<{ maskedEntry: ParsedEntry; kinds: string[] }> {
  const kinds = new Set<string>();
  const maskValue = async (value: string): Promise<string> => {
    const result = await maskSecrets(value);
    for (const kind of result.kinds) kinds.add(kind);
    return result.text;
  };
  const fields: Fields = [];
  for (const [rawName, rawValue] of parsedEntry.fields) {
    // The name is context for the value, as in `**Token:** <hex>`.
    const name = await maskValue(rawName);
    const line = await maskValue(`${name}: ${rawValue}`);
    fields.push([name, line.startsWith(`${name}: `) ? line.slice(name.length + 2) : line]);
  }
  const [heading, text] = [await maskValue(parsedEntry.heading), await maskValue(parsedEntry.text)];
  return { maskedEntry: { ...parsedEntry, heading, text, fields }, kinds: [...kinds] };
}

async function readUtf8File(file: string): Promise<string> {
  const sizeMessage = `it is larger than ${MAX_FILE_MIB} MiB`;
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error(sizeMessage);
    // `stat` reports no size for a pipe, so the read is bounded too.
    const bytes = await buffer(createReadStream(file, { end: MAX_FILE_BYTES }));
    if (bytes.length > MAX_FILE_BYTES) throw new Error(sizeMessage);
    if (!isUtf8(bytes)) throw new Error(`it is not UTF-8 at line ${findInvalidLine(bytes)}`);
    return bytes.toString();
  } catch (error) {
    throw createUnreadableFileError(
      file,
      getSystemErrorReason(error),
      `specify a Markdown file of at most ${MAX_FILE_MIB} MiB, saved as UTF-8`,
    );
  }
}

/** Returns the number, from 1, of the first line of `bytes` that is not valid UTF-8. */
const findInvalidLine = (bytes: Buffer): number =>
  bytes
    .toString("latin1")
    .split("\n")
    .findIndex((line) => !isUtf8(Buffer.from(line, "latin1"))) + 1;

const createUnreadableFileError = (file: string, cause: string, hint: string): GsdError =>
  new GsdError({ code: "unreadable-file", message: `cannot read ${file}: ${cause}`, hint });

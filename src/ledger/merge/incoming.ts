import { diffTrees, type TreeDiffEntry } from "../../git/diff-tree.ts";
import { readObjectSizes, streamFileObjects } from "../../git/objects.ts";
import { MAX_TEXT_BYTES } from "../../model/constants.ts";
import type { Entry } from "../../model/entry.ts";
import { getErrorMessage, GsdError, isGsdError } from "../../system/errors.ts";
import { formatExcerpt } from "../../system/text.ts";
import { limitHeapGrowth } from "../heap-growth.ts";
import { parseIdFromPath, VERSION_PATH } from "../layout.ts";
import { parseEntry } from "../parse-entry.ts";
import type { LedgerSnapshot } from "../snapshot.ts";
import { normalizeEntry } from "./entries.ts";
import { hasValidLines, isLineFile } from "./line-files.ts";

/** The validated differences between another ledger and the local one. */
export interface IncomingChanges {
  entries: Entry[];
  lineFiles: Map<string, string>;
  /** The other ledger's content at each differing path; `undefined` if it lacks a local file. */
  differences: Map<string, string | undefined>;
  /** One message for each rejected file. */
  rejected: string[];
}

const MIB = 1024 * 1024;
const MAX_FILE_MIB = 2;
const MAX_TOTAL_MIB = 256;
const MAX_LISTING_MIB = 128;

export function readIncomingChanges(
  { repo, commit }: LedgerSnapshot,
  otherCommit: string,
): IncomingChanges {
  const incoming: IncomingChanges = {
    entries: [],
    lineFiles: new Map(),
    differences: new Map(),
    rejected: [],
  };
  const rejectFile = (path: string, reason: string): void =>
    void incoming.rejected.push(`${formatExcerpt(path, 80)}: ${formatExcerpt(reason, 120)}`);

  const candidateFiles: { path: string; oid: string }[] = [];
  for (const { path, after } of listChangedFilesWithLimit({ repo, commit }, otherCommit)) {
    if (path === VERSION_PATH) continue;
    if (!after) incoming.differences.set(path, undefined);
    else if (after.mode !== "100644") rejectFile(path, "it is not a regular file");
    else if (!parseIdFromPath(path) && !isLineFile(path))
      rejectFile(path, "it is not a valid ledger path");
    else candidateFiles.push({ path, oid: after.oid });
  }

  const sizes = readObjectSizes(
    repo,
    candidateFiles.map(({ oid }) => oid),
  );
  let totalBytes = 0;
  const readableFiles = candidateFiles.filter(({ path }, index) => {
    const size = sizes[index] ?? NaN;
    const isWithinLimit = size <= MAX_FILE_MIB * MIB;
    if (isWithinLimit) totalBytes += size;
    else rejectFile(path, `it is missing, or larger than ${MAX_FILE_MIB} MiB`);
    return isWithinLimit;
  });
  if (totalBytes > MAX_TOTAL_MIB * MIB) throw createLedgerTooLargeError();

  limitHeapGrowth();
  for (const [{ path }, object] of streamFileObjects(repo, readableFiles)) {
    try {
      addIncomingFile(incoming, path, object?.content.toString() ?? "");
    } catch (error) {
      rejectFile(path, getErrorMessage(error));
    }
  }
  return incoming;
}

function addIncomingFile(incoming: IncomingChanges, path: string, content: string): void {
  const id = parseIdFromPath(path);
  if (id) incoming.entries.push(validateEntry(normalizeEntry(parseEntry(id, content))));
  else if (hasValidLines(path, content)) incoming.lineFiles.set(path, content);
  else throw new Error("one of its lines is not valid");
  incoming.differences.set(path, content);
}

function validateEntry(entry: Entry): Entry {
  const { text, captured, history } = entry;
  if (text === "") throw new Error("it has no text");
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) throw new Error("its text exceeds the size limit");
  const timestamps = [captured, ...history.map(({ at }) => at)];
  if (timestamps.some((timestamp) => Number.isNaN(Date.parse(timestamp))))
    throw new Error("it has an invalid timestamp");
  // An event with a huge `seq` would sort after all later events and exhaust the sequence numbers.
  if (history.some(({ seq }, index) => seq < 1 || seq > index + 1)) {
    throw new Error("it has an invalid event sequence number");
  }
  return entry;
}

function listChangedFilesWithLimit(
  { repo, commit }: Pick<LedgerSnapshot, "repo" | "commit">,
  otherCommit: string,
): TreeDiffEntry[] {
  try {
    return diffTrees(repo, commit, otherCommit, MAX_LISTING_MIB * MIB);
  } catch (error) {
    throw isGsdError(error, "too-much-output") ? createLedgerTooLargeError() : error;
  }
}

const createLedgerTooLargeError = (): GsdError =>
  new GsdError({
    code: "ledger-too-large",
    message: `the other ledger differs by more than ${MAX_TOTAL_MIB} MiB or a million files`,
    hint: "ask its author to check its content; the local ledger is unchanged",
  });

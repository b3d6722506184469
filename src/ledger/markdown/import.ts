import { appendEvents, type Actor, type Entry } from "../../model/entry.ts";
import { compareStrings } from "../../system/compare.ts";
import { formatCount } from "../../system/text.ts";
import type { Ledger } from "../ledger.ts";
import { readLedgerSnapshot, type LedgerSnapshot } from "../snapshot.ts";
import { readEntriesById } from "../stored-entries.ts";
import {
  applyImportCandidate,
  assignFallbackIds,
  isSameEntry,
  type ImportCandidate,
} from "./import-candidate.ts";

export interface ImportSummary {
  captures: number;
  overrides: number;
  /** The number of existing entries that the file resolves or adds fields to. */
  updated: number;
  unchanged: number;
  /** New entries whose id was already in use. */
  renamed: { heading: string; id: string }[];
}

interface ImportBatchResult {
  added: { entry: Entry; candidate: ImportCandidate }[];
  updated: Entry[];
  /** Candidates whose id is in use, with the fallback ids to retry. */
  collisions: ImportCandidate[];
}

/**
 * Bounds the memory use of one commit, and the window in which a concurrent write forces a retry.
 */
const BATCH_SIZE = 2500;

/** Stores the new or changed candidates. Idempotent, so a repeat completes an interrupted import. */
export async function storeImportCandidates(
  ledger: Ledger,
  sourceName: string,
  chunks: AsyncIterable<ImportCandidate[]>,
): Promise<ImportSummary> {
  const summary: ImportSummary = {
    captures: 0,
    overrides: 0,
    updated: 0,
    unchanged: 0,
    renamed: [],
  };
  for await (const candidates of chunks) storeChunk(ledger, sourceName, candidates, summary);
  return summary;
}

/** Stores `candidates` in batches, and retries those with an id collision until none remains. */
function storeChunk(
  ledger: Ledger,
  sourceName: string,
  candidates: ImportCandidate[],
  summary: ImportSummary,
): void {
  for (let pendingCandidates = candidates; pendingCandidates.length > 0;) {
    // Sorted by id, each batch touches few trees, so no tree is read or written many times.
    const sortedCandidates = pendingCandidates.toSorted(({ entry: a }, { entry: b }) =>
      compareStrings(a.id, b.id),
    );
    const isFirstRound = pendingCandidates === candidates;
    pendingCandidates = [];
    for (let startIndex = 0; startIndex < sortedCandidates.length; startIndex += BATCH_SIZE) {
      const batch = sortedCandidates.slice(startIndex, startIndex + BATCH_SIZE);
      const { added, updated, collisions } = storeBatch(ledger, sourceName, batch);
      for (const { entry, candidate } of added) {
        summary[entry.type === "capture" ? "captures" : "overrides"]++;
        if (!isFirstRound) summary.renamed.push({ heading: candidate.heading, id: entry.id });
      }
      summary.updated += updated.length;
      summary.unchanged += batch.length - added.length - updated.length - collisions.length;
      pendingCandidates.push(...collisions);
    }
  }
}

function storeBatch(
  ledger: Ledger,
  sourceName: string,
  batch: ImportCandidate[],
): ImportBatchResult {
  let result!: ImportBatchResult;
  ledger.transact((snapshot, actor) => {
    result = computeBatchResult(snapshot, batch, actor);
    const entries = [...result.added.map(({ entry }) => entry), ...result.updated];
    const message = `import ${formatCount(entries.length, "entry", "entries")} from ${sourceName}`;
    return entries.length === 0 ? [] : [{ message, entries }];
  });
  // A snapshot caches every file written through it, so replace it to release that memory.
  ledger.snapshot = readLedgerSnapshot(ledger.repo);
  return result;
}

function computeBatchResult(
  snapshot: LedgerSnapshot,
  batch: ImportCandidate[],
  actor: Actor,
): ImportBatchResult {
  const entriesById = readEntriesById(
    snapshot,
    batch.map(({ entry }) => entry.id),
  );
  const result: ImportBatchResult = { added: [], updated: [], collisions: [] };
  for (const candidate of batch) {
    const storedEntry = entriesById.get(candidate.entry.id);
    if (!storedEntry) {
      const entry = appendEvents(candidate.entry, actor, candidate.event);
      entriesById.set(entry.id, entry);
      result.added.push({ entry, candidate });
    } else if (isSameEntry(storedEntry, candidate)) {
      const entry = applyImportCandidate(storedEntry, candidate, actor);
      if (!entry) continue;
      entriesById.set(entry.id, entry);
      result.updated.push(entry);
    } else {
      result.collisions.push(candidate);
    }
  }
  const collisions = assignFallbackIds(result.collisions, (ids) => readEntriesById(snapshot, ids));
  return { ...result, collisions };
}

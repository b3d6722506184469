import { archiveExcessRecords, MAX_OPEN_RECORDS } from "../src/records/archive.ts";
import { parseRecordRequest } from "../src/records/request.ts";
import { createRecord, createRecordChange } from "../src/records/store.ts";
import { createEntryChange, Ledger } from "../src/ledger/ledger.ts";
import { createLedgerEntry } from "../src/ledger/create-entry.ts";
import { appendEvents } from "../src/model/entry.ts";
import { RECORD_KINDS } from "../src/model/record.ts";
import { NO_POSITION } from "../src/model/constants.ts";
import {
  createScratchRepo,
  generateCaptureText,
  type ScratchDirectory,
} from "./scratch-directory.ts";

export const SMALL_PLAN = "fixtures/plans/nested";
const OPEN_ENTRY_COUNT = 200;
const BATCH_SIZE = 5000;

/** Returns a distinct id for each `sequenceNumber`, distributed like random ids. */
const createCaptureId = (sequenceNumber: number): string =>
  `CAP-${(Math.imul(sequenceNumber + 1, 2654435761) >>> 0).toString(16).padStart(8, "0")}`;

/**
 * Creates a ledger with one commit per capture. The last `openCount` are pending; the others are
 * confirmed notes.
 */
export function createRepoWithCaptures(
  entryCount: number,
  openCount = OPEN_ENTRY_COUNT,
): ScratchDirectory {
  const repo = createScratchRepo(SMALL_PLAN);
  const ledger = new Ledger(repo);
  const noteEvent = {
    type: "confirmed",
    classification: "note",
    resolution: "kept as a note",
    slice: "none/none",
    by: "built-in",
  } as const;
  for (let batchStart = 0; batchStart < entryCount; batchStart += BATCH_SIZE) {
    ledger.transact((snapshot, actor) =>
      Array.from({ length: Math.min(BATCH_SIZE, entryCount - batchStart) }, (_, index) => {
        const entry = createLedgerEntry(snapshot.repo, actor, {
          id: createCaptureId(batchStart + index),
          text: generateCaptureText(),
          position: NO_POSITION,
        });
        return createEntryChange(
          "capture",
          batchStart + index < entryCount - openCount
            ? appendEvents(entry, actor, noteEvent)
            : entry,
        );
      }),
    );
  }
  return repo;
}

export function generateCapturesFile(entryCount: number): string {
  const entries = Array.from({ length: entryCount }, (_, sequenceNumber) => {
    const status =
      sequenceNumber < entryCount - OPEN_ENTRY_COUNT
        ? "resolved\n**Classification:** note"
        : "pending";
    return `### ${createCaptureId(sequenceNumber)}\n**Text:** ${generateCaptureText()}\n**Captured:** ${new Date(1.7e12 + sequenceNumber * 1000).toISOString()}\n**Status:** ${status}\n`;
  });
  return `# Captures\n\n${entries.join("\n")}`;
}

export function createRepoWithImportedCaptures(entryCount: number): ScratchDirectory {
  const repo = createScratchRepo(SMALL_PLAN);
  repo.writeFile(".git/CAPTURES.md", generateCapturesFile(entryCount));
  repo.runGsd("import", ".git/CAPTURES.md");
  return repo;
}

/** Creates a ledger of agent records on one branch, archiving the overflow after each batch. */
export function createRepoWithRecords(entryCount: number): ScratchDirectory {
  const repo = createScratchRepo(SMALL_PLAN);
  const ledger = new Ledger(repo);
  for (let batchStart = 0; batchStart < entryCount; batchStart += MAX_OPEN_RECORDS) {
    archiveExcessRecords(ledger, "main");
    ledger.transact((snapshot, actor) =>
      Array.from({ length: MAX_OPEN_RECORDS }, (_, index) => {
        const request = parseRecordRequest({
          kind: RECORD_KINDS[index % RECORD_KINDS.length],
          summary: generateCaptureText(),
        });
        return createRecordChange(
          createRecord(
            snapshot,
            actor,
            createCaptureId(batchStart + index).replace("CAP", "REC"),
            request,
          ),
        );
      }),
    );
  }
  archiveExcessRecords(ledger, "main");
  repo.runGit("gc", "-q");
  return repo;
}

import { createLedgerEntry } from "../ledger/create-entry.ts";
import { getFingerprintPath } from "../ledger/fingerprint-file.ts";
import { createEntryChange, type Ledger, type LedgerChange } from "../ledger/ledger.ts";
import { readLedgerFiles, type LedgerSnapshot } from "../ledger/snapshot.ts";
import type { Actor, Entry } from "../model/entry.ts";
import { getRecordFields, getRecordScope } from "../model/record.ts";
import { isGsdError } from "../system/errors.ts";
import { getCurrentScopeFields } from "./record-scope.ts";
import type { RecordRequest } from "./request.ts";

/** Counting the records of a scope starts git processes, so only one write in this many does it. */
const WRITES_PER_ARCHIVE_CHECK = 17;

/** Returns the id of the stored record that has `fingerprint`, if any. */
export const findRecordIdByFingerprint = (
  snapshot: LedgerSnapshot,
  fingerprint: string | undefined,
): string | undefined =>
  fingerprint && readLedgerFiles(snapshot, [getFingerprintPath(fingerprint)])[0]?.split("\n")[0];

export function createRecord(
  snapshot: LedgerSnapshot,
  actor: Actor,
  id: string,
  request: RecordRequest,
): Entry {
  const { branch, worktree } = getCurrentScopeFields(snapshot.repo);
  // Committer times increase with each ledger commit, even if the clock moves backwards.
  const order = String(Math.max(Math.floor(Date.now() / 1000), snapshot.time + 1));
  const fields = Object.entries({ ...request.fields, worktree, order });
  const record = Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  return createLedgerEntry({ ...snapshot.repo, branch }, actor, {
    id,
    text: request.summary,
    record: record as Entry["record"],
  });
}

export function createRecordChange(record: Entry): LedgerChange {
  const { kind, fingerprint } = getRecordFields(record);
  return {
    ...createEntryChange("record", record, `${kind}: ${record.text}`),
    files: fingerprint ? { [getFingerprintPath(fingerprint)]: `${record.id}\n` } : {},
  };
}

/** Bounds the number of open records in the scope of `record`. Call it right after storing it. */
export async function archiveRecordsPeriodically(ledger: Ledger, record: Entry): Promise<void> {
  // The committer time differs for each write, so it samples them without a stored counter.
  if (ledger.snapshot.time % WRITES_PER_ARCHIVE_CHECK !== 0) return;
  try {
    (await import("./archive.ts")).archiveExcessRecords(ledger, getRecordScope(record));
  } catch (error) {
    // `record` is stored, and a later write retries the archiving.
    if (!isGsdError(error)) throw error;
  }
}

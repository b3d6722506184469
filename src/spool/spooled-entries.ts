import { createProcessContext, openRepo, type Repo } from "../git/repo.ts";
import { createActor } from "../ledger/create-entry.ts";
import { createEntryChange, type Ledger } from "../ledger/ledger.ts";
import { readEntries } from "../ledger/read.ts";
import type { LedgerSnapshot } from "../ledger/snapshot.ts";
import {
  compareByCaptureTime,
  UNASSIGNED_CLONE_ID,
  type Actor,
  type Entry,
} from "../model/entry.ts";
import { getRecordFields, getRecordScope } from "../model/record.ts";
import { archiveExcessRecords } from "../records/archive.ts";
import { createRecordChange, findRecordIdByFingerprint } from "../records/store.ts";
import { readSpoolBackups, removeSpoolBackups, writeSpoolBackups } from "./backup.ts";
import { isSpoolAccessError, type SpoolContents, type SpoolSource } from "./spool-contents.ts";
import {
  readWorktreeSpool,
  removeWorktreeSpoolEntries,
  writeWorktreeSpoolEntry,
} from "./worktree-spool.ts";

/**
 * Spools the entry that `createEntry` returns, unless one of `spooledEntries` has its fingerprint.
 * `hasBackup` is false if the entry is only in this work tree.
 */
export function spoolEntry(
  ledger: Ledger,
  spooledEntries: Entry[],
  createEntry: (snapshot: LedgerSnapshot, actor: Actor) => Entry,
): { entry: Entry; isDuplicate: boolean; hasBackup: boolean } {
  const { snapshot, repo, clone = UNASSIGNED_CLONE_ID } = ledger;
  const entry = createEntry(snapshot, createActor(repo, clone));
  const { fingerprint } = getRecordFields(entry);
  const duplicate = spooledEntries.find(
    (other) => fingerprint && getRecordFields(other).fingerprint === fingerprint,
  );
  if (!duplicate) writeWorktreeSpoolEntry(repo, entry);
  const hasBackup = writeSpoolBackups(repo, duplicate ?? entry);
  return { entry: duplicate ?? entry, isDuplicate: duplicate !== undefined, hasBackup };
}

export function readSpooledEntries(ledger: Ledger, sources: SpoolSource[]): SpoolContents {
  const { repo, snapshot, clone = UNASSIGNED_CLONE_ID } = ledger;
  const spools = sources.flatMap((source) => {
    try {
      return openSpoolStore(repo, source)?.read(clone) ?? [];
    } catch (error) {
      // A sandbox may hide other worktrees.
      if (source === repo.root || !isSpoolAccessError(error)) throw error;
      return [];
    }
  });
  return {
    entries: filterUnstoredEntries(
      snapshot,
      spools.flatMap(({ entries }) => entries),
    ),
    warnings: spools.flatMap(({ warnings }) => warnings),
  };
}

interface SpoolStore {
  read(clone: string): SpoolContents;
  remove(entries: Entry[]): void;
}

/** Returns undefined if `source` is now a work tree of another repository. */
function openSpoolStore(repo: Repo, source: SpoolSource): SpoolStore | undefined {
  if (source === undefined) {
    return {
      read: (clone) => readSpoolBackups(repo, clone),
      remove: (entries) => removeSpoolBackups(repo, entries),
    };
  }
  const worktree = source === repo.root ? repo : openRepo(createProcessContext(repo, source));
  if (worktree.commonDir !== repo.commonDir) return undefined;
  return {
    read: (clone) => readWorktreeSpool(worktree, clone),
    remove: (entries) => removeWorktreeSpoolEntries(worktree, entries),
  };
}

/** Moves the entries of `source` into the ledger. Idempotent, because ids are preserved. */
export function storeSpooledEntries(ledger: Ledger, source: SpoolSource): void {
  const store = openSpoolStore(ledger.repo, source);
  const entries = store?.read(UNASSIGNED_CLONE_ID).entries ?? [];
  if (entries.length === 0) return;
  ledger.transact((snapshot, { clone }) =>
    filterUnstoredEntries(snapshot, entries).map((entry) =>
      entry.type === "record"
        ? createRecordChange({ ...entry, clone })
        : createEntryChange("capture", { ...entry, clone }),
    ),
  );
  store?.remove(entries);
  const scopes = entries.filter(({ type }) => type === "record").map(getRecordScope);
  for (const scope of new Set(scopes)) archiveExcessRecords(ledger, scope);
}

function filterUnstoredEntries(snapshot: LedgerSnapshot, entries: Entry[]): Entry[] {
  const ids = entries.map(({ id }) => id);
  const seenIds = new Set(readEntries(snapshot, ids).map(({ id }) => id));
  const seenFingerprints = new Set<string>();
  return entries.toSorted(compareByCaptureTime).filter((entry) => {
    const { fingerprint } = getRecordFields(entry);
    if (seenIds.has(entry.id)) return false;
    seenIds.add(entry.id);
    if (!fingerprint) return true;
    if (seenFingerprints.has(fingerprint)) return false;
    seenFingerprints.add(fingerprint);
    return !findRecordIdByFingerprint(snapshot, fingerprint);
  });
}

import { appendCommits, type NewCommit } from "../git/fast-import.ts";
import { buildTreeBatchCommand } from "../git/objects.ts";
import { packObjectsInBackground } from "../git/pack.ts";
import { isLooseRefAtCommit } from "../git/refs.ts";
import { getAuthorIdentity, openRepoWithObjects, type Repo } from "../git/repo.ts";
import type { Actor, Entry } from "../model/entry.ts";
import type { ProcessContext } from "../system/process-context.ts";
import { recordAcknowledgedTip } from "./acknowledged-tips.ts";
import { ensureCloneId, readCloneId } from "./clone-id.ts";
import {
  assertRetryableRefError,
  convertSystemFailure,
  createLedgerWriteError,
  sleepWithBackoff,
  WRITE_TIMEOUT_MS,
} from "./contention.ts";
import { createActor } from "./create-entry.ts";
import { formatEntry } from "./format-entry.ts";
import {
  FORMAT_VERSION,
  getEntryPath,
  LEDGER_REF,
  listPathsForEntry,
  VERSION_PATH,
} from "./layout.ts";
import {
  advanceSnapshot,
  cachePrefetchedTrees,
  listSnapshotObjectNames,
  parseLedgerSnapshot,
  readLedgerSnapshot,
  type LedgerSnapshot,
} from "./snapshot.ts";
import { formatSubject, type LedgerVerb } from "./subject.ts";

/** One commit of the ledger. */
export interface LedgerChange {
  message: string;
  /** Each replaces the stored entry that has the same id. */
  entries: Entry[];
  /** Files that are not entries; `undefined` deletes one. */
  files?: Record<string, string | undefined>;
}

/**
 * Returns a change that stores `entry`, with a subject such as `steer OVR-1a2b3c4d: use Tailwind`.
 */
export const createEntryChange = (
  verb: LedgerVerb,
  entry: Entry,
  detail = entry.text,
): LedgerChange => ({
  message: formatSubject(verb, entry.id, detail),
  entries: [entry],
});

export type TransactionCallback = (snapshot: LedgerSnapshot, actor: Actor) => LedgerChange[];

export interface LedgerContext extends ProcessContext {
  /** Lets a long-lived process reuse the last snapshot and its parsed entries. */
  snapshotCache?: { snapshot?: LedgerSnapshot };
}

/** Each write creates about six loose objects. */
const WRITES_PER_PACK = 64;

/** A handle on the ledger ref of one repository. Reads use `snapshot`; writes use `transact`. */
export class Ledger {
  /** The latest snapshot that this process has read or written. */
  snapshot: LedgerSnapshot;
  readonly repo: Repo;
  /** This clone's id. Undefined before its first write. */
  clone: string | undefined;
  private readonly prefetchPaths: string[];

  /**
   * Opens the repository and its ledger. The files at `prefetchPaths` are read with every snapshot,
   * and `prefetchTrees` with the first, without an additional fork.
   */
  constructor(context: LedgerContext, prefetchPaths: string[] = [], prefetchTrees: string[] = []) {
    const { snapshotCache } = context;
    const objectNames = listSnapshotObjectNames(prefetchPaths);
    const prefetchBatch =
      prefetchTrees.length > 0 && !snapshotCache?.snapshot
        ? buildTreeBatchCommand(LEDGER_REF, prefetchTrees)
        : undefined;
    const { repo, objects } = openRepoWithObjects(context, objectNames, prefetchBatch);
    this.repo = repo;
    this.prefetchPaths = prefetchPaths;
    this.snapshot = parseLedgerSnapshot(repo, prefetchPaths, objects.slice(0, objectNames.length));
    this.clone = readCloneId(repo);
    cachePrefetchedTrees(this.snapshot, prefetchTrees, objects.slice(objectNames.length));
    if (snapshotCache?.snapshot && snapshotCache.snapshot.commit === this.snapshot.commit)
      this.snapshot = { ...snapshotCache.snapshot, repo };
    if (snapshotCache) snapshotCache.snapshot = this.snapshot;
  }

  /** Updates `snapshot` and `clone` with the writes of other processes. */
  refresh(): LedgerSnapshot {
    const { commit } = this.snapshot;
    const isCurrent = commit && isLooseRefAtCommit(this.repo, LEDGER_REF, commit);
    const snapshot = isCurrent ? this.snapshot : readLedgerSnapshot(this.repo, this.prefetchPaths);
    // If the ref has not moved, keep the snapshot and its cache.
    if (snapshot.commit !== commit) this.snapshot = snapshot;
    this.clone = readCloneId(this.repo);
    return this.snapshot;
  }

  /**
   * Atomically stores the changes that `computeChanges` returns. The ref is updated by
   * compare-and-swap, and after a lost race `computeChanges` is called again with the new snapshot.
   * Throws `ledger-unwritable` after `WRITE_TIMEOUT_MS`.
   */
  transact(computeChanges: TransactionCallback): LedgerChange[] {
    const deadlineMs = Date.now() + WRITE_TIMEOUT_MS;
    for (let attempt = 0; ; attempt++) {
      const changes = computeChanges(this.snapshot, this.ensureActor());
      const startTimeMs = Date.now();
      if (changes.length === 0 || this.tryAppend(changes)) return changes;
      if (Date.now() > deadlineMs)
        throw createLedgerWriteError("timed out because of concurrent writes");
      sleepWithBackoff(attempt, Date.now() - startTimeMs);
      this.refresh();
    }
  }

  /** Runs a transaction that changes one entry. Returns the stored entry. */
  writeEntry(computeChange: (snapshot: LedgerSnapshot, actor: Actor) => LedgerChange): Entry {
    return this.transact((snapshot, actor) => [computeChange(snapshot, actor)])[0]
      ?.entries[0] as Entry;
  }

  private ensureActor(): Actor {
    try {
      this.clone ??= ensureCloneId(this.repo);
    } catch (error) {
      throw convertSystemFailure(error);
    }
    return createActor(this.repo, this.clone);
  }

  /** Returns false if the ref update must be retried, as after a concurrent write. */
  private tryAppend(changes: LedgerChange[]): boolean {
    const { repo, snapshot } = this;
    const commits = changes.map(createLedgerCommit);
    if (!snapshot.commit) commits[0]?.files.set(VERSION_PATH, `${FORMAT_VERSION}\n`);
    const parent = snapshot.commit ? { commit: snapshot.commit, time: snapshot.time } : undefined;
    const author = getAuthorIdentity(repo);
    const result = appendCommits(repo, { ref: LEDGER_REF, parent, author, commits });
    if ("failure" in result) {
      assertRetryableRefError(repo, LEDGER_REF, result.failure);
      return false;
    }
    this.snapshot = advanceSnapshot(
      snapshot,
      result,
      new Map(commits.flatMap(({ files }) => [...files])),
    );
    const writeCount = recordAcknowledgedTip(repo, result.commit);
    if (writeCount && writeCount % WRITES_PER_PACK === 0) packObjectsInBackground(repo, LEDGER_REF);
    return true;
  }
}

export function createLedgerCommit({
  message,
  entries,
  files: otherFiles = {},
}: LedgerChange): NewCommit {
  const files = new Map(Object.entries(otherFiles));
  for (const entry of entries) {
    // An entry without events cannot have been in another lifecycle state.
    if (entry.history.length > 0)
      for (const path of listPathsForEntry(entry)) files.set(path, undefined);
    files.set(getEntryPath(entry), formatEntry(entry));
  }
  return { message, files };
}

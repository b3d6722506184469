import { listAncestorBranches } from "../../git/branch-ancestry.ts";
import { getLifecycleTree, getRecordScopeTree, OPEN_RECORDS_TREE } from "../../ledger/layout.ts";
import { readEntryTrees } from "../../ledger/read.ts";
import { readLedgerFiles, type LedgerSnapshot } from "../../ledger/snapshot.ts";
import { hasEvent, type Entry } from "../../model/entry.ts";
import { getRecordScope, isGoal } from "../../model/record.ts";

/** Returns the open records of `scope`. The filter handles two scope names with the same hash. */
export const readOpenRecords = (
  snapshot: LedgerSnapshot,
  scope: string,
  getTreePath = getRecordScopeTree,
): Entry[] =>
  readEntryTrees(snapshot, [getTreePath(scope)]).entries.filter(
    (record) => getRecordScope(record) === scope,
  );

/** Reads every closed record, so use it only for `--full`. */
export const readArchivedRecords = (snapshot: LedgerSnapshot, scopes: string[]): Entry[] =>
  readEntryTrees(snapshot, [getLifecycleTree("record", "closed")]).entries.filter(
    (record) => scopes.includes(getRecordScope(record)) && !hasEvent(record, "dropped", "redacted"),
  );

/** Returns the open records of the ancestors of `branch`, through the first that has a goal. */
export function readInheritedRecords(
  snapshot: LedgerSnapshot,
  branch: string | undefined,
): Entry[] {
  const records: Entry[] = [];
  for (const ancestorBranch of hasOpenRecords(snapshot)
    ? listAncestorBranches(snapshot.repo, branch)
    : []) {
    records.push(...readOpenRecords(snapshot, ancestorBranch));
    if (records.some(isGoal)) break;
  }
  return records;
}

const hasOpenRecords = (snapshot: LedgerSnapshot): boolean =>
  readLedgerFiles(snapshot, [OPEN_RECORDS_TREE])[0] !== undefined;

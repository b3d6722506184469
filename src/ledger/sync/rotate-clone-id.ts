import { appendEvents, isOwnedByClone } from "../../model/entry.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { generateCloneId, getCloneIdPath } from "../clone-id.ts";
import { OPEN_RECORDS_TREE } from "../layout.ts";
import type { Ledger } from "../ledger.ts";
import { mergeLineFiles } from "../merge/line-files.ts";
import { LIVE_ENTRY_TREES, readEntryTrees } from "../read.ts";
import { readLedgerFiles } from "../snapshot.ts";
import { findStopLine, STOP_PATH } from "../stop-file.ts";

/**
 * Assigns this clone a new id, and transfers its entries and stop request from `oldCloneId`. Used
 * when another writer (a copy of the `.git` directory, or a forger) uses `oldCloneId`. Altering
 * that writer's events instead would make this clone diverge from all others.
 */
export function rotateCloneId(ledger: Ledger, oldCloneId: string): void {
  const newCloneId = generateCloneId();
  transferOwnership(ledger, oldCloneId, newCloneId);
  replaceFile(getCloneIdPath(ledger.repo), `${newCloneId}\n`);
  ledger.clone = newCloneId;
  // Transfer any entry that another process wrote before the id file was replaced.
  ledger.refresh();
  transferOwnership(ledger, oldCloneId, newCloneId);
}

function transferOwnership(ledger: Ledger, oldCloneId: string, newCloneId: string): void {
  ledger.transact((snapshot, actor) => {
    const entries = readEntryTrees(snapshot, [...LIVE_ENTRY_TREES, OPEN_RECORDS_TREE])
      .entries.filter(
        (entry) => isOwnedByClone(entry, oldCloneId) && !isOwnedByClone(entry, newCloneId),
      )
      .map((entry) => appendEvents(entry, { ...actor, clone: newCloneId }, { type: "accepted" }));
    const [stopFileContent] = readLedgerFiles(snapshot, [STOP_PATH]);
    const stopLine = findStopLine(newCloneId, stopFileContent)
      ? undefined
      : findStopLine(oldCloneId, stopFileContent)?.replace(oldCloneId, newCloneId);
    const files = stopLine
      ? { [STOP_PATH]: mergeLineFiles(STOP_PATH, stopFileContent, stopLine) }
      : undefined;
    const message = `sync: clone ${oldCloneId} goes on as ${newCloneId}`;
    return entries.length > 0 || files ? [{ message, entries, files }] : [];
  });
}

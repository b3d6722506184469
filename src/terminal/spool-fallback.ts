import type { Ledger } from "../ledger/ledger.ts";
import type { LedgerSnapshot } from "../ledger/snapshot.ts";
import type { Actor, Entry } from "../model/entry.ts";
import { readSpool } from "../spool/index.ts";
import { SPOOL_DIRECTORY } from "../spool/spool-contents.ts";
import { isGsdError } from "../system/errors.ts";
import type { CommandContext } from "./context.ts";

export interface StoreResult {
  entry: Entry;
  /** True if an existing record has the same fingerprint. `entry` is then that record. */
  isDuplicate?: boolean;
  spooled?: true;
}

/**
 * Spools the entry if `writeError` was caused by a read-only or locked git directory. Rethrows
 * `writeError` otherwise, or if there is no work tree.
 */
export async function spoolAfterWriteError(
  { out }: CommandContext,
  writeError: unknown,
  ledger: Ledger,
  createEntry: (snapshot: LedgerSnapshot, actor: Actor) => Entry,
): Promise<StoreResult> {
  if (!isGsdError(writeError, "ledger-unwritable") || writeError.data.reason === "other")
    throw writeError;
  if (ledger.repo.root === undefined) throw writeError;
  const { spoolEntry } = await import("../spool/spooled-entries.ts");
  const { hasBackup, ...storeResult } = spoolEntry(
    ledger,
    (await readSpool(ledger)).entries,
    createEntry,
  );
  const isLocked = writeError.data.reason === "stale-lock";
  if (isLocked) out.warn(writeError.message);
  out.printNote(
    `The git directory is ${isLocked ? "locked" : "read-only"} here, so ${storeResult.entry.id} is spooled in ${SPOOL_DIRECTORY}/ until the ledger can be written.`,
  );
  if (!hasBackup)
    out.warn(
      "no directory outside this worktree is writable: removing or cleaning it would delete the entry",
    );
  out.printHint("the next commit or capture that can write, in any worktree, stores it");
  return { ...storeResult, spooled: true };
}

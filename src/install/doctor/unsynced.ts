import type { Repo } from "../../git/repo.ts";
import { readLedgerSnapshot } from "../../ledger/snapshot.ts";
import { formatSyncCommand, listRemotes } from "../../ledger/sync/remotes.ts";
import { countUnsyncedEntries } from "../../ledger/sync/unsynced.ts";
import { isGsdError } from "../../system/errors.ts";
import { formatCount } from "../../system/text.ts";
import type { Finding } from "../finding.ts";

/** Warns of entries that would be lost with this clone, if it has a remote. Uses no network. */
export function findUnsyncedEntries(repo: Repo): Finding[] {
  if (listRemotes(repo).length === 0) return [];
  try {
    const unsyncedCount = countUnsyncedEntries(readLedgerSnapshot(repo));
    if (unsyncedCount === 0) return [];
    return [
      {
        code: "unsynced-entries",
        message: `${formatCount(unsyncedCount, "entry was", "entries were")} never synced, and would be lost with this clone`,
        remedy: `run ${formatSyncCommand(repo)}; anyone who can read the remote can then read the ledger`,
        isWarning: true,
      },
    ];
  } catch (error) {
    // `findLedgerDamage` reports it, with a repair.
    if (isGsdError(error, "damaged-ledger")) return [];
    throw error;
  }
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../git/repo.ts";
import { listRecordedWorktreeRoots } from "../git/worktrees.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { getBackupDirectory, listBackupRoots } from "./backup-directories.ts";
import {
  isSpoolAccessError,
  SPOOL_DIRECTORY,
  type SpoolContents,
  type SpoolSource,
} from "./spool-contents.ts";

/*
 * If a sandbox makes the git directory read-only, entries are spooled in the work tree. Without a
 * spool, this module spawns no process and loads no further code.
 */

export function listSpoolSources(repo: Repo): SpoolSource[] {
  const roots = listRecordedWorktreeRoots(repo).filter((root) =>
    existsSync(join(root, SPOOL_DIRECTORY)),
  );
  const hasBackups = listBackupRoots(repo.env).some((root) =>
    existsSync(getBackupDirectory(root, repo)),
  );
  return hasBackups ? [...roots, undefined] : roots;
}

/** Returns the entries of all worktrees that are spooled and not in the ledger yet. */
export async function readSpool(ledger: Ledger): Promise<SpoolContents> {
  const sources = listSpoolSources(ledger.repo);
  if (sources.length === 0) return { entries: [], warnings: [] };
  return (await import("./spooled-entries.ts")).readSpooledEntries(ledger, sources);
}

/** Moves every spooled entry into the ledger. One that cannot be moved silently stays spooled. */
export async function drainSpool(ledger: Ledger): Promise<void> {
  for (const source of listSpoolSources(ledger.repo)) {
    try {
      (await import("./spooled-entries.ts")).storeSpooledEntries(ledger, source);
    } catch (error) {
      if (!isSpoolAccessError(error)) throw error;
    }
  }
}

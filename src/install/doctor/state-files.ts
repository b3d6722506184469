import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { ignoreMissingFile } from "../../system/ignore-errors.ts";
import type { StateFile, StateStore } from "../../system/local-state.ts";
import { RUN_FIX_HINT, runCheckSafely, type Finding } from "../finding.ts";
import { damagedFilesStore, listStoreFiles, STATE_STORES } from "../state-stores.ts";

/** Reports each state file that is damaged, in any worktree. The repair moves it aside. */
export const findDamagedStateFiles = (repo: Repo): Finding[] =>
  STATE_STORES.filter(({ format }) => !format.isOpaque).flatMap((store) =>
    listStoreFiles(repo, store).flatMap((file) =>
      runCheckSafely(() => checkStateFile(store, file)),
    ),
  );

function checkStateFile(store: StateStore, { gitDir, path }: StateFile<unknown>): Finding[] {
  const damage = findDamage(store, path);
  if (!damage) return [];
  const { consequence } = store;
  const repair = (): string | undefined => {
    // Another process may have replaced the file since the check.
    if (!findDamage(store, path)) return undefined;
    const backupDirectory = damagedFilesStore.getFile({ gitDir }).path;
    const backupPath = join(backupDirectory, `${basename(path)}.${Date.now()}`);
    mkdirSync(backupDirectory, { recursive: true });
    renameSync(path, backupPath);
    return `moved to ${backupPath}; ${consequence}`;
  };
  const remedy = `${RUN_FIX_HINT} to move it aside; ${consequence}`;
  return [{ code: "damaged-state", message: `${path} is damaged: ${damage}`, remedy, repair }];
}

/** Returns what is wrong with the file at `path`, or undefined if it is valid or missing. */
function findDamage({ format }: StateStore, path: string): string | undefined {
  try {
    ignoreMissingFile(() => format.decode(readFileSync(path)));
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return error.message;
    throw error;
  }
}

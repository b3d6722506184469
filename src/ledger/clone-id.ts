import { existsSync, linkSync, rmSync, writeFileSync } from "node:fs";
import type { Repo } from "../git/repo.ts";
import { generateRandomHex } from "../model/ids.ts";
import { GsdError, isSystemError } from "../system/errors.ts";
import { defineStateFile } from "../system/local-state.ts";
import { createTextFormat } from "../system/state-encoding.ts";

export const cloneIdStore = defineStateFile({
  name: "gsd-clone-id",
  scope: "repository",
  retention: "persistent",
  containsEntryText: false,
  format: createTextFormat(/^[0-9a-f]{16}$/),
  consequence:
    "this clone then takes a new id, and its entries count as another clone's; to keep the old id, copy it from `git log -p gsd/ledger` to gsd-clone-id",
});

export const generateCloneId = (): string => generateRandomHex(16);

export const getCloneIdPath = (repo: Repo): string => cloneIdStore.getFile(repo).path;

/**
 * Returns the id that identifies this clone's entries, or undefined before its first write. Throws
 * `damaged-clone-id` if the file is malformed.
 */
export function readCloneId(repo: Repo): string | undefined {
  const file = cloneIdStore.getFile(repo);
  if (!file.exists()) return undefined;
  const id = file.read();
  if (id) return id;
  throw new GsdError({
    code: "damaged-clone-id",
    message: `${file.path} does not contain 16 hex digits`,
    hint: "restore the id that `git log -p gsd/ledger` shows on your entries, or delete the file",
  });
}

export function ensureCloneId(repo: Repo): string {
  const existingId = readCloneId(repo);
  if (existingId) return existingId;
  const id = generateCloneId();
  const temporaryPath = `${getCloneIdPath(repo)}.${id}`;
  try {
    // `link` is atomic, and succeeds for only one of several concurrent processes.
    writeFileSync(temporaryPath, `${id}\n`, { flush: true });
    linkSync(temporaryPath, getCloneIdPath(repo));
  } catch (error) {
    if (!isSystemError(error, "EEXIST")) throw error;
  } finally {
    if (existsSync(temporaryPath)) rmSync(temporaryPath);
  }
  return ensureCloneId(repo);
}

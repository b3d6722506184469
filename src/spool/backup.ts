import { mkdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readObjectSizes } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import type { Entry } from "../model/entry.ts";
import { isSystemError } from "../system/errors.ts";
import { isPrivateDirectory } from "../system/private-directory.ts";
import {
  getBackupDirectory,
  listBackupRoots,
  listWritableBackupRoots,
} from "./backup-directories.ts";
import { getEntryFilePath, parseEntryFile, readEntryFiles, writeEntryFile } from "./entry-file.ts";
import type { SpoolContents } from "./spool-contents.ts";

const MAX_WRITE_ATTEMPTS = 3;

const listPrivateRoots = (repo: Repo): string[] =>
  listBackupRoots(repo.env).filter((root) => {
    try {
      return isPrivateDirectory(root);
    } catch (error) {
      if (isSystemError(error, "EACCES", "EPERM")) return false;
      throw error;
    }
  });

/** Writes `entry` to every writable backup root. Returns false if there is none. */
export const writeSpoolBackups = (repo: Repo, entry: Entry): boolean =>
  listWritableBackupRoots(repo.env).filter((root) => writeBackup(root, repo, entry)).length > 0;

function writeBackup(root: string, repo: Repo, entry: Entry, attempt = 1): boolean {
  try {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    if (!isPrivateDirectory(root)) return false;
    mkdirSync(getBackupDirectory(root, repo), { recursive: true });
    writeEntryFile(getBackupDirectory(root, repo), entry);
    return true;
  } catch (error) {
    // A concurrent `removeSpoolBackups` deletes empty directories.
    const shouldRetry = isSystemError(error, "ENOENT") && attempt < MAX_WRITE_ATTEMPTS;
    return shouldRetry && writeBackup(root, repo, entry, attempt + 1);
  }
}

export function readSpoolBackups(repo: Repo, clone: string): SpoolContents {
  const spool: SpoolContents = { entries: [], warnings: [] };
  for (const directory of listPrivateRoots(repo).map((root) => getBackupDirectory(root, repo))) {
    const files = Array.from(readEntryFiles(directory), ([name, content]) => ({
      path: join(directory, name),
      entry: parseEntryFile(name, content, clone),
    }));
    for (const { path, entry } of files) {
      if (!entry) spool.warnings.push(`ignored ${path}: it is damaged`);
      else if (isFromAnotherRepository(repo, entry))
        spool.warnings.push(`ignored ${path}: it is from another repository at this path`);
      else spool.entries.push(entry);
    }
  }
  return spool;
}

/** The path of a deleted repository can be reused by an unrelated one, which is newer than `entry`. */
const isFromAnotherRepository = (repo: Repo, { captured, commit }: Entry): boolean =>
  statSync(repo.commonDir).birthtimeMs > Date.parse(captured) &&
  readObjectSizes(repo, commit ? [commit] : []).some(Number.isNaN);

export function removeSpoolBackups(repo: Repo, entries: Entry[]): void {
  for (const root of listPrivateRoots(repo)) {
    const directory = getBackupDirectory(root, repo);
    for (const entry of entries) rmSync(getEntryFilePath(directory, entry), { force: true });
    try {
      for (let path = directory; path !== root; path = dirname(path)) rmdirSync(path);
    } catch (error) {
      if (!isSystemError(error, "ENOTEMPTY", "ENOENT")) throw error;
    }
  }
}

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { readObjects } from "../git/objects.ts";
import { requireWorkTreeRoot, type Repo } from "../git/repo.ts";
import { listTrackedPaths } from "../git/tracked.ts";
import type { Entry } from "../model/entry.ts";
import { getErrorMessage, GsdError, isSystemError } from "../system/errors.ts";
import { ignoreMissingFile, listDirectoryNames } from "../system/ignore-errors.ts";
import { getEntryFilePath, parseEntryFile, readEntryFiles, writeEntryFile } from "./entry-file.ts";
import { SPOOL_DIRECTORY, type SpoolContents } from "./spool-contents.ts";

const getSpoolDirectory = (repo: Repo): string => join(requireWorkTreeRoot(repo), SPOOL_DIRECTORY);

/**
 * Retries on ENOENT, because a concurrent drain can remove the directory while it has no entry.
 * Throws `spool-unwritable`.
 */
export function writeWorktreeSpoolEntry(repo: Repo, entry: Entry, remainingAttempts = 3): void {
  const directory = getSpoolDirectory(repo);
  try {
    fs.mkdirSync(directory, { recursive: true });
    if (isUnsafeDirectory(directory)) throw new Error("it is a symlink or a nested repository");
    ensureGitignore(directory);
    writeEntryFile(directory, entry);
    // A concurrent drain deletes `.gitignore` before the directory.
    ensureGitignore(directory);
  } catch (error) {
    if (isSystemError(error, "ENOENT") && remainingAttempts > 1)
      return writeWorktreeSpoolEntry(repo, entry, remainingAttempts - 1);
    throw new GsdError({
      code: "spool-unwritable",
      message: `the git directory is read-only, and ${SPOOL_DIRECTORY} cannot be used: ${getErrorMessage(error)}`,
      hint: "nothing was stored; run the command outside the sandbox",
    });
  }
}

export function readWorktreeSpool(repo: Repo, clone: string): SpoolContents {
  const directory = getSpoolDirectory(repo);
  const spool: SpoolContents = { entries: [], warnings: [] };
  if (isUnsafeDirectory(directory)) return spool;
  const files = readEntryFiles(directory);
  const checkedOutNames = findCheckedOutFiles(repo, files);
  for (const [name, content] of files) {
    const entry = checkedOutNames.has(name) ? undefined : parseEntryFile(name, content, clone);
    if (entry) spool.entries.push(entry);
    else {
      const reason = checkedOutNames.has(name)
        ? "it came through git, not from this worktree"
        : "it is damaged";
      spool.warnings.push(`ignored ${SPOOL_DIRECTORY}/${name}: ${reason}`);
    }
  }
  return spool;
}

/** Removes the files of `entries`, and the directory if no other or tracked file remains. */
export function removeWorktreeSpoolEntries(repo: Repo, entries: Entry[]): void {
  const directory = getSpoolDirectory(repo);
  for (const entry of entries) fs.rmSync(getEntryFilePath(directory, entry), { force: true });
  const remainingNames = listDirectoryNames(directory);
  if (remainingNames.some((name) => name !== ".gitignore") || listTrackedNames(repo).length > 0)
    return;
  fs.rmSync(join(directory, ".gitignore"), { force: true });
  try {
    ignoreMissingFile(() => fs.rmdirSync(directory));
  } catch (error) {
    // Another process has just spooled an entry.
    if (!isSystemError(error, "ENOTEMPTY")) throw error;
    ensureGitignore(directory);
  }
}

/**
 * Returns the names in `files` that git checked out: those in the index or, after a reset, in the
 * object database.
 */
function findCheckedOutFiles(repo: Repo, files: Map<string, string>): Set<string> {
  if (files.size === 0) return new Set();
  const indexedNames = new Set(listTrackedNames(repo));
  const isSha256 = repo.config.get("extensions.objectformat") === "sha256";
  const blobs = readObjects(
    repo,
    Array.from(files.values(), (content) =>
      createHash(isSha256 ? "sha256" : "sha1")
        .update(`blob ${Buffer.byteLength(content)}\0${content}`)
        .digest("hex"),
    ),
  );
  return new Set(
    [...files.keys()].filter((name, index) => blobs[index] || indexedNames.has(name.toLowerCase())),
  );
}

const listTrackedNames = (repo: Repo): string[] =>
  listTrackedPaths(repo, `:(icase)${SPOOL_DIRECTORY}`).map((path) =>
    path.slice(SPOOL_DIRECTORY.length + 1).toLowerCase(),
  );

/**
 * Returns true if `directory` is a symlink, another kind of non-directory or a nested repository.
 */
const isUnsafeDirectory = (directory: string): boolean =>
  fs.lstatSync(directory, { throwIfNoEntry: false })?.isDirectory() === false ||
  fs.existsSync(join(directory, ".git"));

function ensureGitignore(directory: string): void {
  try {
    fs.writeFileSync(join(directory, ".gitignore"), "*\n", { flag: "wx" });
  } catch (error) {
    if (!isSystemError(error, "EEXIST", "ENOENT")) throw error;
  }
}

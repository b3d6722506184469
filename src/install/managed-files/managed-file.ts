import { isUtf8 } from "node:buffer";
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { getSystemErrorReason, GsdError } from "../../system/errors.ts";
import { replaceFile, writeFileWithParents } from "../../system/replace-file.ts";
import {
  isRecordedEmptyDirectory,
  readOriginal,
  recordEmptyDirectory,
  writeOriginal,
} from "./originals.ts";

/** A user file in which git-gsd manages part of the content. Both methods are pure. */
export interface ManagedFile {
  /** Relative to the work tree root, or absolute. */
  path: string;
  /**
   * Returns `text` with the managed content added or updated. `text` is undefined if the file does
   * not exist.
   */
  addManagedContent(text: string | undefined): string;
  /** Returns `text` without the managed content, or undefined if the file should be deleted. */
  removeManagedContent(text: string): string | undefined;
  /** The permissions of a new file. */
  mode?: number;
}

export interface InstallAction {
  path: string;
  action: "created" | "updated" | "restored" | "removed";
}

/**
 * Writes the managed content of `file`. Returns undefined if it is up to date. Throws
 * `unusable-file` if the file cannot be edited.
 */
export function installManagedFile(repo: Repo, file: ManagedFile): InstallAction | undefined {
  const { path } = file;
  const absolutePath = resolve(repo.cwd, path);
  const text = readTextFile(repo, path);
  const written = file.addManagedContent(text);
  if (written === text) return undefined;
  if (!isInRepository(repo, absolutePath))
    throw createUnusableFileError(path, "it resolves to a path outside the repository");

  const isFirstInstall = text === undefined || file.removeManagedContent(text) === text;
  writeOriginal(repo, path, {
    text: isFirstInstall ? text : getRestoredText(repo, file, text),
    written,
  });
  wrapFileErrors(path, () => {
    const directory = findNearestExistingPath(dirname(absolutePath));
    if (readdirSync(directory).length === 0) recordEmptyDirectory(repo, directory);
    writeFileWithParents(absolutePath, written, text === undefined ? file.mode : undefined);
  });
  return { path, action: text === undefined ? "created" : "updated" };
}

/**
 * Removes the managed content of `file`, and keeps the user's later edits. Returns undefined if
 * there is none.
 */
export function uninstallManagedFile(repo: Repo, file: ManagedFile): InstallAction | undefined {
  const { path } = file;
  const absolutePath = resolve(repo.cwd, path);
  if (!existsSync(absolutePath) || !isInRepository(repo, absolutePath)) return undefined;
  const bytes = wrapFileErrors(path, () => readFileSync(absolutePath));
  if (!isUtf8Text(bytes) || file.removeManagedContent(bytes.toString()) === bytes.toString())
    return undefined;

  const restoredText = getRestoredText(repo, file, bytes.toString());
  wrapFileErrors(path, () => {
    if (restoredText !== undefined) return replaceFile(absolutePath, restoredText);
    // For a symlink, delete the target, which git-gsd wrote, and keep the user's link.
    rmSync(lstatSync(absolutePath).isSymbolicLink() ? realpathSync(absolutePath) : absolutePath);
    removeEmptyDirectories(repo, dirname(absolutePath));
  });
  return { path, action: restoredText === undefined ? "removed" : "restored" };
}

/** Returns true if `installManagedFile` would not change the file. */
export function isManagedFileInstalled(repo: Repo, file: ManagedFile): boolean {
  const text = readTextFile(repo, file.path);
  return file.addManagedContent(text) === text;
}

/**
 * Returns the text at `path`, including any byte order mark, or undefined if the file does not
 * exist. Throws `unusable-file` for a dangling symlink, an unreadable file or invalid UTF-8.
 */
export function readTextFile({ cwd }: Repo, path: string): string | undefined {
  const absolutePath = resolve(cwd, path);
  if (!existsSync(absolutePath)) {
    const symlinkStats = wrapFileErrors(path, () =>
      lstatSync(absolutePath, { throwIfNoEntry: false }),
    );
    if (symlinkStats)
      throw createUnusableFileError(path, "it is a link to a file that does not exist");
    return undefined;
  }
  const bytes = wrapFileErrors(path, () => readFileSync(absolutePath));
  if (!isUtf8Text(bytes)) throw createUnusableFileError(path, "it is not UTF-8 text");
  return bytes.toString();
}

export const isUtf8Text = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0);

/** Returns true if the real path of `path` is in this work tree or the common git directory. */
const isInRepository = ({ cwd, commonDir }: Repo, path: string): boolean =>
  [cwd, commonDir].some((rootDirectory) =>
    isPathInDirectory(realpathSync(rootDirectory), realpathSync(findNearestExistingPath(path))),
  );

export function isPathInDirectory(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return !isAbsolute(relativePath) && relativePath !== ".." && !relativePath.startsWith("../");
}

function getRestoredText(repo: Repo, file: ManagedFile, text: string): string | undefined {
  const original = readOriginal(repo, file.path);
  return original?.written === text ? original.text : file.removeManagedContent(text);
}

const findNearestExistingPath = (path: string): string =>
  existsSync(path) ? path : findNearestExistingPath(dirname(path));

function removeEmptyDirectories(repo: Repo, directory: string): void {
  const isEmpty = lstatSync(directory).isDirectory() && readdirSync(directory).length === 0;
  if (!isEmpty || directory === repo.cwd || isRecordedEmptyDirectory(repo, directory)) return;
  rmdirSync(directory);
  removeEmptyDirectories(repo, dirname(directory));
}

function wrapFileErrors<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw createUnusableFileError(path, getSystemErrorReason(error));
  }
}

const createUnusableFileError = (path: string, cause: string): GsdError =>
  new GsdError({
    code: "unusable-file",
    message: `cannot edit ${path}: ${cause}`,
    hint: "make it a writable UTF-8 file in this repository, then run the command again",
  });

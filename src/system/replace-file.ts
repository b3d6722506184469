import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSystemError } from "./errors.ts";
import { listDirectoryNames } from "./ignore-errors.ts";

/** Distinguishes a temporary file from a user's numbered backup, such as `PLAN.md.1`. */
const TEMPORARY_INFIX = ".gsd-tmp-";

/** The content of a file, whole or in chunks. */
export type FileContent = string | Buffer | (string | Buffer)[];

/**
 * Atomically replaces the file at `path` and flushes it to disk. Preserves its mode and owner, and
 * follows a symlink. The atomic-write libraries ignore a short write, so they install a truncated
 * file on a full disk.
 */
export function replaceFile(
  path: string,
  content: FileContent,
  options: { mode?: number } = {},
): void {
  const oldStats = statSync(path, { throwIfNoEntry: false });
  const targetPath = oldStats ? realpathSync.native(path) : path;
  const mode = options.mode ?? oldStats?.mode;
  const temporaryPath = `${targetPath}${TEMPORARY_INFIX}${Math.floor(Math.random() * 2 ** 32)}`;
  try {
    writeNewFile(temporaryPath, content, mode);
    if (oldStats) copyOwner(oldStats, temporaryPath);
    // The umask was applied when the file was created.
    if (mode !== undefined) chmodSync(temporaryPath, mode);
    renameSync(temporaryPath, targetPath);
  } catch (error) {
    if (existsSync(temporaryPath)) rmSync(temporaryPath);
    throw error;
  }
}

/** Like `replaceFile`, but first creates the missing parent directories of `path`. */
export function writeFileWithParents(path: string, content: FileContent, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, content, { mode });
}

function writeNewFile(path: string, content: FileContent, mode: number | undefined): void {
  const descriptor = openSync(path, "wx", mode);
  try {
    for (const chunk of [content].flat()) writeFileSync(descriptor, chunk);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Only root may change a file's owner, so a permission error is ignored. */
function copyOwner({ uid, gid }: Stats, path: string): void {
  try {
    chownSync(path, uid, gid);
  } catch (error) {
    if (!isSystemError(error, "EPERM", "EINVAL", "ENOSYS")) throw error;
  }
}

/** Deletes the temporary files that a killed `replaceFile` call for `path` left behind. */
export function removeTemporaryFiles(path: string): void {
  const directory = dirname(path);
  for (const name of listDirectoryNames(directory)) {
    if (name.startsWith(basename(path) + TEMPORARY_INFIX)) rmSync(join(directory, name));
  }
}

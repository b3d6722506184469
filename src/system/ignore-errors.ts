import { readdirSync, rmdirSync } from "node:fs";
import { isAccessDeniedError, isSystemError } from "./errors.ts";

/**
 * Returns the result of `operation`, or undefined on ENOENT or ENOTDIR. A prior existence check
 * would race with other processes.
 */
export function ignoreMissingFile<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (isSystemError(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

/** Returns the names of the entries in `directory`, or an empty array if it does not exist. */
export const listDirectoryNames = (directory: string): string[] =>
  ignoreMissingFile(() => readdirSync(directory)) ?? [];

/** Deletes `directory` if it exists and is empty. */
export function removeDirectoryIfEmpty(directory: string): void {
  try {
    rmdirSync(directory);
  } catch (error) {
    if (!isSystemError(error, "ENOENT", "ENOTDIR", "ENOTEMPTY")) throw error;
  }
}

/** Runs `write`, which is optional: a sandbox may have made its target read-only. */
export function ignoreAccessDenied(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isAccessDeniedError(error)) throw error;
  }
}

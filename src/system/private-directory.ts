import { lstatSync } from "node:fs";
import { ignoreMissingFile } from "./ignore-errors.ts";

/** The temporary directory that all users share, whatever the value of `TMPDIR`. */
export const SHARED_TEMP_DIRECTORY = "/tmp";

export const getUserId = (): number => process.getuid?.() ?? 0;

/**
 * Returns true if `path` is a directory that only the current user can access. Another user can
 * create any name in a temporary directory.
 */
export function isPrivateDirectory(path: string): boolean {
  const stats = ignoreMissingFile(() => lstatSync(path));
  return !!stats?.isDirectory() && stats.uid === getUserId() && (stats.mode & 0o077) === 0;
}

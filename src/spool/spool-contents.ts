import type { Entry } from "../model/entry.ts";
import { isAccessDeniedError, isGsdError } from "../system/errors.ts";

export const SPOOL_DIRECTORY = ".gsd-spool";

export interface SpoolContents {
  /** Oldest first. */
  entries: Entry[];
  /** One message for each file that was ignored. */
  warnings: string[];
}

/** A location that holds spooled entries: the root of a work tree, or undefined for the backups. */
export type SpoolSource = string | undefined;

/** Returns true for a denied system call or any `GsdError`: the failures that a sandbox can cause. */
export const isSpoolAccessError = (error: unknown): boolean =>
  isGsdError(error) || isAccessDeniedError(error);

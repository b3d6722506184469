import { isId } from "../../model/ids.ts";
import { FINGERPRINT_FILE_PATTERN } from "../fingerprint-file.ts";
import { parseStopLine, selectLatestStopLines, STOP_PATH } from "../stop-file.ts";

/* The files of a ledger that are not entries. Each is a set of lines. */

const listNonEmptyLines = (content = ""): string[] => content.split("\n").filter(Boolean);

export const isLineFile = (path: string): boolean =>
  path === STOP_PATH || FINGERPRINT_FILE_PATTERN.test(path);

export const hasValidLines = (path: string, content: string): boolean =>
  listNonEmptyLines(content).every((line) =>
    path === STOP_PATH ? parseStopLine(line) : isId(line),
  );

/**
 * Returns the sorted union of the lines of `ours` and `theirs`. In the stop file, only each clone's
 * latest line is kept.
 */
export function mergeLineFiles(path: string, ours: string | undefined, theirs: string): string {
  const lines = [...new Set([...listNonEmptyLines(ours), ...listNonEmptyLines(theirs)])].sort();
  return `${(path === STOP_PATH ? selectLatestStopLines(lines).sort() : lines).join("\n")}\n`;
}

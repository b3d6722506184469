import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { HOOK_SCRIPTS_DIRECTORY } from "../../system/local-state.ts";
import {
  HASH_MARKERS,
  removeBlock,
  upsertBlock,
  type ManagedBlock,
} from "../managed-files/managed-block.ts";
import { isUtf8Text, type ManagedFile } from "../managed-files/managed-file.ts";
import { findHereDocuments } from "./here-documents.ts";
import { buildHookScriptCall } from "./hook-script.ts";

export const SHEBANG = "#!/bin/sh\n";

/** Passes the script's base name as the hook name, because several hooks may link to one script. */
export const HOOK_SCRIPT_CALL = buildHookScriptCall('"${0##*/}" "$@"');

/**
 * Creates a `ManagedFile` that adds `call` to the hook at `path`. The call goes first, because a
 * script may `exit` or `exec` anywhere, but after the line with which husky 8 reruns the script.
 */
export function createHookFile(path: string, call = HOOK_SCRIPT_CALL): ManagedFile {
  const block: ManagedBlock = {
    path,
    markers: { ...HASH_MARKERS, findQuotedLines: findHereDocuments },
    // The comment also keeps the CR of a CRLF file out of the last argument.
    lines: [`${call} # does nothing without git-gsd`],
    getInsertIndex: (lines) =>
      lines.findIndex((line) => /^\. .*\/_\/husky\.sh/.test(line)) + 1 ||
      Number(lines[0]?.startsWith("#!") ?? false),
  };
  return {
    path,
    mode: 0o755,
    addManagedContent: (text = SHEBANG) => upsertBlock(text, block),
    removeManagedContent(text) {
      const remainingText = removeBlock(text, block);
      return remainingText !== text && remainingText === SHEBANG ? undefined : remainingText;
    },
  };
}

/** Returns the text of the script at `path`, or "" for a missing or binary file. */
export function readScriptText(path: string): string {
  const bytes = existsSync(path) ? readFileSync(path) : undefined;
  return bytes && isUtf8Text(bytes) ? bytes.toString() : "";
}

/** Git runs a text file that has no `#!` line with `sh`. */
export function isShellScript(path: string): boolean {
  const bytes = readFileSync(path);
  const [firstLine = ""] = bytes.toString().split("\n", 1);
  return (
    isUtf8Text(bytes) &&
    (!firstLine.startsWith("#!") || /[/ ](ba|da|a|k|z)?sh( |$)/.test(firstLine))
  );
}

/** Returns the lines of the script at `path` that lie outside its here-documents. */
export function readCodeLines(path: string): string[] {
  const text = readScriptText(path);
  const { lineIndexes } = findHereDocuments(text);
  return text.split("\n").filter((_, index) => !lineIndexes.has(index));
}

export const hasHookScriptCall = (path: string): boolean =>
  readCodeLines(path).some(
    (line) => line.includes(`${HOOK_SCRIPTS_DIRECTORY}/`) && !line.trimStart().startsWith("#"),
  );

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

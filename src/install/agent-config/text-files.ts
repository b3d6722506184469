import { parse } from "smol-toml";
import { getErrorMessage } from "../../system/errors.ts";
import {
  createBlockFile,
  HASH_MARKERS,
  removeBlock,
  upsertBlock,
  type ManagedBlock,
} from "../managed-files/managed-block.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";
import { createInvalidSettingsError } from "./json-file.ts";

/**
 * Creates a `ManagedFile` that consists of `header` and `block`. An existing file without the block
 * is not changed.
 */
export function createDedicatedFile(block: ManagedBlock, header = ""): ManagedFile {
  return {
    path: block.path,
    addManagedContent(text) {
      const isUserFile = text !== undefined && removeBlock(text, block) === text;
      return isUserFile ? text : upsertBlock(text ?? header, block);
    },
    removeManagedContent(text) {
      const remainingText = removeBlock(text, block);
      return remainingText !== text && remainingText.replaceAll("\r", "") === header
        ? undefined
        : remainingText;
    },
  };
}

/** Creates a `ManagedFile` for one TOML table. A user's table at `tablePath` is not changed. */
export function createTomlTableFile(
  path: string,
  tablePath: [string, string],
  lines: string[],
): ManagedFile {
  const block = { path, markers: HASH_MARKERS, lines: [`[${tablePath.join(".")}]`, ...lines] };
  return {
    ...createBlockFile(block),
    addManagedContent(text = "") {
      const parentTable = parseToml(path, removeBlock(text, block))[tablePath[0]];
      if (Object.hasOwn(parentTable ?? {}, tablePath[1])) return text;
      const editedText = upsertBlock(text, block);
      parseToml(path, editedText);
      return editedText;
    },
  };
}

function parseToml(path: string, text: string): Record<string, unknown> {
  try {
    return parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw createInvalidSettingsError(path, getErrorMessage(error).split("\n")[0] ?? "");
  }
}

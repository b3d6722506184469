import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { MAX_TEXT_BYTES } from "../model/constants.ts";
import type { Entry } from "../model/entry.ts";
import { getEntryTypeFromId, isId } from "../model/ids.ts";
import { originSchema } from "../model/schema.ts";
import { ignoreMissingFile } from "../system/ignore-errors.ts";
import { replaceFile } from "../system/replace-file.ts";

/*
 * A spooled entry is the file `<id>.json`. Only captures and records are spooled, without events, so
 * that a spool file cannot trigger a plan change.
 */

const FILE_EXTENSION = ".json";

const spooledEntrySchema = z.extend(originSchema, {
  text: z.string().check(z.minLength(1), z.maxLength(MAX_TEXT_BYTES)),
  captured: z.iso.datetime(),
});

export const getEntryFilePath = (directory: string, { id }: Entry): string =>
  join(directory, id + FILE_EXTENSION);

export const writeEntryFile = (directory: string, entry: Entry): void =>
  replaceFile(getEntryFilePath(directory, entry), JSON.stringify(spooledEntrySchema.parse(entry)));

function isEntryFileName(name: string): boolean {
  const id = basename(name, FILE_EXTENSION);
  return name.endsWith(FILE_EXTENSION) && isId(id) && getEntryTypeFromId(id) !== "override";
}

/** Returns the content of each entry file in `directory`, by file name. */
export function readEntryFiles(directory: string): Map<string, string> {
  const files = ignoreMissingFile(() => readdirSync(directory, { withFileTypes: true })) ?? [];
  return new Map(
    files
      .filter((file) => file.isFile() && isEntryFileName(file.name))
      .flatMap(({ name }) => {
        const content = ignoreMissingFile(() => readFileSync(join(directory, name), "utf8"));
        return content === undefined ? [] : [[name, content] as const];
      }),
  );
}

/** Returns the entry in the file `name`, attributed to `clone`, or undefined if `content` is invalid. */
export function parseEntryFile(name: string, content: string, clone: string): Entry | undefined {
  const id = basename(name, FILE_EXTENSION);
  try {
    return {
      ...spooledEntrySchema.parse(JSON.parse(content)),
      id,
      type: getEntryTypeFromId(id),
      clone,
      history: [],
    };
  } catch {
    return undefined;
  }
}

import { isUtf8 } from "node:buffer";
import {
  accessSync,
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { createDiskFiles, invertEdits, type PlanEdit } from "../plan/files.ts";
import { getSystemErrorReason, GsdError } from "../system/errors.ts";
import { writeFileWithParents } from "../system/replace-file.ts";

/**
 * Writes `edits` to `planDir`. Throws `unwritable-plan` if a file cannot be written or differs from
 * its edit's `before`.
 */
export function writePlanEdits(planDir: string, edits: PlanEdit[]): void {
  for (const edit of edits) {
    try {
      writeEdit(planDir, edit);
    } catch (error) {
      throw new GsdError({
        code: "unwritable-plan",
        message: `cannot write .gsd/${edit.path}: ${getSystemErrorReason(error)}`,
        hint: "fix the cause, then run `git gsd apply`",
      });
    }
  }
}

/** Returns those of `edits` whose `after` content is on disk. */
export function filterWrittenEdits(planDir: string, edits: PlanEdit[]): PlanEdit[] {
  const files = createDiskFiles(planDir);
  return edits.filter(({ path, after }) => files.read(path) === after);
}

/** Reverts those of `edits` that were written and have not been modified since. */
export const revertPlanEdits = (planDir: string, edits: PlanEdit[]): void =>
  writePlanEdits(planDir, invertEdits(filterWrittenEdits(planDir, edits)));

function writeEdit(planDir: string, { path, before, after }: PlanEdit): void {
  const file = join(planDir, path);
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  if (bytes?.toString() !== before) throw new Error("it was modified concurrently");
  if (bytes && !isUtf8(bytes)) throw new Error("it is not UTF-8 text");
  // A rename needs write permission only on the directory, so it would overwrite a read-only file.
  if (bytes) accessSync(file, constants.W_OK);
  if (after !== undefined) return writeFileWithParents(file, after);
  rmSync(file);
  // An empty directory would still count as a milestone.
  for (
    let directory = dirname(file);
    directory !== planDir && readdirSync(directory).length === 0;
    directory = dirname(directory)
  ) {
    rmdirSync(directory);
  }
}

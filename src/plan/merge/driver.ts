import { isUtf8 } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { resolve } from "node:path";
import { mergeFileVersions } from "../../git/merge-file.ts";
import { getErrorMessage, GsdError, isGsdError } from "../../system/errors.ts";
import type { ProcessContext } from "../../system/process-context.ts";
import { catchMergeConflict, createPlanOverlapError } from "./conflict.ts";
import type { IdRenames } from "./numbering.ts";
import { mergeRepositoryPlanFile } from "./repository-file.ts";
import { mapVersions, type Versions } from "./three-way.ts";

/** The arguments that git passes to a merge driver. */
interface MergeDriverInput {
  /** The paths of the three temporary files. The result is written to `ours`. */
  files: Versions<string>;
  /** The file's path in the repository. */
  path: string;
  markerSize: string;
  labels: Versions<string>;
}

/**
 * Merges one plan file for git and returns the renamed ids. On a conflict, writes conflict markers
 * and throws.
 */
export function runMergeDriver(context: ProcessContext, input: MergeDriverInput): IdRenames {
  const buffers = mapVersions(input.files, (filePath) =>
    readVersion(resolve(context.cwd, filePath)),
  );
  const writeResult = (text: string | Buffer): void =>
    writeFileSync(resolve(context.cwd, input.files.ours), text);
  const isText = Object.values(buffers).every((buffer) => isUtf8(buffer) && !buffer.includes(0));
  const result = catchMergeConflict(() => {
    if (!isText) throw createPlanOverlapError("it is not UTF-8 text, and git could not merge it");
    return mergeRepositoryPlanFile(context, input.path, mapVersions(buffers, String));
  });
  if (!isGsdError(result)) {
    writeResult(result.text);
    return result.renames;
  }
  const gitResult = mergeFileVersions(context, input);
  if (!gitResult.hasConflicts && result.code === "plan-overlap") {
    writeResult(gitResult.content);
    return new Map();
  }
  // If git finds no line conflict, merge with an empty base so that it marks every difference.
  const { content } = gitResult.hasConflicts
    ? gitResult
    : mergeFileVersions(context, { ...input, files: { ...input.files, base: devNull } });
  writeResult(content);
  throw new GsdError({ ...result, message: `conflict in ${input.path}: ${result.message}` });
}

function readVersion(filePath: string): Buffer {
  try {
    return readFileSync(filePath);
  } catch (error) {
    throw new GsdError({
      code: "unreadable-version",
      message: `cannot read a version to merge: ${getErrorMessage(error)}`,
      hint: "git runs this command itself, during `git merge` and `git rebase`",
    });
  }
}

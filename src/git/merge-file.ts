import type { ProcessContext } from "../system/process-context.ts";
import { createGitError } from "./failures.ts";
import { tryRunGit } from "./run.ts";

type MergeSide = "base" | "ours" | "theirs";

export interface FileMergeRequest {
  /** The path of each version. */
  files: Record<MergeSide, string>;
  /** The text after each conflict marker. */
  labels: Record<MergeSide, string>;
  markerSize: string;
}

export interface FileMergeResult {
  /** Contains conflict markers if `hasConflicts` is true. */
  content: Buffer;
  hasConflicts: boolean;
}

/** The exit status of `git merge-file` is the conflict count, capped at this value. */
const MAX_CONFLICT_STATUS = 127;

/** Merges three versions of a file line by line, without changing any of them. */
export function mergeFileVersions(
  context: ProcessContext,
  { files, labels, markerSize }: FileMergeRequest,
): FileMergeResult {
  const { status, stdout, stderr } = tryRunGit(context, [
    ...["merge-file", "--stdout", `--marker-size=${markerSize}`],
    ...["-L", labels.ours, "-L", labels.base, "-L", labels.theirs],
    ...["--", files.ours, files.base, files.theirs],
  ]);
  if (status < 0 || status > MAX_CONFLICT_STATUS) throw createGitError(stderr);
  return { content: stdout, hasConflicts: status > 0 };
}

import type { ProcessContext } from "../system/process-context.ts";
import { runGit, runGitForFields, tryRunGit } from "./run.ts";

export interface TreeDiffEntry {
  path: string;
  /** Undefined if the file is deleted. */
  after?: { mode: string; oid: string };
}

const TREE_MODE = "040000";

/**
 * Returns the files that differ between `from` and `to`, or all files of `to` if `from` is
 * undefined. A few nested trees can expand to billions of paths, so this throws `too-much-output`
 * if git prints more than `maxBytes`.
 */
export function diffTrees(
  context: ProcessContext,
  from: string | undefined,
  to: string,
  maxBytes?: number,
): TreeDiffEntry[] {
  const base = from ?? runGit(context, ["hash-object", "-t", "tree", "--stdin"], { input: "" });
  const args = ["diff-tree", "-r", "-t", "-z", "--no-renames", "--ignore-submodules=none"];
  const fields = runGitForFields(context, [...args, base, to], { maxBytes });
  const changes: TreeDiffEntry[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode, mode = "", , oid = "", status] = (fields[index] ?? "").slice(1).split(" ");
    if (oldMode === TREE_MODE || mode === TREE_MODE) continue;
    changes.push({
      path: fields[index + 1] ?? "",
      after: status === "D" ? undefined : { mode, oid },
    });
  }
  return changes;
}

/**
 * Returns the paths in `directory` that differ between `from` and `to`, or that the commit `to`
 * changes if `from` is undefined. Returns undefined if a commit is missing.
 */
export function listChangedPaths(
  context: ProcessContext,
  from: string | undefined,
  to: string,
  directory: string,
): string[] | undefined {
  const args = ["diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id"];
  const range = from ? [from, to] : [to];
  const { status, stdout } = tryRunGit(context, [...args, ...range, "--", `${directory}/`]);
  return status === 0 ? stdout.toString().split("\0").slice(0, -1) : undefined;
}

/** The changes to `directory` between the merge base of the two tips and `tip`. */
export interface BranchDiff {
  tip: string;
  otherTip: string;
  directory: string;
}

const buildBranchDiffArgs = (
  { tip, otherTip, directory }: BranchDiff,
  options: string[],
): string[] => [
  ...["diff-tree", "-r", "--merge-base", `--relative=${directory}/`, ...options],
  ...[otherTip, tip, "--", `:(literal)${directory}`],
];

/** Returns the files that `diff` adds or modifies, relative to its directory. */
export const listWrittenPaths = (context: ProcessContext, diff: BranchDiff): string[] =>
  runGitForFields(context, buildBranchDiffArgs(diff, ["-z", "--name-only", "--diff-filter=AM"]));

/** Returns the lines that `diff` adds, except to `excludedPath` (relative to its directory). */
export const listAddedLines = (
  context: ProcessContext,
  diff: BranchDiff,
  excludedPath: string,
): string[] =>
  runGit(context, [
    ...buildBranchDiffArgs(diff, ["-U0", "--output-indicator-new=>"]),
    `:(exclude,literal)${diff.directory}/${excludedPath}`,
  ])
    .split("\n")
    .flatMap((line) => (line.startsWith(">") ? line.slice(1) : []));

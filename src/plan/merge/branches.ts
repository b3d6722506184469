import { listAddedLines, listWrittenPaths } from "../../git/diff-tree.ts";
import { readObjects } from "../../git/objects.ts";
import { findIncomingTip } from "../../git/operation.ts";
import { hasMergeBase } from "../../git/refs.ts";
import type { ProcessContext } from "../../system/process-context.ts";
import { createSnapshotFiles, type PlanFiles } from "../files.ts";

/** One side of a merge, compared with the merge base. */
interface MergeBranch {
  /** Returns the content of a plan file at the branch tip. */
  read(path: string): string | undefined;
  /** Returns the plan files that the branch added or modified. */
  readWrittenFiles(): PlanFiles;
  /** Returns the lines that the branch added to plan files other than `path`. */
  listLinesAddedOutside(path: string): string[];
}

export type MergeBranches = Record<"ours" | "theirs", MergeBranch>;

/**
 * Returns the two branches of the merge or rebase in progress. Returns undefined during a
 * cherry-pick, revert or stash apply, because git does not pass that commit to a merge driver.
 */
export function findMergeBranches(
  context: ProcessContext,
  planDirectory: string,
): MergeBranches | undefined {
  const tip = findIncomingTip(context);
  if (tip === undefined || !hasMergeBase(context, "HEAD", tip)) return undefined;
  return {
    ours: createMergeBranch(context, planDirectory, "HEAD", tip),
    theirs: createMergeBranch(context, planDirectory, tip, "HEAD"),
  };
}

function createMergeBranch(
  context: ProcessContext,
  planDirectory: string,
  tip: string,
  otherTip: string,
): MergeBranch {
  const readTexts = (paths: string[]): (string | undefined)[] =>
    readObjects(
      context,
      paths.map((path) => `${tip}:${planDirectory}/${path}`),
    ).map((object) => object?.content.toString());
  const diff = { tip, otherTip, directory: planDirectory };
  return {
    read: (path) => readTexts([path])[0],
    readWrittenFiles() {
      const paths = listWrittenPaths(context, diff);
      const files = readTexts(paths).map((text = "", index) => [paths[index], text]);
      return createSnapshotFiles(Object.fromEntries(files));
    },
    listLinesAddedOutside: (path) => listAddedLines(context, diff, path),
  };
}

import { resolve } from "node:path";
import { isGsdError } from "../../system/errors.ts";
import type { ProcessContext } from "../../system/process-context.ts";
import { formatExcerpt } from "../../system/text.ts";
import { createDiskFiles, type PlanFiles } from "../files.ts";
import { getRootDocumentPath } from "../layout.ts";
import { clearCheckbox } from "../markdown.ts";
import { findMergeBranches, type MergeBranches } from "./branches.ts";
import { catchMergeConflict, createPlanConflictError } from "./conflict.ts";
import { DECISIONS_FORMAT, getMergeFormat, TASKS_FORMAT } from "./formats.ts";
import { matchBlocks } from "./match.ts";
import { mergePlanFile, type PlanMergeResult } from "./merge.ts";
import { renameIdReferences, type IdRenames, type TaskFiles } from "./numbering.ts";
import { getOutlineBlocks, parseOutline, type MergeBlock } from "./outline.ts";
import { listSliceTaskFileIds } from "./task-files.ts";
import type { Versions } from "./three-way.ts";

/** Merges the plan file at `repoPath`, taking into account the other files that use its ids. */
export function mergeRepositoryPlanFile(
  context: ProcessContext,
  repoPath: string,
  texts: Versions<string>,
): PlanMergeResult {
  const [, planDirectory = ".gsd", path = repoPath] =
    /^((?:.*\/)?\.gsd)\/(.*)/s.exec(repoPath) ?? [];
  const format = getMergeFormat(path);
  const branches = findMergeBranches(context, planDirectory);
  if (format === DECISIONS_FORMAT) {
    const mergeResult = mergePlanFile(format, texts);
    if (branches && mergeResult.renames.size > 0)
      assertRenamedIdsUnreferenced(branches, path, mergeResult.renames);
    return mergeResult;
  }

  const worktreeFiles = createDiskFiles(resolve(context.cwd, planDirectory));
  const taskFiles =
    format === TASKS_FORMAT ? collectTaskFiles(worktreeFiles, branches, path) : undefined;
  const mergeResult = catchMergeConflict(() => mergePlanFile(format, texts, taskFiles));
  if (!isGsdError(mergeResult)) return mergeResult;
  if (!branches) throw mergeResult;
  // A replayed rewrite cites its decision by a different id on each branch. Retry with our ids.
  const renames = mapSharedDecisionIds(branches, getRootDocumentPath(worktreeFiles, "DECISIONS"));
  const renameDecisionIds = (text: string): string =>
    renameIdReferences(DECISIONS_FORMAT, text, renames);
  const renamedTexts = {
    base: renameDecisionIds(texts.base),
    ours: texts.ours,
    theirs: renameDecisionIds(texts.theirs),
  };
  return mergePlanFile(format, renamedTexts, taskFiles);
}

function collectTaskFiles(
  worktreeFiles: PlanFiles,
  branches: MergeBranches | undefined,
  path: string,
): TaskFiles {
  const worktreeTaskIds = listSliceTaskFileIds(worktreeFiles, path);
  if (!branches) return { all: worktreeTaskIds, ours: worktreeTaskIds };
  const ours = listSliceTaskFileIds(branches.ours.readWrittenFiles(), path);
  const theirs = listSliceTaskFileIds(branches.theirs.readWrittenFiles(), path);
  return { all: [...worktreeTaskIds, ...ours, ...theirs], ours, theirs };
}

/** Maps their id to ours for each decision that both branches have under different ids. */
function mapSharedDecisionIds(branches: MergeBranches, path: string): IdRenames {
  const readDecisionBlocks = (side: keyof MergeBranches): MergeBlock[] =>
    getOutlineBlocks(parseOutline(DECISIONS_FORMAT, branches[side].read(path) ?? ""));
  const versions = {
    base: [],
    ours: readDecisionBlocks("ours"),
    theirs: readDecisionBlocks("theirs"),
  };
  return new Map(
    matchBlocks(DECISIONS_FORMAT, versions).flatMap(({ ours, theirs }) =>
      ours && theirs && ours.id !== theirs.id ? [[theirs.id, ours.id] as const] : [],
    ),
  );
}

/**
 * Throws `plan-conflict` if their side cites a renumbered decision in another file, because a merge
 * driver can write only one file.
 */
function assertRenamedIdsUnreferenced(
  { ours, theirs }: MergeBranches,
  path: string,
  renames: IdRenames,
): void {
  const normalizeLine = (line: string): string => clearCheckbox(line).trim();
  const ourLines = new Set(ours.listLinesAddedOutside(path).map(normalizeLine));
  for (const line of theirs.listLinesAddedOutside(path).map(normalizeLine)) {
    const id = line.match(DECISIONS_FORMAT.idPattern)?.find((citedId) => renames.has(citedId));
    if (id === undefined || ourLines.has(renameIdReferences(DECISIONS_FORMAT, line, renames)))
      continue;
    throw createPlanConflictError(
      `${id} would become ${renames.get(id)}, but another file cites it: "${formatExcerpt(line)}"`,
    );
  }
}

import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { assertBranchUnchanged } from "../git/current-branch.ts";
import { readObjects, type GitObject } from "../git/objects.ts";
import { requireWorkTreeRoot, type Repo } from "../git/repo.ts";
import { listIgnoredPaths, readStatus } from "../git/status.ts";
import { isCommitEnabled } from "../model/workflow-settings.ts";
import { createDiskFiles, invertEdits, overlayEdits, type PlanEdit } from "../plan/files.ts";
import { findMilestones } from "../plan/layout.ts";
import { PLAN_DIRECTORY } from "../plan/location.ts";
import { describeAddedSecret } from "../secrets/added-secrets.ts";
import { isEqualIgnoringCrlf } from "../system/text.ts";

/** A file that was edited in place, with the reason why it was not committed. */
export interface UncommittedFile {
  /** Relative to the worktree root. */
  path: string;
  why: string;
}

export interface CommitSelection {
  /** The parent of the new commit. */
  parent?: string;
  /** Relative to the worktree root. */
  paths: string[];
  uncommitted: UncommittedFile[];
}

const toRepoPath = (path: string): string => `${PLAN_DIRECTORY}/${path}`;

interface SelectionOptions {
  planDir: string;
  dirtyBefore?: string[];
  secrets?: UncommittedFile[];
}

/** Returns the files to which `edits` add a secret. */
export async function findPlanSecrets(edits: PlanEdit[]): Promise<UncommittedFile[]> {
  const files: UncommittedFile[] = [];
  for (const { path, before, after } of edits) {
    const reason = await describeAddedSecret(path, before, after);
    if (reason) files.push({ path: toRepoPath(path), why: reason });
  }
  return files;
}

/**
 * Selects those of `edits`, already on disk, that can be committed without including the user's own
 * changes. A unit may stage and commit as it works, so it passes the files that were dirty at its
 * start as `dirtyBefore`.
 */
export function selectCommittableEdits(
  repo: Repo,
  edits: PlanEdit[],
  { planDir, dirtyBefore, secrets = [] }: SelectionOptions,
): CommitSelection {
  const uncommitted: UncommittedFile[] = [];
  const candidateEdits: PlanEdit[] = [];
  for (const edit of edits) {
    const reason = getUncommittableReason(repo, planDir, edit.path);
    if (reason) uncommitted.push({ path: toRepoPath(edit.path), why: reason });
    else candidateEdits.push(edit);
  }
  if (candidateEdits.length === 0) return { paths: [], uncommitted };

  const { head, isTracked, ignoredPaths, versions } = readPlanFileVersions(
    repo,
    candidateEdits.map(({ path }) => toRepoPath(path)),
    !dirtyBefore,
  );
  // Committing one file would hide the rest of an untracked plan from every new worktree.
  const filesBeforeEdits = overlayEdits(createDiskFiles(planDir), invertEdits(edits));
  const isPlanUntracked =
    !isTracked &&
    findMilestones(filesBeforeEdits).milestonePaths.some(
      ({ directory }) => filesBeforeEdits.list(directory).length > 0,
    );
  const findExclusionReason = (path: string, wasClean: boolean): string | undefined => {
    if (ignoredPaths.includes(path)) return "git ignores it";
    if (isPlanUntracked) return `git does not track ${PLAN_DIRECTORY}`;
    const secret = secrets.find((file) => file.path === path);
    return secret?.why ?? (wasClean ? undefined : "it had uncommitted changes");
  };

  const paths: string[] = [];
  for (const [index, edit] of candidateEdits.entries()) {
    const { committed, staged } = versions[index] ?? {};
    if (head && matchesBlob(committed, edit.after)) continue;
    const wasClean = dirtyBefore
      ? !dirtyBefore.includes(edit.path)
      : matchesBlob(committed, edit.before) &&
        (staged?.oid === committed?.oid || matchesBlob(staged, edit.after));
    const path = toRepoPath(edit.path);
    const reason = findExclusionReason(path, wasClean);
    if (reason) uncommitted.push({ path, why: reason });
    else paths.push(path);
  }
  return { parent: head, paths, uncommitted };
}

/** Returns those of `edits` whose `before` content differs from HEAD. */
export function filterEditsOfUncommittedFiles(repo: Repo, edits: PlanEdit[]): PlanEdit[] {
  const blobs = readObjects(
    repo,
    edits.map(({ path }) => `HEAD:${toRepoPath(path)}`),
  );
  return edits.filter(({ before }, index) => !matchesBlob(blobs[index], before));
}

/** Returns the modified and untracked plan files, relative to the plan directory. */
export const listDirtyPlanFiles = (repo: Repo): string[] =>
  readStatus(repo, { pathspecs: [PLAN_DIRECTORY] }).map(({ path }) =>
    path.slice(`${PLAN_DIRECTORY}/`.length),
  );

/** Returns the reason, if any, why no content of the plan file `path` can be committed. */
function getUncommittableReason(repo: Repo, planDir: string, path: string): string | undefined {
  const root = requireWorkTreeRoot(repo);
  if (!isCommitEnabled(repo.config)) return "gsd.commit is false";
  if (planDir !== join(root, PLAN_DIRECTORY))
    return "the plan is untracked and belongs to the main worktree";
  if (existsSync(join(planDir, ".git"))) return `${PLAN_DIRECTORY} is a nested repository`;
  const segments = toRepoPath(path).split("/");
  const isSymlink = (_: string, index: number): boolean =>
    lstatSync(join(root, ...segments.slice(0, index + 1)), {
      throwIfNoEntry: false,
    })?.isSymbolicLink() ?? false;
  return segments.some(isSymlink) ? "its path contains a symlink" : undefined;
}

interface PlanFileVersions {
  head?: string;
  isTracked: boolean;
  ignoredPaths: string[];
  versions: { committed?: GitObject; staged?: GitObject }[];
}

function readPlanFileVersions(
  repo: Repo,
  paths: string[],
  shouldReadIndex: boolean,
): PlanFileVersions {
  const committedNames = [PLAN_DIRECTORY, ...paths].map((path) => `HEAD:${path}`);
  const stagedNames = shouldReadIndex ? paths.map((path) => `:${path}`) : [];
  const [head, planTree, ...files] = readObjects(repo, ["HEAD", ...committedNames, ...stagedNames]);
  // The command may have waited minutes for an agent or for user input.
  assertBranchUnchanged(repo);
  return {
    head: head?.oid,
    isTracked: planTree !== undefined,
    ignoredPaths: listIgnoredPaths(repo, paths),
    versions: paths.map((_, index) => ({
      committed: files[index],
      staged: files[paths.length + index],
    })),
  };
}

const matchesBlob = (blob: GitObject | undefined, text: string | undefined): boolean =>
  isEqualIgnoringCrlf(blob?.content.toString(), text);

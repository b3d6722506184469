import { dirname } from "node:path";
import { createGitError } from "../git/failures.ts";
import { appendCommits, type NewCommit } from "../git/fast-import.ts";
import { listTreeFiles, streamFileObjects } from "../git/objects.ts";
import { listRefs } from "../git/refs.ts";
import { getAuthorIdentity, type Repo } from "../git/repo.ts";
import { compareAndSwapRef } from "../ledger/refs.ts";
import { generateRandomHex } from "../model/ids.ts";
import type { PlanEdit } from "../plan/files.ts";
import { PLAN_DIRECTORY } from "../plan/location.ts";
import { formatCount, quoteShellWord, toSingleLine } from "../system/text.ts";
import { findPlanSecrets, type UncommittedFile } from "./committable-edits.ts";

/*
 * Uncommitted plan edits that git-gsd reverts are saved under a ref of their own. Its two commits
 * hold only the edited files, without and with the edits, so `git show REF` prints the diff.
 */

export const REVERTED_REF_PREFIX = "refs/gsd/reverted";

export interface RevertedEdits {
  ref: string;
  /** The root of the worktree that contains the plan. */
  root: string;
  /** The saved files, relative to `root`. A file that the edits deleted is not among them. */
  paths: string[];
  /** The saved files to which the edits add a secret. */
  secrets: UncommittedFile[];
}

type FileContents = NewCommit["files"];

/** Saves `edits` durably. Call it before reverting them. */
export async function saveRevertedEdits(
  repo: Repo,
  planDir: string,
  edits: PlanEdit[],
): Promise<RevertedEdits> {
  const ref = `${REVERTED_REF_PREFIX}/${generateRandomHex(8)}`;
  const [before, after] = (["before", "after"] as const).map(
    (side): FileContents =>
      new Map(edits.map((edit) => [`${PLAN_DIRECTORY}/${edit.path}`, edit[side]])),
  ) as [FileContents, FileContents];
  writeRevertedRef(repo, ref, undefined, before, after);
  const paths = [...after.keys()].filter((path) => after.get(path) !== undefined);
  return { ref, root: dirname(planDir), paths, secrets: await findPlanSecrets(edits) };
}

/** Returns the lines that name `ref`, and the command that recovers its files when run in `cwd`. */
export function formatRevertedEdits(
  { ref, root, paths, secrets }: RevertedEdits,
  cwd: string,
): string[] {
  const directoryArgs = root === cwd ? [] : ["-C", root];
  const restoreCommand = ["git", ...directoryArgs, "restore", `--source=${ref}`, "--", ...paths];
  return [
    `Reverted uncommitted edits to the plan, and saved them in ${ref}.`,
    paths.length > 0
      ? `  \`${restoreCommand.map(quoteShellWord).join(" ")}\` restores ${formatCount(paths.length, "file")}`
      : `  \`git show ${ref}\` lists the files that they deleted`,
    ...secrets.map(
      ({ path, why: reason }) =>
        `  in ${toSingleLine(path)}, ${reason}; \`git gsd redact ${ref}\` erases the saved edits`,
    ),
  ];
}

/** Deletes `ref`. Returns false if it is not a ref of reverted edits. */
export function deleteRevertedEdits(repo: Repo, ref: string): boolean {
  const commit = listRefs(repo, REVERTED_REF_PREFIX).get(ref);
  return (
    commit !== undefined &&
    compareAndSwapRef(repo, ref, { from: commit, to: undefined, reason: "redact" })
  );
}

/** Applies `transform` to every saved file, and rewrites each ref in which a file changed. */
export function editRevertedFiles(repo: Repo, transform: (content: string) => string): void {
  for (const [ref, commit] of listRefs(repo, REVERTED_REF_PREFIX)) {
    let isChanged = false;
    const readTransformedFiles = (revision: string): FileContents =>
      new Map(
        Array.from(
          streamFileObjects(repo, listTreeFiles(repo, revision, [])),
          ([{ path }, object]) => {
            const content = object?.content.toString() ?? "";
            const newContent = transform(content);
            isChanged ||= newContent !== content;
            return [path, newContent];
          },
        ),
      );
    const [before, after] = [readTransformedFiles(`${commit}^`), readTransformedFiles(commit)];
    if (isChanged) writeRevertedRef(repo, ref, commit, before, after);
  }
}

function writeRevertedRef(
  repo: Repo,
  ref: string,
  from: string | undefined,
  before: FileContents,
  after: FileContents,
): void {
  const deletions = Array.from(before.keys(), (path) => [path, undefined] as const);
  const result = appendCommits(repo, {
    author: getAuthorIdentity(repo),
    commits: [
      { message: "Plan files without the reverted edits", files: before },
      { message: "Plan edits that git-gsd reverted", files: new Map([...deletions, ...after]) },
    ],
  });
  if ("failure" in result) throw createGitError(result.failure.stderr);
  if (!compareAndSwapRef(repo, ref, { from, to: result.commit, reason: "save reverted edits" }))
    throw createGitError(`another process changed ${ref}`);
}

import { commitCode, listCommittedCode, removeLastCommit } from "../git/code-changes.ts";
import { unstagePaths } from "../git/commit-without-hooks.ts";
import type { Repo } from "../git/repo.ts";
import { maskSecrets } from "../secrets/mask.ts";
import { GsdError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import type { UncommittedFile } from "../transaction/committable-edits.ts";
import { listUnitCode, type CodeUnitCheckpoint } from "./code-unit-checkpoint.ts";
import { findWithheldCode } from "./withheld-code.ts";

export interface CommitListener {
  /** The unit's code was committed as `subject`, with the files `paths`. */
  onCodeCommitted(subject: string, paths: string[]): void;
  onFilesWithheld(files: UncommittedFile[]): void;
  /** Commits not made by git-gsd changed `paths`; `unsafeFiles` would have been withheld. */
  onAgentCommitsFound(paths: string[], unsafeFiles: UncommittedFile[]): void;
}

const MAX_SUBJECT_LENGTH = 72;

/**
 * Commits the unit's code, except the withheld files. Returns git's output, with secrets masked, if
 * the commit is rejected.
 */
export async function commitUnitCode(
  repo: Repo,
  checkpoint: CodeUnitCheckpoint,
  title: string,
  listener: CommitListener,
): Promise<string | undefined> {
  const agentPaths = listCommittedCode(repo, checkpoint.start);
  if (agentPaths.length > 0)
    listener.onAgentCommitsFound(
      agentPaths,
      await findWithheldCode(repo, agentPaths, checkpoint.start),
    );

  const changedPaths = listUnitCode(repo, checkpoint);
  const withheldFiles = await findWithheldCode(repo, changedPaths, repo.head);
  const withheldPaths = withheldFiles.map(({ path }) => path);
  // If the agent staged the withheld files, the user's next commit would include them.
  if (withheldPaths.length > 0) unstagePaths(repo, withheldPaths);
  const excludedPaths = new Set([...withheldPaths, ...(checkpoint.excluded ?? [])]);
  const subject = formatExcerpt((await maskSecrets(title)).text, MAX_SUBJECT_LENGTH);
  const paths = changedPaths.filter((path) => !excludedPaths.has(path));
  const result = await commitCode(repo, subject, paths, [...excludedPaths]);
  if ("failureOutput" in result) return (await maskSecrets(result.failureOutput)).text;

  const hookStagedPaths = result.paths.filter((path) => excludedPaths.has(path));
  if (hookStagedPaths.length > 0) {
    removeLastCommit(repo);
    unstagePaths(repo, hookStagedPaths);
    throw new GsdError({
      code: "hook-staged-withheld",
      message: "one of your hooks added withheld files to the commit, so the commit was undone",
      details: hookStagedPaths,
      hint: "ignore or move those files, then run `git gsd auto` again",
    });
  }
  if (result.paths.length > 0) listener.onCodeCommitted(subject, result.paths);
  listener.onFilesWithheld(withheldFiles);
  return undefined;
}

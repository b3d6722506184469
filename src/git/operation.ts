import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ProcessContext } from "../system/process-context.ts";
import { readObjects } from "./objects.ts";
import type { Repo } from "./repo.ts";
import { tryRunGit } from "./run.ts";

const OPERATIONS_BY_MARKER = {
  "rebase-merge": "a rebase",
  "rebase-apply": "a rebase or `git am`",
  MERGE_HEAD: "a merge",
  CHERRY_PICK_HEAD: "a cherry-pick",
  REVERT_HEAD: "a revert",
  sequencer: "a cherry-pick or revert",
  BISECT_LOG: "a bisect",
};
/** These markers are refs, so a reftable repository has no file for them. */
const MARKER_REFS = ["CHERRY_PICK_HEAD", "REVERT_HEAD"];

/** Returns the git operation in progress in this worktree as a noun phrase, such as "a rebase". */
export function findOperationInProgress(repo: Repo): string | undefined {
  const isReftable = repo.config.get("extensions.refstorage") === "reftable";
  const refs = isReftable ? readObjects(repo, MARKER_REFS) : [];
  const hasMarker = (name: string): boolean =>
    existsSync(join(repo.gitDir, name)) || refs[MARKER_REFS.indexOf(name)] !== undefined;
  return Object.entries(OPERATIONS_BY_MARKER).find(([name]) => hasMarker(name))?.[1];
}

/** Returns the tip of the branch that is being merged or rebased. For use in a merge driver. */
export const findIncomingTip = (context: ProcessContext): string | undefined =>
  findMergeTip(context) ?? findRebaseTip(context);

/**
 * Reads the `GITHEAD_<oid>` variable, because git writes `MERGE_HEAD` only after the merge drivers
 * have run.
 */
const findMergeTip = ({ env }: ProcessContext): string | undefined =>
  Object.keys(env)
    .find((name) => /^GITHEAD_[0-9a-f]+$/.test(name))
    ?.slice("GITHEAD_".length);

/**
 * Returns the pre-rebase tip, not the commit being replayed: a later commit may add the files of a
 * task from this one.
 */
function findRebaseTip(context: ProcessContext): string | undefined {
  const { status, stdout } = tryRunGit(context, ["rev-parse", "--absolute-git-dir"]);
  return status === 0 ? readRebaseFile(stdout.toString().trimEnd(), "orig-head") : undefined;
}

/** Returns the branch that is being rebased in this worktree, whose HEAD is detached meanwhile. */
export const findRebasedBranch = ({ gitDir }: Repo): string | undefined =>
  /^refs\/heads\/(.+)/.exec(readRebaseFile(gitDir, "head-name") ?? "")?.[1];

/** Returns the line in the state file `name` of the rebase in progress, for either backend. */
function readRebaseFile(gitDir: string, name: string): string | undefined {
  const path = ["rebase-merge", "rebase-apply"]
    .map((directory) => join(gitDir, directory, name))
    .find(existsSync);
  return path && readFileSync(path, "utf8").replace(/\n$/, "");
}

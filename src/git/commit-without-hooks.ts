import { rmSync } from "node:fs";
import { join } from "node:path";
import { generateRandomHex } from "../model/ids.ts";
import { getBooleanSetting } from "../model/settings.ts";
import { buildConfigArgs, DISABLE_HOOKS_SETTING } from "./config-args.ts";
import { assertBranchUnchanged } from "./current-branch.ts";
import type { Repo } from "./repo.ts";
import { runGit, runGitAsync, tryRunGit } from "./run.ts";

/* Commits a plan change with plumbing commands, so that no hook runs under any hook manager. */

const CONFIG_ARGS = buildConfigArgs([
  DISABLE_HOOKS_SETTING,
  "core.fsync=loose-object,reference",
  "core.fsyncMethod=fsync",
  // Compression dominates the commit time of a large file, and packing recompresses it anyway.
  "core.looseCompression=0",
]);
const TEMPORARY_INDEX_ARGS = buildConfigArgs(["core.splitIndex=false", "core.fsmonitor=false"]);

const buildStageArgs = (paths: string[]): string[] => [
  "update-index",
  "--add",
  "--remove",
  "--",
  ...paths,
];

/** Describes a commit whose tree is that of `parent`, with `paths` as they are on disk. */
export interface PathsCommitSpec {
  parent?: string;
  paths: string[];
  message: string;
}

/** Unlike `git commit`, `commit-tree` does not read `commit.gpgSign`. */
const shouldSignCommit = ({ config }: Repo): boolean =>
  getBooleanSetting(config, "commit.gpgSign", false);

/**
 * Writes the commit object and returns its id. Updates no ref. Does not block the event loop,
 * because a filter can be slow and signing can wait for a passphrase.
 */
export async function writePathsCommit(
  repo: Repo,
  { parent, paths, message }: PathsCommitSpec,
): Promise<string> {
  const options = [...(parent ? ["-p", parent] : []), ...(shouldSignCommit(repo) ? ["-S"] : [])];
  const indexPath = join(repo.gitDir, `index.gsd-${generateRandomHex(8)}`);
  const context = { cwd: repo.cwd, env: { ...repo.env, GIT_INDEX_FILE: indexPath } };
  const runWithTemporaryIndex = (...args: string[]): Promise<string> =>
    runGitAsync(context, [...CONFIG_ARGS, ...TEMPORARY_INDEX_ARGS, ...args]);
  try {
    await runWithTemporaryIndex("read-tree", parent ?? "--empty");
    await runWithTemporaryIndex(...buildStageArgs(paths));
    const tree = await runWithTemporaryIndex("write-tree");
    return await runWithTemporaryIndex("commit-tree", ...options, "-m", message, tree);
  } finally {
    rmSync(indexPath, { force: true });
  }
}

/**
 * Stages `paths` and moves the branch from `parent` to `commit`. The index is updated first, because
 * a stale index would make the user's next commit revert this one. Throws `branch-changed`, having
 * changed nothing, if the user has switched branches.
 */
export function advanceBranch(
  repo: Repo,
  update: { parent: string | undefined; commit: string; paths: string[]; subject: string },
): void {
  const { parent = "", commit, paths, subject } = update;
  const ref = `refs/heads/${repo.branch}`;
  // A switch after this check would put `paths` in another branch's index, so nothing may intervene.
  assertBranchUnchanged(repo);
  runGit(repo, [...CONFIG_ARGS, "-c", "core.fsync=loose-object,index", ...buildStageArgs(paths)]);
  runGit(repo, [...CONFIG_ARGS, "update-ref", "-m", `git-gsd: ${subject}`, ref, commit, parent]);
}

/** Resets `paths` in the index, after a commit that never reached the branch. */
export function unstagePaths(repo: Repo, paths: string[]): void {
  const resetArgs = ["--literal-pathspecs", "reset", "-q", "--", ...paths];
  tryRunGit(repo, ["-c", DISABLE_HOOKS_SETTING, ...resetArgs]);
}

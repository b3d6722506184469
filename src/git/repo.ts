import { resolve } from "node:path";
import { GsdError } from "../system/errors.ts";
import type { ProcessContext } from "../system/process-context.ts";
import {
  CAT_FILE_BATCH_ARGS,
  formatBatchInput,
  parseBatchOutput,
  type GitObject,
} from "./objects.ts";
import { formatGitCommand, runGit, runGitBatch } from "./run.ts";

/** A snapshot of a repository's state when it was opened. Git runs in the root of its work tree. */
export interface Repo extends ProcessContext {
  /** This worktree's own git directory. */
  gitDir: string;
  /** The git directory that all worktrees share. */
  commonDir: string;
  /** The root of the work tree; absent in a bare repository. */
  root?: string;
  /** Absent on a detached HEAD. */
  branch?: string;
  /** Absent before the first commit. */
  head?: string;
  /** Keys as git lists them: section and name in lower case. The last value wins. */
  config: ReadonlyMap<string, string>;
}

export interface GitIdentity {
  name: string;
  email: string;
}

const LOCATE_REPO_ARGS = [
  ...["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"],
  ...["--is-inside-work-tree", "--show-cdup"],
  ...["--revs-only", "HEAD", "--symbolic-full-name", "HEAD"],
];
const LIST_CONFIG_ARGS = ["config", "-z", "-l"];

export const openRepo = (context: ProcessContext): Repo => openRepoWithObjects(context, []).repo;

/**
 * Opens the repository and reads `objectNames`, then the objects that `extraBatchCommand` prints,
 * with a single fork of Node.
 */
export function openRepoWithObjects(
  context: ProcessContext,
  objectNames: string[],
  extraBatchCommand?: string,
): { repo: Repo; objects: (GitObject | undefined)[] } {
  const readCommand = [formatGitCommand(CAT_FILE_BATCH_ARGS), extraBatchCommand ?? []].flat();
  const [batchOutput, locationOutput, configOutput] = runGitBatch(
    context,
    [readCommand.join(" && "), ...[LOCATE_REPO_ARGS, LIST_CONFIG_ARGS].map(formatGitCommand)],
    formatBatchInput(objectNames),
  ) as [Buffer, Buffer, Buffer];
  const [gitDir = "", commonDir = "", inWorkTree, ...remainingLines] = locationOutput
    .toString()
    .split("\n");
  const root = inWorkTree === "true" ? resolve(context.cwd, remainingLines[0] ?? "") : undefined;
  const head = remainingLines.find((line) => /^[0-9a-f]{40,}$/.test(line));
  const ref = head ? remainingLines.at(-2) : runGit(context, ["symbolic-ref", "HEAD"]);
  const repo: Repo = {
    cwd: root ?? gitDir,
    // A hook inherits the index of the command that triggered it, which may be a temporary one.
    env: { ...context.env, GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: undefined },
    gitDir,
    commonDir,
    root,
    branch: /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1],
    head,
    config: parseConfig(configOutput.toString()),
  };
  return { repo, objects: parseBatchOutput(batchOutput) };
}

/** Returns a context for running git in `cwd`, without the variables that select a repository. */
export const createProcessContext = ({ env }: ProcessContext, cwd: string): ProcessContext => ({
  cwd,
  env: { ...env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined },
});

/** Returns the root of the work tree. Throws `no-work-tree` if there is none. */
export function requireWorkTreeRoot({ root }: Repo): string {
  if (root !== undefined) return root;
  throw new GsdError({
    code: "no-work-tree",
    message: "this command needs a work tree",
    hint: "run it in one of the worktrees that `git worktree list` shows",
  });
}

/**
 * Returns the author identity that git would use. Unlike git, it never fails and never looks up the
 * host name.
 */
export function getAuthorIdentity({ env, config }: Repo): GitIdentity {
  const sanitizeValue = (text: string | undefined): string =>
    text?.replace(/[<>\p{Cc}]/gu, "").trim() ?? "";
  const getSetting = (key: string): string | undefined =>
    env[`GIT_AUTHOR_${key.toUpperCase()}`] ||
    config.get(`author.${key}`) ||
    config.get(`user.${key}`);
  return {
    name: sanitizeValue(getSetting("name") || env.USER) || "unknown",
    email: sanitizeValue(getSetting("email") || env.EMAIL),
  };
}

function parseConfig(listing: string): Map<string, string> {
  const config = new Map<string, string>();
  for (const item of listing.split("\0").slice(0, -1)) {
    const separatorIndex = item.indexOf("\n");
    // A key with no value is git's short form of true.
    if (separatorIndex < 0) config.set(item, "true");
    else config.set(item.slice(0, separatorIndex), item.slice(separatorIndex + 1));
  }
  return config;
}

import { runSubprocessAsync } from "../system/subprocess.ts";
import { diffTrees } from "./diff-tree.ts";
import type { Repo } from "./repo.ts";
import { runGit, runGitForFields, tryRunGit } from "./run.ts";
import { readStatus, type StatusEntry } from "./status.ts";

/*
 * Lists the code that a unit changed, and commits it with `git commit`, which runs the user's hooks.
 * "Code" means every path in the work tree outside `.gsd`.
 */

/** Glob patterns, because `git add` rejects a pathspec that names an ignored directory. */
const CODE_PATHSPECS = [".", ":![.]gsd", ":![.]gsd/*"];
const PATHS_FROM_STDIN = ["--pathspec-from-file=-", "--pathspec-file-nul"];

const readCodeStatus = (repo: Repo): StatusEntry[] =>
  readStatus(repo, { pathspecs: CODE_PATHSPECS, ignoreSubmodules: "dirty" });

const listPaths = (entries: StatusEntry[]): string[] => [
  ...new Set(entries.map(({ path }) => path)),
];

/** Returns the code paths that are modified, staged or untracked. */
export const listUncommittedCode = (repo: Repo): string[] => listPaths(readCodeStatus(repo));

/**
 * Like `listUncommittedCode`, plus the plan files and each submodule that has changes inside it.
 */
export const listUncommittedPaths = (repo: Repo): string[] =>
  listPaths(readStatus(repo, { ignoreSubmodules: "none" }));

/** Returns the paths that `.gitmodules` in the work tree registers. */
export const listSubmodulePaths = (repo: Repo): string[] =>
  tryRunGit(repo, [
    "config",
    "-z",
    "--file",
    ".gitmodules",
    "--get-regexp",
    "^submodule\\..*\\.path$",
  ])
    .stdout.toString()
    .split("\0")
    .flatMap((item) => item.split("\n").slice(1));

/** Returns the code paths that differ between `startCommit` and HEAD. */
export const listCommittedCode = (repo: Repo, startCommit: string | undefined): string[] =>
  repo.head === startCommit
    ? []
    : diffTrees(repo, startCommit, "HEAD")
        .map(({ path }) => path)
        .filter((path) => !path.startsWith(".gsd/"));

/** Resets the branch to `repo.head`, its value before the last commit. The index is unchanged. */
export function removeLastCommit(repo: Repo): void {
  const updateArgs = repo.head ? ["HEAD", repo.head] : ["-d", "HEAD"];
  runGit(repo, ["update-ref", "-m", "git-gsd: remove the last commit", ...updateArgs]);
}

/**
 * Commits `paths`, except `excludedPaths` below them, and runs the user's hooks. Returns the paths
 * in the new commit, or git's output if the commit failed.
 */
export async function commitCode(
  repo: Repo,
  message: string,
  paths: string[],
  excludedPaths: string[],
): Promise<{ paths: string[] } | { failureOutput: string }> {
  const selectedPaths = new Set(paths);
  const unstagedEntries = readCodeStatus(repo).filter(
    ({ path, isUnstaged }) => isUnstaged && selectedPaths.has(path),
  );
  runGit(repo, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
    input: unstagedEntries.map(({ path }) => `${path}\0`).join(""),
  });
  const stagedPaths = runGitForFields(repo, [
    "diff",
    "--cached",
    "-z",
    "--name-only",
    "--no-renames",
    "--ignore-submodules=none",
  ]);
  const stagedSelection = stagedPaths.filter((path) => selectedPaths.has(path));
  if (stagedSelection.length === 0) return { paths: [] };
  // A commit by pathspec fails if a file became a directory, so it is used only to omit staged files.
  const pathspecs = [
    ...stagedSelection.map((path) => `:(literal)${path}`),
    ...excludedPaths.map((path) => `:(exclude,literal)${path}`),
  ];
  const failureOutput = await runCommit(
    repo,
    message,
    stagedSelection.length < stagedPaths.length ? pathspecs : [],
  );
  if (failureOutput !== undefined) return { failureOutput };
  const options = ["-r", "-z", "--root", "--name-only", "--no-commit-id", "--no-renames"];
  return { paths: runGitForFields(repo, ["diff-tree", ...options, "HEAD", "--"]) };
}

/** Returns git's output, in the user's locale, if the commit failed. */
async function runCommit(
  repo: Repo,
  message: string,
  pathspecs: string[],
): Promise<string | undefined> {
  // A user's hook may run git in another repository, and git-gsd's own hooks must not run.
  const env = { ...repo.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GSD_HOOKS: "0" };
  const args = ["commit", "-q", "-m", message, ...(pathspecs.length > 0 ? PATHS_FROM_STDIN : [])];
  const { status, stdout, stderr } = await runSubprocessAsync(
    { cwd: repo.cwd, env },
    ["git", ...args],
    pathspecs.join("\0"),
  );
  return status === 0 ? undefined : stdout.toString() + stderr;
}

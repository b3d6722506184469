import type { Repo } from "./repo.ts";
import { runGitForFields } from "./run.ts";

/** A file that differs from HEAD or is untracked. */
export interface StatusEntry {
  /** Relative to the root of the work tree. */
  path: string;
  isUntracked: boolean;
  /** True if the work tree differs from the index, which includes an untracked file. */
  isUnstaged: boolean;
}

interface StatusOptions {
  pathspecs?: string[];
  /** The value of `--ignore-submodules`. By default the user's settings apply. */
  ignoreSubmodules?: "none" | "dirty";
}

/** Returns the entries of `git status`, without ignored files. Does not lock the index. */
export function readStatus(
  repo: Repo,
  { pathspecs = [], ignoreSubmodules }: StatusOptions = {},
): StatusEntry[] {
  const options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames"];
  if (ignoreSubmodules) options.push(`--ignore-submodules=${ignoreSubmodules}`);
  const args = ["--no-optional-locks", "status", ...options, "--", ...pathspecs];
  return runGitForFields(repo, args).map((line) => ({
    // An untracked repository is listed as a directory.
    path: line.slice("XY ".length).replace(/\/$/, ""),
    isUntracked: line.startsWith("??"),
    isUnstaged: line[1] !== " ",
  }));
}

/** Returns those of `paths` that are untracked and ignored. */
export const listIgnoredPaths = (repo: Repo, paths: string[]): string[] =>
  runGitForFields(repo, [
    ...["--literal-pathspecs", "ls-files", "-z", "--others", "--ignored", "--exclude-standard"],
    ...["--", ...paths],
  ]);

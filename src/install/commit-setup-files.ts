import { commitOnlyPaths } from "../git/commit-with-hooks.ts";
import type { Repo } from "../git/repo.ts";
import { readStatus } from "../git/status.ts";
import { formatPlanCommitSubject } from "../transaction/journal.ts";

/** Returns the paths that differ from HEAD or are untracked; none in a bare repository. */
export const readUncommittedPaths = (repo: Repo): Set<string> =>
  new Set(repo.root === undefined ? [] : readStatus(repo).map(({ path }) => path));

export const commitSetupFiles = (repo: Repo, paths: string[]): void =>
  commitOnlyPaths(repo, formatPlanCommitSubject("set up git-gsd"), paths);

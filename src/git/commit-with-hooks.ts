import { createGitError } from "./failures.ts";
import type { Repo } from "./repo.ts";
import { runGit, tryRunGit } from "./run.ts";
import { readStatus } from "./status.ts";

/* Commits the files that `install` wrote, with `git commit --only`. */

/**
 * Commits only `paths` with `git commit`, which runs the user's hooks but not those of git-gsd.
 * Other index entries are unchanged, even on failure.
 */
export function commitOnlyPaths(repo: Repo, message: string, paths: string[]): void {
  const untrackedPaths = readStatus(repo)
    .filter(({ path, isUntracked }) => isUntracked && paths.includes(path))
    .map(({ path }) => path);
  if (untrackedPaths.length > 0) runGit(repo, ["add", "--intent-to-add", "--", ...untrackedPaths]);
  const { status, stderr } = tryRunGit(repo, ["commit", "-m", message, "--only", "--", ...paths], {
    env: { GSD_HOOKS: "0" },
  });
  if (status === 0) return;
  if (untrackedPaths.length > 0)
    runGit(repo, ["update-index", "--force-remove", "--", ...untrackedPaths]);
  throw createGitError(stderr);
}

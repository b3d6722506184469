import { join, resolve } from "node:path";
import type { Repo } from "../git/repo.ts";
import { getUserId, SHARED_TEMP_DIRECTORY } from "../system/private-directory.ts";

/*
 * `git clean -x` and `git worktree remove` delete a work tree's spool, so each entry is also written
 * outside it. Sandboxes differ in what they can write, so there are several private root directories.
 * Below a root, a repository's entries are at the path of its common git directory.
 */

const getTemporaryRoot = (parentDirectory: string): string =>
  resolve(parentDirectory, `git-gsd-${getUserId()}`);

/** Returns the roots to which a process with the environment `env` writes. */
export function listWritableBackupRoots({ HOME, TMPDIR, XDG_STATE_HOME }: Repo["env"]): string[] {
  const stateHome = XDG_STATE_HOME || (HOME && join(HOME, ".local/state"));
  const temporaryRoots = [SHARED_TEMP_DIRECTORY, TMPDIR || SHARED_TEMP_DIRECTORY].map(
    getTemporaryRoot,
  );
  return [
    ...new Set([...(stateHome ? [resolve(stateHome, "git-gsd-spool")] : []), ...temporaryRoots]),
  ];
}

/** Returns the roots to read, which include the values of `TMPDIR` inside Claude Code's sandbox. */
export const listBackupRoots = (env: Repo["env"]): string[] => [
  ...new Set([
    ...listWritableBackupRoots(env),
    ...["claude", `claude-${getUserId()}`].map((name) =>
      getTemporaryRoot(join(SHARED_TEMP_DIRECTORY, name)),
    ),
  ]),
];

export const getBackupDirectory = (root: string, { commonDir }: Repo): string =>
  join(root, commonDir);

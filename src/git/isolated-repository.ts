import { add, commit, init, resolveRef } from "isomorphic-git";
import * as fs from "node:fs";

/* Uses isomorphic-git, so the user's hooks, filters, templates and `GIT_*` variables have no effect. */

const AUTHOR = { name: "git-gsd", email: "git-gsd@localhost" };

/** Creates a repository in `root`, commits the files under `path`, and returns that commit. */
export async function initIsolatedRepository(
  root: string,
  path: string,
  message: string,
): Promise<string> {
  await init({ fs, dir: root, defaultBranch: "main" });
  await add({ fs, dir: root, filepath: path, force: true, parallel: false });
  return commit({ fs, dir: root, author: AUTHOR, message });
}

/** Returns the HEAD commit of the repository in `root`, or undefined if it cannot be resolved. */
export const readIsolatedHead = (root: string): Promise<string | undefined> =>
  resolveRef({ fs, dir: root, ref: "HEAD" }).catch(() => undefined);

import { isCurrentBranch } from "../git/branch-renames.ts";
import { setLocalConfigValue } from "../git/config.ts";
import type { Repo } from "../git/repo.ts";
import type { Entry } from "../model/entry.ts";
import { isGsdError } from "../system/errors.ts";

/*
 * An override made with `--here` is marked in its branch's config section, which git moves when the
 * branch is renamed. An unmarked override is matched by the branch's name and reflog, which can
 * expire.
 */

const getKeySuffix = (id: string): string => `.gsd-${id.toLowerCase()}`;

/** Marks the override `id` on the current branch. A failure only leaves it unmarked. */
export function bindOverrideToBranch(repo: Repo, id: string): void {
  try {
    setLocalConfigValue(repo, `branch.${repo.branch}${getKeySuffix(id)}`, "true");
  } catch (error) {
    if (!isGsdError(error)) throw error;
  }
}

/** Returns the current names of the branches on which the override `id` is marked. */
export function listBoundBranches({ config }: Repo, id: string): string[] {
  const suffix = getKeySuffix(id);
  return [...config.keys()]
    .filter((key) => key.startsWith("branch.") && key.endsWith(suffix))
    .map((key) => key.slice("branch.".length, -suffix.length));
}

/** Returns false if `override` was made with `--here` on a branch other than the current one. */
export function appliesToCurrentBranch(repo: Repo, { id, here, branch, captured }: Entry): boolean {
  if (!here) return true;
  const boundBranches = listBoundBranches(repo, id);
  return boundBranches.length > 0
    ? boundBranches.some((name) => name === repo.branch)
    : isCurrentBranch(repo, branch, Date.parse(captured));
}

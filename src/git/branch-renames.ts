import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ignoreMissingFile } from "../system/ignore-errors.ts";
import { readReflogEntries } from "./reflog.ts";
import type { Repo } from "./repo.ts";

export interface BranchRename {
  formerName: string;
  /** The end of the second in which the branch lost that name, in milliseconds since the epoch. */
  untilMs: number;
}

const RENAMED_PATTERN = /^Branch: renamed refs\/heads\/(\S+) to /;

/** Returns the renames of the current branch that its reflog records, newest first. */
export function listBranchRenames(repo: Repo): BranchRename[] {
  if (repo.branch === undefined || !canHaveRenames(repo)) return [];
  return readReflogEntries(repo, [`refs/heads/${repo.branch}`]).flatMap(({ time, message }) => {
    const formerName = RENAMED_PATTERN.exec(message)?.[1];
    return formerName ? { formerName, untilMs: time * 1000 + 999 } : [];
  });
}

/** Returns false if the reflog is a file without a rename entry. Saves a git process. */
function canHaveRenames({ commonDir, branch = "", config }: Repo): boolean {
  if (config.has("extensions.refstorage")) return true;
  const reflog = ignoreMissingFile(() => readFileSync(join(commonDir, "logs/refs/heads", branch)));
  return reflog?.includes("\tBranch: renamed ") ?? false;
}

/** Returns true if `name` is the current branch, or was its name at or after the time `sinceMs`. */
export const isCurrentBranch = (repo: Repo, name: string | undefined, sinceMs = 0): boolean =>
  name === repo.branch ||
  listBranchRenames(repo).some(
    ({ formerName, untilMs }) => formerName === name && untilMs >= sinceMs,
  );

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GsdError } from "../system/errors.ts";
import { ignoreMissingFile } from "../system/ignore-errors.ts";
import type { Repo } from "./repo.ts";
import { runGit } from "./run.ts";

/** Throws `branch-changed` if HEAD has left `repo.branch` since `repo` was opened. */
export function assertBranchUnchanged(repo: Repo): void {
  const { gitDir, branch = "" } = repo;
  // A match saves a process. A mismatch is inconclusive: with reftable, the file is a placeholder.
  const headContent = ignoreMissingFile(() => readFileSync(join(gitDir, "HEAD"), "utf8"));
  if (headContent === `ref: refs/heads/${branch}\n`) return;
  if (runGit(repo, ["branch", "--show-current"]) === branch) return;
  throw new GsdError({
    code: "branch-changed",
    message: `this worktree has left ${repo.branch} since the command began`,
    hint: "nothing is lost; on the branch that should get the change, run `git gsd apply`, or `done` for a unit",
  });
}

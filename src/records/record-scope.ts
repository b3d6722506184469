import { findRebasedBranch } from "../git/operation.ts";
import type { Repo } from "../git/repo.ts";
import type { WorktreeInfo } from "../git/worktrees.ts";
import { hashHex } from "../model/ids.ts";
import { formatRecordScope } from "../model/record.ts";

/**
 * Returns the scope of this worktree's records: its branch, even during a rebase, or else a hash of
 * its path.
 */
export function getCurrentScopeFields(repo: Repo): { branch?: string; worktree?: string } {
  const branch = repo.branch ?? findRebasedBranch(repo);
  return branch === undefined ? { worktree: hashHex(repo.cwd) } : { branch };
}

export const getWorktreeScope = ({ branch, path }: WorktreeInfo): string =>
  formatRecordScope(branch, hashHex(path));

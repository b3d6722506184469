import type { Repo } from "../git/repo.ts";
import { listWorktreeGitDirs } from "../git/worktrees.ts";
import { isLeaseHeld } from "../system/lease-status.ts";
import { defineStateFile } from "../system/local-state.ts";
import { OPAQUE_FORMAT } from "../system/state-encoding.ts";

export const autoLeaseStore = defineStateFile({
  name: "gsd/auto.lock",
  scope: "worktree",
  retention: "persistent",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "a running `auto` loses its lease, and a second one can start",
});

export const getAutoLeasePath = (gitDir: string): string => autoLeaseStore.getFile({ gitDir }).path;

export const isAutoRunningInWorktree = ({ gitDir }: Repo): boolean =>
  isLeaseHeld(getAutoLeasePath(gitDir));

export const isAutoRunningInAnyWorktree = (repo: Repo): boolean =>
  listWorktreeGitDirs(repo).some((gitDir) => isLeaseHeld(getAutoLeasePath(gitDir)));

import { openRepo, type Repo } from "../git/repo.ts";
import { installAgentConfigs, uninstallAgentConfigs } from "./agent-config/index.ts";
import { AGENTS_MD } from "./agent-config/instructions.ts";
import { removeCaches } from "./caches.ts";
import type { Installation } from "./git-hooks/hook-script.ts";
import { installGitHooks } from "./git-hooks/install.ts";
import { uninstallGitHooks } from "./git-hooks/uninstall.ts";
import type { InstallAction } from "./managed-files/managed-file.ts";
import { removeAllOriginals } from "./managed-files/originals.ts";
import { installMergeDriver, uninstallMergeDriver } from "./merge-driver.ts";
import { installSettings, uninstallSettings, type InitSettings } from "./settings.ts";
import {
  isManagedContentCommitted,
  openOtherWorktrees,
  relativizeActionPaths,
} from "./worktrees.ts";

export interface InstallOptions {
  settings: InitSettings;
  /** Agents to configure besides the detected ones. If undefined, no agent file is written. */
  agents?: string[];
}

export function installGitGsd(
  repo: Repo,
  installation: Installation,
  options: InstallOptions,
): InstallAction[] {
  const { settings, agents } = options;
  const settingActions = installSettings(repo, settings);
  const shouldConfigureAgents = agents !== undefined && repo.root !== undefined;
  // Agent files are the most likely to be invalid, so they throw before any hook is installed.
  const agentConfigActions = shouldConfigureAgents
    ? installAgentConfigs(openRepo(repo), { ...installation, requestedAgents: agents })
    : [];
  const hookActions = installGitHooks(repo, installation);
  return deduplicateActions(repo, [
    ...hookActions,
    ...settingActions,
    ...installMergeDriver(repo),
    ...agentConfigActions,
  ]);
}

/**
 * Reverts `installGitGsd`. Content that is committed on another worktree's branch is kept, so that
 * the worktree stays clean.
 */
export function uninstallGitGsd(repo: Repo): InstallAction[] {
  const otherWorktrees = openOtherWorktrees(repo);
  const uncommittedWorktrees = otherWorktrees.filter(
    (worktree) => !isManagedContentCommitted(worktree, AGENTS_MD),
  );
  const actions = [
    ...uninstallGitHooks(repo),
    ...uninstallMergeDriver(repo),
    ...uninstallSettings(repo),
    ...[repo, ...uncommittedWorktrees].flatMap((worktree) =>
      relativizeActionPaths(repo, worktree, uninstallAgentConfigs(worktree)),
    ),
  ];
  if (uncommittedWorktrees.length === otherWorktrees.length) removeAllOriginals(repo);
  removeCaches(repo);
  return deduplicateActions(repo, actions);
}

/** Returns the last action for each path, with paths relative to `repo`. */
const deduplicateActions = (repo: Repo, actions: InstallAction[]): InstallAction[] => [
  ...new Map(
    relativizeActionPaths(repo, repo, actions).map((action) => [action.path, action]),
  ).values(),
];

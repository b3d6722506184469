import type { Repo } from "../../git/repo.ts";
import { quoteShellWord } from "../../system/text.ts";
import { isAgentConfigCurrent, listUnconfiguredWorktreePaths } from "../agent-config/index.ts";
import { AGENTS_MD } from "../agent-config/instructions.ts";
import {
  agentHookScriptStore,
  installAgentHookScript,
  readPackagedAgentHookScript,
  startsAgentHook,
} from "../agent-hook-script.ts";
import { RUN_FIX_HINT, type Finding } from "../finding.ts";
import { hasHookScript, type Installation } from "../git-hooks/hook-script.ts";
import { readTextFile } from "../managed-files/managed-file.ts";
import { openOtherWorktrees } from "../worktrees.ts";

function hasInstructions(worktree: Repo): boolean {
  const text = readTextFile(worktree, AGENTS_MD.path) ?? "";
  return AGENTS_MD.removeManagedContent(text) !== text;
}

/**
 * Warns of worktrees that lack agent configuration files. If no worktree has them, the user has
 * opted out and nothing is reported.
 */
export function findUnconfiguredWorktrees(repo: Repo): Finding[] {
  const referenceWorktree = hasInstructions(repo)
    ? repo
    : openOtherWorktrees(repo).find(hasInstructions);
  return (referenceWorktree ? listUnconfiguredWorktreePaths(referenceWorktree) : []).map(
    (path) => ({
      code: "unwired-worktree",
      message: `agents in ${path} are not briefed: their configuration files are missing`,
      remedy: `commit the files and merge them there, or run \`git -C ${quoteShellWord(path)} gsd init\``,
      isWarning: true,
    }),
  );
}

export function findStaleAgentFiles(repo: Repo, { packageDir }: Installation): Finding[] {
  if (!hasHookScript(repo) || !hasInstructions(repo)) return [];
  if (!isAgentConfigCurrent(repo)) {
    const message = "agent configuration files in this worktree are missing or out of date";
    return [{ code: "stale-agent-files", message, remedy: "run `git gsd init`", isWarning: true }];
  }
  const script = agentHookScriptStore.getFile(repo).read();
  if (script === readPackagedAgentHookScript(packageDir)) return [];
  const isWarning = (script !== undefined && startsAgentHook(script)) || undefined;
  const defect = script === undefined ? "missing" : "damaged";
  const state = isWarning
    ? "from another version of git-gsd; it is updated when a hook next starts git-gsd"
    : defect;
  return [
    {
      code: "no-agent-guard",
      message: `the agent hook script is ${state}`,
      remedy: RUN_FIX_HINT,
      repair: () => installAgentHookScript(repo, packageDir),
      isWarning,
    },
  ];
}

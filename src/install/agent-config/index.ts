import { existsSync } from "node:fs";
import { join } from "node:path";
import { PRESET_NAMES, type PresetName } from "../../agents/settings.ts";
import { requireWorkTreeRoot, type Repo } from "../../git/repo.ts";
import { listOtherWorktrees } from "../../git/worktrees.ts";
import { getStringSetting } from "../../model/settings.ts";
import { detectCallingAgent } from "../../records/calling-agent.ts";
import { createUsageError, isGsdError } from "../../system/errors.ts";
import { installAgentHookScript } from "../agent-hook-script.ts";
import {
  installManagedFile,
  isManagedFileInstalled,
  readTextFile,
  uninstallManagedFile,
  type InstallAction,
  type ManagedFile,
} from "../managed-files/managed-file.ts";
import { AGENT_CONFIGS } from "./agents.ts";
import { AGENTS_MD } from "./instructions.ts";

export interface AgentConfigRequest {
  packageDir: string;
  /** Agents to configure even if they are not detected. Each item may be a comma-separated list. */
  requestedAgents: string[];
}

/** Writes the block in `AGENTS.md`, and the files of each agent that is detected or requested. */
export function installAgentConfigs(
  repo: Repo,
  { packageDir, requestedAgents }: AgentConfigRequest,
): InstallAction[] {
  const requestedNames = parseAgentNames(requestedAgents);
  const activeAgents = [
    detectCallingAgent(repo.env)?.agent,
    getStringSetting(repo.config, "gsd.agent"),
  ];
  const files = listAgentConfigFiles(repo, requestedNames, activeAgents);
  // Check every file first, so that an invalid one throws before any is written.
  const outdatedFiles = files.filter((file) => !isManagedFileInstalled(repo, file));
  installAgentHookScript(repo, packageDir);
  return outdatedFiles.flatMap((file) => installManagedFile(repo, file) ?? []);
}

export function uninstallAgentConfigs(repo: Repo): InstallAction[] {
  // Every file that could have been written, in any `AgentConfigContext`.
  const files = [true, false].flatMap((isPresent) =>
    Object.values(AGENT_CONFIGS).flatMap((agentConfig) =>
      agentConfig.listFiles({
        hasPath: () => isPresent,
        isRequested: true,
        isClaudeMdShadowed: true,
      }),
    ),
  );
  return [AGENTS_MD, ...files].flatMap((file) => uninstallManagedFile(repo, file) ?? []);
}

/** Returns true if this worktree has up-to-date files for every detected agent. */
export const isAgentConfigCurrent = (repo: Repo): boolean =>
  listAgentConfigFiles(repo).every((file) => isManagedFileInstalled(repo, file));

/** Returns the other worktrees that lack any of the agent files installed in `repo`. */
export function listUnconfiguredWorktreePaths(repo: Repo): string[] {
  const isInstalledIn = (cwd: string, file: ManagedFile): boolean => {
    try {
      return isManagedFileInstalled({ ...repo, cwd }, file);
    } catch (error) {
      if (isGsdError(error)) return false;
      throw error;
    }
  };
  const files = listAgentConfigFiles(repo).filter((file) => isInstalledIn(repo.cwd, file));
  const paths = listOtherWorktrees(repo).map(({ path }) => path);
  return paths.filter((path) => !files.every((file) => isInstalledIn(path, file)));
}

export function parseAgentNames(nameLists: string[]): PresetName[] {
  return nameLists
    .flatMap((nameList) => nameList.split(","))
    .map((input) => {
      const name = PRESET_NAMES.find((presetName) => presetName === input.trim().toLowerCase());
      if (name) return name;
      throw createUsageError(`unknown agent '${input}'`, `name one of ${PRESET_NAMES.join(", ")}`);
    });
}

function listAgentConfigFiles(
  repo: Repo,
  requestedNames: PresetName[] = [],
  activeAgents: (string | undefined)[] = [],
): ManagedFile[] {
  const hasPath = (path: string): boolean => existsSync(join(requireWorkTreeRoot(repo), path));
  const isClaudeMdShadowed =
    hasPath("CLAUDE.md") &&
    !AGENTS_MD.removeManagedContent(readTextFile(repo, AGENTS_MD.path) ?? "");
  const selectedNames = PRESET_NAMES.filter(
    (name) =>
      requestedNames.includes(name) ||
      activeAgents.includes(name) ||
      AGENT_CONFIGS[name].detectionPaths.some(hasPath),
  );
  const files = selectedNames.flatMap((name) =>
    AGENT_CONFIGS[name].listFiles({
      hasPath,
      isRequested: requestedNames.includes(name),
      isClaudeMdShadowed,
    }),
  );
  return [AGENTS_MD, ...files];
}

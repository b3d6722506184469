import { listHookNames } from "../../git/hooks.ts";
import type { Repo } from "../../git/repo.ts";
import { ensureLocalConfig, removeConfigSection } from "../git-config.ts";
import type { InstallAction } from "../managed-files/managed-file.ts";
import { buildHookScriptCall, GIT_HOOK_NAMES, type GitHookName } from "./hook-script.ts";

const getConfigHookName = (hook: GitHookName): string => `git-gsd-${hook}`;

export const supportsConfigHooks = (repo: Repo): boolean =>
  listHookNames(repo, GIT_HOOK_NAMES[0]) !== undefined;

export const hasConfigHook = (repo: Repo, hook: GitHookName): boolean =>
  listHookNames(repo, hook)?.includes(getConfigHookName(hook)) ?? false;

export function installConfigHooks(repo: Repo): InstallAction[] {
  const entries = GIT_HOOK_NAMES.flatMap((hook): [string, string][] => [
    // Git adds the hook's arguments to the command.
    [`hook.${getConfigHookName(hook)}.command`, buildHookScriptCall(`--from-config ${hook}`)],
    [`hook.${getConfigHookName(hook)}.event`, hook],
  ]);
  return ensureLocalConfig(repo, entries);
}

export const uninstallConfigHooks = (repo: Repo): InstallAction[] =>
  GIT_HOOK_NAMES.flatMap((hook) => removeConfigSection(repo, `hook.${getConfigHookName(hook)}`));

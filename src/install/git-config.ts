import { removeLocalConfigSection, setLocalConfigValue } from "../git/config.ts";
import type { Repo } from "../git/repo.ts";
import type { InstallAction } from "./managed-files/managed-file.ts";
import { getCommonDirPath } from "./worktrees.ts";

/** Key-value pairs, with each key as `git config --list` prints it. */
export type ConfigEntries = [key: string, value: string][];

export const filterMissingConfig = ({ config }: Repo, entries: ConfigEntries): ConfigEntries =>
  entries.filter(([key, value]) => config.get(key) !== value);

/** Writes to the local git config each of `entries` whose effective value differs. */
export function ensureLocalConfig(repo: Repo, entries: ConfigEntries): InstallAction[] {
  const missingEntries = filterMissingConfig(repo, entries);
  for (const [key, value] of missingEntries) setLocalConfigValue(repo, key, value);
  return missingEntries.length > 0 ? [createConfigAction(repo, "updated")] : [];
}

export const removeConfigSection = (repo: Repo, section: string): InstallAction[] =>
  removeLocalConfigSection(repo, section) ? [createConfigAction(repo, "restored")] : [];

export const createConfigAction = (repo: Repo, action: InstallAction["action"]): InstallAction => ({
  path: getCommonDirPath(repo, "config"),
  action,
});

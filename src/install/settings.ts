import { readLocalConfigValue, setLocalConfigValue, unsetLocalConfigValue } from "../git/config.ts";
import type { Repo } from "../git/repo.ts";
import { createConfigAction } from "./git-config.ts";
import type { InstallAction } from "./managed-files/managed-file.ts";
import { readOriginal, removeOriginal, writeOriginal } from "./managed-files/originals.ts";

const INIT_SETTING_KEYS = ["gsd.agent", "gsd.autoApply"] as const;

/** The settings that `init` takes from its options or prompts. */
export type InitSettings = Partial<Record<(typeof INIT_SETTING_KEYS)[number], string>>;

export function installSettings(repo: Repo, settings: InitSettings): InstallAction[] {
  return Object.entries(settings).flatMap(([key, written]) => {
    const [currentValue, original] = [readLocalConfigValue(repo, key), readOriginal(repo, key)];
    if (currentValue === written) return [];
    writeOriginal(repo, key, {
      text: original && original.written === currentValue ? original.text : currentValue,
      written,
    });
    setLocalConfigValue(repo, key, written);
    return createConfigAction(repo, "updated");
  });
}

/** Restores each setting that `init` wrote, unless the user has changed it since. */
export function uninstallSettings(repo: Repo): InstallAction[] {
  return INIT_SETTING_KEYS.flatMap((key) => {
    const original = readOriginal(repo, key);
    removeOriginal(repo, key);
    if (!original || original.written !== readLocalConfigValue(repo, key)) return [];
    if (original.text === undefined) unsetLocalConfigValue(repo, key);
    else setLocalConfigValue(repo, key, original.text);
    return createConfigAction(repo, "restored");
  });
}

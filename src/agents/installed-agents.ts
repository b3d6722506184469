import which from "which";
import { PRESET_NAMES, type PresetName } from "./settings.ts";

/** Returns the presets whose executable is on `PATH`, without running any. */
export const listAgentsOnPath = ({ PATH: path }: NodeJS.ProcessEnv): PresetName[] =>
  path ? PRESET_NAMES.filter((name) => which.sync(name, { path, nothrow: true })) : [];

import { getBooleanSetting, getPositiveIntegerSetting, type Config } from "./settings.ts";

/* The settings of triage and of plan changes. Each function throws `bad-setting` if invalid. */

/** Returns the number of pending captures at which triage starts automatically. */
export const getTriageThreshold = (config: Config): number =>
  getPositiveIntegerSetting(config, "gsd.threshold", 1);

export const isCommitEnabled = (config: Config): boolean =>
  getBooleanSetting(config, "gsd.commit", true);

export const isAutoApplyEnabled = (config: Config): boolean =>
  getBooleanSetting(config, "gsd.autoApply", false);

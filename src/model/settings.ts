import { GsdError } from "../system/errors.ts";

/** Git's configuration, keyed in lower case. Settings never come from tracked files. */
export type Config = ReadonlyMap<string, string>;

export const getStringSetting = (config: Config, key: string): string | undefined =>
  config.get(key.toLowerCase())?.trim() || undefined;

/**
 * Returns true if `gsd.agent` is set. Commands test this first to avoid loading the agent modules.
 */
export const hasAgent = (config: Config): boolean =>
  getStringSetting(config, "gsd.agent") !== undefined;

/** Parses the value of `key` in git's boolean syntax. Throws `bad-setting` if it is invalid. */
export function getBooleanSetting(config: Config, key: string, defaultValue: boolean): boolean {
  const value = config.get(key.toLowerCase());
  if (value === undefined) return defaultValue;
  if (/^(true|yes|on|[1-9]\d*)$/i.test(value)) return true;
  if (/^(false|no|off|0|)$/i.test(value)) return false;
  throw createBadSettingError(key, value, "true or false", String(defaultValue));
}

export function getPositiveIntegerSetting(
  config: Config,
  key: string,
  defaultValue: number,
): number {
  const value = getStringSetting(config, key);
  if (value === undefined) return defaultValue;
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw createBadSettingError(key, value, "a positive integer", String(defaultValue));
}

export const createBadSettingError = (
  key: string,
  value: string,
  expected: string,
  example: string,
): GsdError =>
  new GsdError({
    code: "bad-setting",
    message: `${key} is '${value}', but must be ${expected}`,
    hint: `set it with \`git config ${key} ${example}\``,
  });

/* Settings that apply to one git command only, through `git -c`. */

export const DISABLE_HOOKS_SETTING = "core.hooksPath=/dev/null";

/** Makes git fsync all writes and run no hooks. */
export const DURABLE_WRITE_SETTINGS = [
  "core.fsync=objects,pack-metadata,reference",
  "core.fsyncMethod=fsync",
  DISABLE_HOOKS_SETTING,
];

export const buildConfigArgs = (settings: string[]): string[] =>
  settings.flatMap((setting) => ["-c", setting]);

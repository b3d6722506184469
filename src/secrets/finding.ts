/** A secret at the half-open range of UTF-16 offsets `[start, end)`. */
export interface Finding {
  /** A provider such as `github`, or a category such as `password`. */
  kind: string;
  start: number;
  end: number;
}

export const MASK = "[masked]";

/** How much a value resembles a secret, regardless of its context. */
export const Strength = {
  /** A placeholder, a reference or an expression. */
  none: 0,
  /** Any other literal, such as `swordfish`. */
  literal: 1,
  /** Letters with digits or symbols, such as `password123`. */
  weak: 2,
  /** The same, without a word that marks sample data. */
  strong: 3,
  /** Generated: random characters, hex or a UUID. */
  random: 4,
} as const;
export type Strength = (typeof Strength)[keyof typeof Strength];

/** The rules that differ between a typed note, a configuration file and source code. */
export interface ScanProfile {
  /** A value below this strength is never a finding, whatever introduces it. */
  minStrength: Strength;
  /** Any literal that is assigned to a secret's name is a finding, even `token=abc`. */
  reportsShortValues?: boolean;
  /** An unquoted value is an expression, unless it is random. */
  requiresQuotes?: boolean;
  /** A random token is a finding without any context. */
  reportsBareTokens?: boolean;
  /** A name such as `key` or `auth` does not introduce a secret. */
  ignoresAmbiguousNames?: boolean;
}

/** Returns true if `profile` is for files in which invented values are common and must be ignored. */
export const isStrictProfile = (profile: ScanProfile): boolean =>
  profile.minStrength > Strength.literal;

import { isStrictProfile, Strength, type Finding, type ScanProfile } from "./finding.ts";
import { hasSecretCandidate } from "./prefilter.ts";
import { decodeBase64Text } from "./randomness.ts";
import { isSecretValue } from "./values.ts";

/** The secret is group 1 of each pattern. */
const PATTERNS: [kind: string, minStrength: Strength, pattern: RegExp][] = [
  // The password ends at the last `@` before the query, so it can hold `@` or `/`. `:80/` is a port.
  [
    "password",
    Strength.literal,
    /:\/\/[^\s:/?#"'`[]{0,99}:(?!\d{1,5}(?:[/?#][a-z@]|[/?#]\S{0,40}\/|["',)]))((?:(?!:\/\/|\?\w{1,30}=)[^\s"`]){1,200})@(?=[\w[$<{/])/dg,
  ],
  ["credential", Strength.random, /:\/\/([\w.~%+=-]{16,200})(?::|:x-oauth-basic)?@/dg],
  // A DSN without a scheme: Go's MySQL driver, Oracle's JDBC driver, or `user:password@host`.
  ["password", Strength.literal, /(?<![\w:/])\w{1,60}:(\S{1,99})@(?:tcp|unix)\(/dg],
  ["password", Strength.literal, /:thin:\w{1,60}\/(\S{1,99})@/dg],
  [
    "password",
    Strength.weak,
    /(?<![^\s="'`(])(?!mailto|npm|git|sips?|jsr)[a-z][\w.-]{1,40}:([^\s/:"'`]{6,99})@(?!sha\d)[a-z\d][\w-]{0,60}(?:\.\w{1,60}\.?[a-z]|:\d|\.\d{1,3}\.\d{1,3}\.\d)/dg,
  ],
  [
    "webhook",
    Strength.random,
    /(?:\/\/hooks?\.[\w.-]{1,60}|\.webhook\.[\w.-]{1,60}|\/(?:[a-z_-]{0,20}hooks?(?:b2)?|with\/key))\/((?:[\w@.-]{1,80}\/){0,6}[\w-]{12,200})(?![\w-]|\.\w)/dg,
  ],
  // The key of an Azure function, or an OAuth authorization code.
  ["credential", Strength.random, /[?&](?:code|appid)=([\w%.~+/=-]{20,2000})/dg],
  [
    "credential",
    Strength.random,
    /(?:infura\.io\/v3|alchemy(?:api)?\.\w{2,3}\/v2|quiknode\.pro|hc-ping\.com|\/reset(?:-password)?|\/password-reset)\/([\w-]{20,200})/dg,
  ],
];

const BASIC_CREDENTIALS_PATTERN = /\bbasic ([a-z\d+/]{6,}={0,2})/dgi;
const COOKIE_HEADER_PATTERN =
  /(?:cookie["']?: ?|--cookie[ =]|\bcurl\b[^\n]{0,200}? -b )["']?((?:[\w.-]{1,60}=[^\s;"']*(?:; ?)?)+)/dgi;

/** Finds secrets in URLs, DSNs, cookies and basic authentication. */
export function* findHttpSecrets(text: string, profile: ScanProfile): Generator<Finding> {
  const isSecretRange = (start: number, end: number, minStrength: Strength): boolean =>
    isSecretValue(
      { text: text.slice(start, Math.min(end, start + 200)), start, end, isQuoted: true },
      minStrength,
      profile,
    );

  for (const [kind, minStrength, pattern] of PATTERNS) {
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.[1] ?? [0, 0];
      if (hasSecretCandidate(match[0]) && isSecretRange(start, end, minStrength))
        yield { kind, start, end };
    }
  }
  for (const match of text.matchAll(BASIC_CREDENTIALS_PATTERN)) {
    const [start, end] = match.indices?.[1] ?? [0, 0];
    const password = /^[^\s:]*:(.*)/.exec(decodeBase64Text(text.slice(start, end)) ?? "")?.[1];
    if (password === undefined) continue;
    const value = { text: password.slice(0, 200), start, end, isQuoted: true };
    if (!isStrictProfile(profile) || isSecretValue(value, Strength.strong, profile)) {
      yield { kind: "password", start, end };
    }
  }
  for (const match of text.matchAll(COOKIE_HEADER_PATTERN)) {
    const [pairsStart, pairsEnd] = match.indices?.[1] ?? [0, 0];
    for (const pair of text.slice(pairsStart, pairsEnd).matchAll(/=([^\s;]+)/g)) {
      const start = pairsStart + pair.index + 1;
      const end = start + pair[0].length - 1;
      if (isSecretRange(start, end, Strength.random)) yield { kind: "cookie", start, end };
    }
  }
}

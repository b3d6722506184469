import { isFunctionWord } from "./english.ts";
import { isStrictProfile, Strength, type Finding, type ScanProfile } from "./finding.ts";
import { classifyName } from "./names.ts";
import { NAME_STEMS } from "./prefilter.ts";
import { getRequiredStrength, isPassphrase, type NameOccurrence } from "./thresholds.ts";
import { findValueEnd, isSecretValue, readValue } from "./values.ts";

const NAME_PATTERN = new RegExp(
  `(?<![\\w.-])(?=[\\w.-]{0,60}?(?:${NAME_STEMS}))[\\w.-]{0,99}\\w(?!\\w)`,
  "gi",
);

const CLOSING = String.raw`(?:\\?["'\x60”’\])*]){0,3}`;
const GAP = String.raw`[ \t]{0,40}`;
const QUALIFIER = String.raw`(?: \([^()\n]{1,30}\)| (?:for|of|on|to|from|in|at|is|was|we|i|that|you|they|he|she)(?: [^\s:=]{1,30}){0,5}?)`;
const COPULA = String.raw`(?: (?:is|was|are|to|(?:(?:should|will|must|might) )?be|->|=>|→|[-–—=|])(?: (?:now|still|just|currently|set to|changed to))?:?|:|'s|,) {1,9}`;

/** What can stand between a name and its value. Each is tried in order, until one finds a secret. */
const CONNECTORS = (
  [
    ["assignment", String.raw`${CLOSING}${GAP}(?:=>|(?:[:?+]|\|\||\?\?)?=(?!=)|<-|:-(?=\w))${GAP}`],
    // A declaration with a type: `token: string = "…"`.
    ["assignment", String.raw`(?:: ?[&\w<>[\]' ]{1,24}| string |\[\d{0,3}\] ?)= ?(?=["'\x60])`],
    ["assignment", " --value[ =]"],
    // A name and a value in separate fields: Kubernetes, Terraform, `<add key="…" value="…">`.
    ["assignment", String.raw`["']?,?\s{1,40}["']?(?:value|default|content)["']?${GAP}[:=]${GAP}`],
    [
      "assignment",
      String.raw`(?:["' ][^<>\n]{0,40}["']|["'])?>\s{0,40}(?:<string>|<value>|<!\[CDATA\[)?(?=[^<>\s]{1,4096}\s{0,40}(?:</|\]\]))`,
    ],
    ["assignment", String.raw`["']: ?(?=\\?["'\d])|\\": ?`],
    ["label", String.raw`${CLOSING}${GAP}[:：](?!:)(?:\*\*)?${GAP}`],
    // A call or a fallback: `setToken("…")`, `define("TOKEN", "…")`, `env.TOKEN ?? "…"`.
    ["adjacent", String.raw`(?:\(|["'], ?|${CLOSING} (?:\?\?|\|\||or|===?) )(?=["'\x60])`],
    ["adjacent", String.raw`${CLOSING}\r?\n(?=[\w+/=-]{24,200}\r?(?:\n|$))`],
    // A value on the next line.
    [
      "adjacent",
      String.raw`${CLOSING}(?: is)? ?[:=](?: ?[|>]-?| \\| ?[[(])?\s{1,60}(?:\x60{3}\w{0,9}\s{1,9}|- )?(?!\s|["']?[\w.-]{1,60}["']?(?::\s|=[^=\s])|[A-Z_]{1,60}=)`,
    ],
    ["sentence", String.raw`${CLOSING}${COPULA}`],
    ["sentence", `${CLOSING}${QUALIFIER}${COPULA}`],
    ["adjacent", String.raw`${CLOSING}[ \t]{1,40}(?:[(|] {0,40})?`],
  ] as const
).map(([syntax, source]) => ({ syntax, pattern: new RegExp(source, "iy") }));

const AUTH_SCHEME_PATTERN =
  /^["'`]?(?:bearer|basic|token|bot|(?:api-?)?key|oauth|ssws|splunk|negotiate|ntlm|[a-z-]{2,20}(?:key|token)) (?=\S{8})/i;
const IDENTIFIER_LABEL_PATTERN =
  /\b(?:commit|sha\d*|hash|id|uuid|rev|revision|digest|checksum|fingerprint|fixed|introduced|added|removed|leaked)\W+(?:(?:is|was|in|by)\W+)?$/i;
/** A line of base64 can end in letters that spell a name. */
const BASE64_RUN = /(?<![a-zA-Z\d+/])(?=\S*\d[a-zA-Z+/]+\d)[a-zA-Z\d+/]{40,}$/;
const WORD_LIST_PATTERN = /^[a-z]{3,12}(?: [a-z]{3,12}){3,23}(?=$|[\r\n.,;)])/;

/** Returns the secret that follows `occurrence`, whose name ends at `nameEnd`. */
function findValueAfterName(
  text: string,
  nameEnd: number,
  occurrence: NameOccurrence,
  profile: ScanProfile,
): Finding | undefined {
  const kind = occurrence.nameClass === "password" ? "password" : "credential";
  for (const { syntax, pattern } of CONNECTORS) {
    pattern.lastIndex = nameEnd;
    const connector = pattern.exec(text)?.[0];
    if (connector === undefined || IDENTIFIER_LABEL_PATTERN.test(connector)) continue;
    const start = nameEnd + connector.length;
    const followingText = text.slice(start, start + 300);

    const wordList =
      kind === "password" &&
      !isStrictProfile(profile) &&
      WORD_LIST_PATTERN.exec(followingText)?.[0];
    if (wordList && isPassphrase(wordList, occurrence.name, syntax)) {
      return { kind, start, end: start + wordList.length };
    }
    const scheme = AUTH_SCHEME_PATTERN.exec(followingText)?.[0] ?? "";
    const value = readValue(text, start + scheme.length);
    const suffix = text.slice(value.end, value.end + 40);
    const minStrength = scheme
      ? Strength.weak
      : getRequiredStrength({ ...occurrence, syntax, connector, value, suffix }, profile);
    if (minStrength !== undefined && isSecretValue(value, minStrength, profile)) {
      return { kind, start: value.start, end: findValueEnd(text, value) };
    }
  }
  return undefined;
}

/** Finds the values that a secret's name introduces, in code, configuration, flags and prose. */
export function* findNamedValues(text: string, profile: ScanProfile): Generator<Finding> {
  let scannedEnd = 0;
  for (const { 0: name, index } of text.matchAll(NAME_PATTERN)) {
    if (index < scannedEnd) continue;
    const linePrefix = text.slice(Math.max(0, index - 40), index).replace(/^[^]*\n/, "");
    const nameClass = classifyName(name, /([a-z]+) $/i.exec(linePrefix)?.[1]);
    if (!nameClass || /\barn:\S*$|:\d{12}:$/.test(linePrefix)) continue;
    if (BASE64_RUN.test(linePrefix + name)) continue;
    const occurrence = { name, nameClass, linePrefix };
    const finding =
      findValueAfterName(text, index + name.length, occurrence, profile) ??
      findValueBeforeName(text, index, occurrence, profile);
    if (!finding) continue;
    scannedEnd = finding.end;
    yield finding;
  }
}

const LEADING_VALUE_PATTERN =
  /(?<!\S)(\S{6,200}) (?:(?:is|as|was) (?:the|my|our|your|an?|its)|as|\(the|<-) (?:[\w-]{1,20} ){0,3}$/d;

/** Returns the secret in `use VALUE as the API key` or `VALUE is the password`. */
function findValueBeforeName(
  text: string,
  nameStart: number,
  { name, nameClass, linePrefix }: NameOccurrence,
  profile: ScanProfile,
): Finding | undefined {
  if (!/ (?:is|as|was|\(the|<-) /.test(linePrefix) || isStrictProfile(profile)) return undefined;
  const nameEnd = nameStart + name.length;
  // In `abc123 is the token fix`, the name only qualifies another noun.
  const nextWord = /^(?:'s)? ([a-z]+)/i.exec(text.slice(nameEnd, nameEnd + 20))?.[1];
  if (nextWord && !isFunctionWord(nextWord)) return undefined;
  const windowStart = Math.max(0, nameStart - 260);
  const range = LEADING_VALUE_PATTERN.exec(text.slice(windowStart, nameStart))?.indices?.[1];
  if (!range) return undefined;
  const value = readValue(text, windowStart + range[0]);
  const isPassword = nameClass === "password" && name.toLowerCase() !== "pass";
  return isSecretValue(value, isPassword ? Strength.weak : Strength.random, profile)
    ? { kind: isPassword ? "password" : "credential", start: value.start, end: value.end }
    : undefined;
}

import { isDescriptiveWord } from "./english.ts";
import { MASK, Strength, type ScanProfile } from "./finding.ts";
import { isRandomValue } from "./randomness.ts";

export interface Value {
  /** At most `MAX_VALUE_LENGTH` characters from `start`. */
  text: string;
  start: number;
  end: number;
  isQuoted: boolean;
}

/** Bounds the work for each candidate, which keeps a scan linear. */
const MAX_VALUE_LENGTH = 200;
const QUOTED_PATTERN =
  /(?:[bru@]?(?<quote>\\?["']|`)|[“‘])(?<body>(?:\\.|[^\\\n]){0,200}?)(?:(?<!^)\k<quote>(?<=["'`])|[”’])/dy;
const OPENING_QUOTES_PATTERN = /^(?:\\?["'`“‘]|\*\*(?!\*))*/;
/** Whitespace, a closing quote or tag, an escaped newline, or the next pair of a query or a DSN. */
const VALUE_END_PATTERN =
  /\s|\\?["'`”’](?![a-z\d])|<\/|\)?\]\(|\\n|[&;,](?=[a-z][\w .-]{0,30}=)|\*\*(?=[.,:]?(?!\S))|$/i;
const OPENING_BRACKETS: Record<string, string> = { ")": "(", "]": "[", "}": "{", ">": "<" };

/** Reads the quoted or unquoted value that starts at `offset`. */
export function readValue(text: string, offset: number): Value {
  QUOTED_PATTERN.lastIndex = offset;
  const range = QUOTED_PATTERN.exec(text)?.indices?.groups?.body;
  if (range && range[1] > range[0]) {
    return { text: text.slice(...range), start: range[0], end: range[1], isQuoted: true };
  }
  const quoteLength = OPENING_QUOTES_PATTERN.exec(text.slice(offset, offset + 4))?.[0].length ?? 0;
  const start = offset + quoteLength;
  let end = start + text.slice(start, start + MAX_VALUE_LENGTH).search(VALUE_END_PATTERN);
  const precedingText = text.slice(Math.max(0, start - 100), start);
  for (; end > start; end--) {
    const character = text.charAt(end - 1);
    const openingBracket = OPENING_BRACKETS[character];
    if (openingBracket ? !precedingText.includes(openingBracket) : !".,;:".includes(character))
      break;
  }
  return { text: text.slice(start, end), start, end, isQuoted: false };
}

/** Returns the end offset of `value`, including any part beyond `MAX_VALUE_LENGTH`. */
export function findValueEnd(text: string, value: Value): number {
  if (value.isQuoted || value.text.length < MAX_VALUE_LENGTH - 8) return value.end;
  return value.end + text.slice(value.end).search(VALUE_END_PATTERN);
}

/** A variable, a template, a path, a URL, or a reference to a secret store. */
const REFERENCE_PATTERN =
  /^(?:\$(?:[A-Z_][A-Z_\d]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)(?:$|[/:.[-])|\\?\$[{(]|[#%]?\{[{\w%][\w .|()[\]'"-]*(?:\}|$)|%\(?\w+[%)]|%[sdv]$|<[\w%= .:|/-]+(?:>|$)|\[[\w -]+\]?$|\(\w+\)?$|[a-z]\w*:\/\/|(?:arn|vault|env|file|ssm|secretref):|ENC[[(]|![A-Z]?[a-z]+$|--?[a-z-]+$|(?:~|\.\.?|[A-Z]:)[/\\]|\/[a-z.][a-z_.-]+(?:\/|$)|@[a-z.]{4,}(?:\/|$))/;
/** A member access, a call, an index, a generic type, a constant or a file name. */
const EXPRESSION_PATTERN =
  /^[&*!]?[a-z_$][\w$]*(?:(?:\??\.|::|->)[a-z_$][\w$]*)*(?:[([]["'`[({]|[([][\w.,:$+-]*[)\]]*$|\(\)|<\w+[>,])|^[&*!]?[a-z_$]+\d{0,2}(?:(?:\??\.|::|->)[a-z_$]+\d{0,3})+!?$|^[\w./-]+\.(?:json|ya?ml|txt|pem|key|env|md|[jt]sx?|py|go|rs)(?::\d+)*$/i;
const CONSTANT_NAME_PATTERN = /^[A-Z][A-Z\d]*(?:_[A-Z]+\d{0,2}|_\d)+$|^__\w+__$/;
const TEMPLATE_OR_REGEXP_PATTERN =
  /\$\{|\{\{|&#x\w\w;|&[a-z]{2,5};|\\(?:x\w\w|f[BR])|\w\(\)$|^\*\w+\*$|\(\?[:=!]|a-z[^\]]{0,20}\]|\]\{\d/i;
const PLACEHOLDER_PATTERN =
  /(?:^|[^a-z])(?:your|example|placeholder|redacted|change[-_ ]?(?:me|this|it)|replace|insert|todo|tbd|dummy|fake)(?![a-z])|^your|[-_]here$|x{4}|^x+$|\*{3}|\.{3}|…|•|^(.)\1*$/i;
/** An algorithm, a type, a version, a quantity, a date or an entry id. */
const TECHNICAL_TERM_PATTERN =
  /^(?:(?:sha|md|aes|rsa|[hrep]s|ed|base|utf|argon|pbkdf|oauth|u?int|[uif]|float|bytes|x|ipv|tls|pkcs|http|fido|uuidv?|auth|ec)[-_]?\d{1,5}(?:id|[-_+][a-z\d+-]{1,12})?|[~^v]?\d+(?:\.\d+)+\S*|\d{1,4}[-+]?(?:[a-z]{1,2}|(?:bit|byte|char|digit|min|sec|hour|day)\w*)|\d{1,4}[a-z]{0,8}\/[a-z]+|\d{4}-\d\d-\d\d\S*|(?:CAP|OVR|REC)-[\da-f]+|[MSTDR]\d{2,3}(?:[/-][ST]\d\d)*|id_(?:rsa|ecdsa|ed25519)|Secret(?:Str|String)|1password|k8s|#\d+)$/i;
const ISSUE_KEY_PATTERN = /^[A-Z]{2,8}-\d{1,5}$/;
const KEYWORD_PATTERN =
  /^(?:null|nil|none|undefined|true|false|yes|no|on|off|str|string|text|number|bool|boolean|any|unknown|await|new|async|function|required|optional|empty|include|omit|same-origin|inherit|read|write|value|pass(?:word|wd)?|pwd?|secret|token|key)\??$/i;
const SAMPLE_WORD_PATTERN =
  /p[a@4][s$5]{2}|pwd|s[e3]cr[e3]t|token|key|test|demo|sample|mock|foo|abc|xyz|123|admin|wrong|invalid|local|dev/i;

/** Returns true if `value` is visibly invented, like a sample in documentation or jwt.io's. */
export const isSampleToken = (value: string): boolean =>
  /example|abcdefg|mnopqrs|1234567|eyJzdWIiOiIxMjM0NTY3ODkw|(.)\1{7}/i.test(value);

export const isPlaceholder = (value: string): boolean =>
  value.includes(MASK.slice(0, -1)) || PLACEHOLDER_PATTERN.test(value);

function rateValue({ text, isQuoted }: Value, profile: ScanProfile): Strength {
  if (!/[a-zA-Z\d\u00c0-\uffff]/.test(text) || KEYWORD_PATTERN.test(text) || isPlaceholder(text))
    return Strength.none;
  if (
    [REFERENCE_PATTERN, CONSTANT_NAME_PATTERN, TEMPLATE_OR_REGEXP_PATTERN].some((pattern) =>
      pattern.test(text),
    )
  )
    return Strength.none;
  const isRandom = isRandomValue(text);
  // Some random passwords parse as a call or a member access.
  if (
    EXPRESSION_PATTERN.test(text) &&
    !(isRandom && /[A-Z]/.test(text) && (isQuoted || !profile.requiresQuotes))
  )
    return Strength.none;
  if (TECHNICAL_TERM_PATTERN.test(text) || ISSUE_KEY_PATTERN.test(text)) return Strength.none;
  if (profile.requiresQuotes && !isQuoted && !(isRandom && /^[\w+/=-]{20,}$/.test(text)))
    return Strength.none;
  if (isSampleToken(text) && isRandom) return Strength.weak;
  // A short invented password such as `Tr0ub4dor&3` also scores as random.
  if (isRandom && (text.length >= 14 || profile.minStrength < Strength.random))
    return Strength.random;
  const isMixed =
    /[a-zA-Z\u00c0-\uffff]/.test(text) &&
    !(text.endsWith("!") && isDescriptiveWord(text)) &&
    /[\d!@#$%^&*+=~]/.test(text);
  if (!isMixed || text.length < 6 || /\s/.test(text)) return Strength.literal;
  return SAMPLE_WORD_PATTERN.test(text) || !/\d/.test(text) ? Strength.weak : Strength.strong;
}

/** Returns true if `value` reaches both `minStrength` and the minimum of `profile`. */
export function isSecretValue(value: Value, minStrength: Strength, profile: ScanProfile): boolean {
  const requiredStrength = Math.max(minStrength, profile.minStrength);
  // Most values are short words. Returning early avoids compiling the patterns of `rateValue`.
  if (requiredStrength > Strength.literal && /^[a-zA-Z]{0,9}$/.test(value.text)) return false;
  return rateValue(value, profile) >= requiredStrength;
}

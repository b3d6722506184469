import { Strength, type Finding, type ScanProfile } from "./finding.ts";
import { UUID_PATTERN } from "./randomness.ts";
import { isSecretValue, readValue } from "./values.ts";

const CONTEXT_LENGTH = 90;
const SENTENCE_BREAK_PATTERN = /\n|[.!?] (?=[A-Z])/;

const HEX_OR_UUID_PATTERN = new RegExp(
  `(?<![^\\s"'\`(])(?:[\\da-f]{20,256}|${UUID_PATTERN.source})(?![\\w/-]|\\.\\w)`,
  "gi",
);
const SECRET_NOUN_PATTERN =
  /(?<![\w/-])(?<!(?:public|cache|primary|foreign|idempotency|sort|partition|gpg|pgp|host|same|page) )(?:(?:api)?key|token|secret|password|credential|creds)s?(?![\w/-]|\.\w)/i;
/** Words that give a hash or a UUID another meaning. */
const OTHER_SUBJECT_PATTERN =
  /(?<![a-z])(?:commit\w*|fix\w*|bug|merg\w+|revert\w*|chang\w+|handling|refresh\w*(?! token)|rotation|regress\w*|broke\w*|bisect\w*|cherry|rebase\w*|branch|patch|refactor\w*|introduced|landed|git|sha\d*|md5|hash\w*|digest|checksum|etag|fingerprint|thumbprint|ids?|uuid|guid|trace|request|session|row|record|tenant|job|container|image|gpg|pgp)(?![a-z])|\b(?:in|at|since|after|before|of|for|by|from|on|see|user|account) ["'`]?$/i;
/** A commit id or a UUID is common in notes, so it must also be presented as a value. */
const PRESENTS_VALUE_PATTERN =
  /(?:[:=>→–—]| -|\b(?:is|was|it's|its|be|being|now|use|using|try|with|revoke|rotate|here|one),?) ["'`]?$/i;

/** In `the key migration is …`, the secret's name only qualifies another noun. */
const COMPOUND_SUBJECT_PATTERN =
  /(?:key|token|secret|password) (?!value|string|now|here|itself)[a-z]{4,} (?:is|was) $/i;

/** Letters with a digit and a symbol, as password policies require. */
const COMPLEX_WORD_PATTERN =
  /(?<![^\s"'`])(?=[^\s"'`]{0,30}\d)[A-Za-z][a-z\d]{2,20}[A-Za-z\d]{0,20}[!@#$%&*][\w!@#$%&*]{0,20}(?![^\s"'`.,;)]|\.\w)/g;
const LOGIN_WORD_PATTERN = /pass(?:word|wd)|\bpw\b|\blog(?:ged)? ?in|sign ?in|\bcred|\baccount\b/i;
/** A word with a number, which is also how products are named: `Safari17`. */
const NUMBERED_WORD_PATTERN =
  /(?<=(?:\bas \S{1,40} (?:with|using)|\bis|\bit's|\btry| \/) ["'`]?)[A-Za-z]{4,20}\d{3,6}(?![^\s"'`.,;)]|\.\w)/g;

function readSentence(text: string, start: number, end: number): [before: string, after: string] {
  const before = text
    .slice(Math.max(0, start - CONTEXT_LENGTH), start)
    .split(SENTENCE_BREAK_PATTERN);
  const after = text.slice(end, end + CONTEXT_LENGTH).split(SENTENCE_BREAK_PATTERN);
  return [before.at(-1) ?? "", after[0] ?? ""];
}

/** Finds values whose sentence mentions a secret in free wording: `the key Sam gave me: …`. */
export function* findSecretsInSentences(text: string, profile: ScanProfile): Generator<Finding> {
  if (!profile.reportsBareTokens) return;
  for (const { 0: value, index } of text.matchAll(HEX_OR_UUID_PATTERN)) {
    const end = index + value.length;
    const [before, after] = readSentence(text, index, end);
    if (
      !SECRET_NOUN_PATTERN.test(`${before} ${after}`) ||
      !/\d/.test(value) ||
      !/[a-f]/i.test(value)
    )
      continue;
    if (OTHER_SUBJECT_PATTERN.test(before) || OTHER_SUBJECT_PATTERN.test(`${after}.`)) continue;
    const isPresented =
      PRESENTS_VALUE_PATTERN.test(before) && !COMPOUND_SUBJECT_PATTERN.test(before);
    if ([36, 40, 64].includes(value.length) && !isPresented) continue;
    yield { kind: "credential", start: index, end };
  }
  for (const { 0: word, index } of [
    ...text.matchAll(COMPLEX_WORD_PATTERN),
    ...text.matchAll(NUMBERED_WORD_PATTERN),
  ]) {
    // `react@19` is a version, and `repo#12` is an issue.
    if (word.length < 8 || /^[a-z\d]+[@#]v?\d{1,4}$|^[A-Za-z]+[@#]\d{1,2}$/.test(word)) continue;
    const end = index + word.length;
    if (!LOGIN_WORD_PATTERN.test(readSentence(text, index, end).join(" "))) continue;
    if (isSecretValue(readValue(text, index), Strength.weak, profile))
      yield { kind: "password", start: index, end };
  }
}

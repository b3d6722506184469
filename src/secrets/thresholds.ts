import { isDescriptiveWord, isFunctionWord } from "./english.ts";
import { isStrictProfile, Strength, type ScanProfile } from "./finding.ts";
import type { NameClass } from "./names.ts";
import { scoreRandomness, UUID_PATTERN } from "./randomness.ts";
import type { Value } from "./values.ts";

/** How a name is joined to its value: `name=value`, `name: value`, `name is value`, `name value`. */
export type Syntax = "assignment" | "label" | "sentence" | "adjacent";

export interface NameOccurrence {
  name: string;
  nameClass: NameClass;
  /** The text between the start of the line and the name, at most 40 characters. */
  linePrefix: string;
}

interface Candidate extends NameOccurrence {
  syntax: Syntax;
  /** The text between the name and the value. */
  connector: string;
  value: Value;
  /** The first characters after the value. */
  suffix: string;
}

const CLAUSE_END_PATTERN = /^["'`]?(?:[ \t]*(?:$|[\r\n])|[.,;)](?:\s|$)| (?:--?[a-z]|[#(]))/;
const ENVIRONMENT_VARIABLE_PATTERN = /^[A-Z\d_]+$/;
/** A variable or a type that is named after a secret: `passwordHash`, `RsaPrivateKey`. */
const SECRET_IDENTIFIER_PATTERN =
  /^(?:(?:password|token|secret)(?:[A-Z][a-z]+)+|[A-Za-z][a-z]+\d*(?:[A-Z][a-z]+)*(?:Key|Token)\d?)$/;
const COMMIT_OR_UUID_PATTERN = new RegExp(
  `^(?:[\\da-f]{7,12}|[\\da-f]{40}|${UUID_PATTERN.source})$`,
);
const CHANGE_VERB_PATTERN =
  /\b(?:add|chang|delet|dropp?|fix|mask|mov|remov|renam|replac|revert)e[ds]\b/i;
/** A resource name such as `db-creds-v2`. */
const SLUG_PATTERN = /^[a-z]+\d{0,2}(?:[-_/.][a-z]*\d{0,4})+$/i;
const DIGEST_OR_PATH_PATTERN =
  /^(?:sha\d+|SHA\d+|md5|h1)[:-]|^[a-z]{3,}\/[a-z\d]+[/-]|\.[a-z]{3,4}$/;
const PAIR_ARROW_OR_EMAIL_PATTERN = /^[a-z_]{3,}=[^=]|->|^[\w.+-]+@[\w-]+\.[a-z.]+$/i;

/** Returns true if the text after the name is not the name's value. */
function isUnrelatedValue({
  name,
  linePrefix,
  syntax,
  connector,
  value,
  suffix,
}: Candidate): boolean {
  // The token of a coverage badge is public.
  if (linePrefix.endsWith(".svg?")) return true;
  // `PASSWORD= command` assigns the empty string.
  if (syntax === "assignment")
    return connector.startsWith("= ") && ENVIRONMENT_VARIABLE_PATTERN.test(name);
  // `PASS` is a test result.
  if (name === "PASS" || (SECRET_IDENTIFIER_PATTERN.test(value.text) && !/^["']/.test(suffix)))
    return true;
  if (syntax === "label") return false;
  // A sentence about a change cites its commit in parentheses, and `pass` is usually a verb.
  const citesIdentifier =
    syntax === "adjacent" &&
    (name === "pass" || (connector.includes(" (") && CHANGE_VERB_PATTERN.test(linePrefix)));
  const isIdentifier =
    (/\bcommit\b/i.test(linePrefix) && /^[\da-f]+$/.test(value.text)) ||
    (citesIdentifier && COMMIT_OR_UUID_PATTERN.test(value.text));
  return isIdentifier || PAIR_ARROW_OR_EMAIL_PATTERN.test(value.text);
}

/** Returns false for the ids, paths and digests that an ambiguous name such as `key` often has. */
function isPlausibleKey({ name, value: { text } }: Candidate, profile: ScanProfile): boolean {
  const minLength = ENVIRONMENT_VARIABLE_PATTERN.test(name) || /^cred|auth$/.test(name) ? 10 : 16;
  if (profile.ignoresAmbiguousNames || text.length < minLength || DIGEST_OR_PATH_PATTERN.test(text))
    return false;
  if (/[:@]/.test(text) && !/[a-z\d]{10}/i.test(text) && !UUID_PATTERN.test(text)) return false;
  if (!isStrictProfile(profile)) return true;
  const isListKey = /^keys?$/i.test(name) && (UUID_PATTERN.test(text) || text.length < 24);
  return /^[\w+/=.~:-]+$/.test(text) && !/sig|salt|licen/i.test(name) && !isListKey;
}

function getCredentialStrength({ name, syntax, value }: Candidate): Strength {
  const isVariable = ENVIRONMENT_VARIABLE_PATTERN.test(name);
  if (syntax === "assignment") {
    const isQuotedKey = value.isQuoted && /secret|key/i.test(name) && !value.text.includes(" ");
    return value.text.length >= 8 && (isVariable || isQuotedKey) ? Strength.literal : Strength.weak;
  }
  if (isVariable || name.startsWith("-")) return Strength.weak;
  const minLength = syntax === "label" ? 7 : 8;
  return value.text.length >= minLength && !SLUG_PATTERN.test(value.text)
    ? Strength.weak
    : Strength.random;
}

/** For the name `pass`, which is also a verb, a compiler phase and a count of tests. */
function getPassStrength({ linePrefix, syntax, value }: Candidate): Strength {
  if (syntax === "assignment")
    return /^\d{1,5}$/.test(value.text) ? Strength.random : Strength.literal;
  const isNoun =
    syntax === "label" || /(?:the|my|user\w*|admin|root|db|wifi|with|and|[,/]) $/i.test(linePrefix);
  return isNoun && !/[=/]|^[a-z]+\d{0,2}(?:-\w+)+$/.test(value.text)
    ? Strength.weak
    : Strength.random;
}

/** Returns true if a plain word is the password, as in `the password is swordfish`. */
function acceptsPlainWord({
  name,
  linePrefix,
  syntax,
  connector,
  value,
  suffix,
}: Candidate): boolean {
  const isPasswordName = /^[a-z_]*pass(?:word|wd)$/i.test(value.text);
  // `password = userPassword` is code.
  if (syntax === "assignment")
    return value.isQuoted || ENVIRONMENT_VARIABLE_PATTERN.test(name) || !isPasswordName;
  if (value.isQuoted && (syntax === "label" || !isDescriptiveWord(value.text))) {
    return syntax === "adjacent"
      ? /^PASSWORD$|^-|(?:set|with)Pass/.test(name)
      : !connector.includes(",");
  }
  if (
    value.text.length < 4 ||
    value.text.includes("/") ||
    isPasswordName ||
    isDescriptiveWord(value.text)
  )
    return false;
  if (syntax === "adjacent") {
    // A flag, a configuration directive or a line of `.netrc`.
    const isSetting = /^-|[_.]|.pass$/.test(name) || /\blogin \S+ $/.test(linePrefix);
    return isSetting && CLAUSE_END_PATTERN.test(suffix);
  }
  if (/^\d{6,}$|^\w+(?:[-_.]\w+){2,}$/.test(value.text)) return true;
  // A word after a comma or `to` continues the sentence.
  return CLAUSE_END_PATTERN.test(suffix) && !/(?:,| to) +$/.test(connector);
}

/** Returns the strength that `candidate.value` needs to be a secret, or undefined if it cannot be one. */
export function getRequiredStrength(
  candidate: Candidate,
  profile: ScanProfile,
): Strength | undefined {
  const { name, nameClass, linePrefix, syntax, suffix } = candidate;
  if (isUnrelatedValue(candidate)) return undefined;
  if (nameClass === "ambiguous")
    return isPlausibleKey(candidate, profile) ? Strength.random : undefined;
  if (isStrictProfile(profile)) {
    const isChosenByUser = nameClass === "password" || /secret/i.test(name);
    const isField = syntax === "assignment" || syntax === "label";
    return isChosenByUser && isField ? Strength.strong : Strength.random;
  }
  const isWholeLine =
    syntax === "label" && linePrefix.trim() === "" && CLAUSE_END_PATTERN.test(suffix);
  if (profile.reportsShortValues && (syntax === "assignment" || isWholeLine))
    return Strength.literal;
  if (nameClass === "credential") return getCredentialStrength(candidate);
  if (name.toLowerCase() === "pass") return getPassStrength(candidate);
  return acceptsPlainWord(candidate) ? Strength.literal : Strength.weak;
}

/** Returns true if `wordList` is a passphrase, or an app password in groups of four letters. */
export function isPassphrase(wordList: string, name: string, syntax: Syntax): boolean {
  const words = wordList.split(" ");
  if (words.length >= 12) return words.filter(isFunctionWord).length < 2;
  if (words.some(isFunctionWord)) return false;
  if (words.every((word) => word.length === 4) && scoreRandomness(words.join("")) > 8) return true;
  return (
    syntax !== "adjacent" &&
    (/phrase|mnemonic/i.test(name) || !words.slice(1).some(isDescriptiveWord))
  );
}

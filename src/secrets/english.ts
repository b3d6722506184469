const FUNCTION_WORDS = `the a an and or but not no is are was be to of in on at for from with by as if it
  its this that we you they i should must can will needs need has have when does do too so now still`;

/** Words that describe a password, or that follow the word in a sentence. */
const DESCRIPTIONS = `wrong incorrect correct invalid valid weak strong short long blank unset set same
  different secure insecure safe unsafe fine okay good bad broken stale fresh old gone lost known shown
  hidden forgotten stolen written given taken kept sent reset done there here below above elsewhere
  somewhere everywhere nowhere again today tomorrow later first last plaintext cleartext plain public
  private random simple complex easy hard obvious ready present absent mandatory necessary temporary
  default enough right unique constant static flag option field input prompt argument parameter policy
  manager hash bcrypt scrypt vault bitwarden keychain lastpass keepass login user username email
  instead works fails error support change check garbage nonsense terrible final current`;

const FUNCTION_WORD_SET = new Set(FUNCTION_WORDS.split(/\s+/));
const DESCRIPTION_SET = new Set(DESCRIPTIONS.split(/\s+/));
const DERIVED_FORM_PATTERN =
  /(?:ed|ing|ly|[ai]ble|ive|less|tion|ment|ful|ous|ical|written|ridden|chosen)$/;

export const isFunctionWord = (word: string): boolean => FUNCTION_WORD_SET.has(word.toLowerCase());

/** Returns true if `word` continues a sentence, as in `the password is wrong`. */
export function isDescriptiveWord(word: string): boolean {
  const parts = word
    .toLowerCase()
    .replace(/[!?]+$/, "")
    .split("-");
  if (parts.some(isFunctionWord)) return true;
  const lastPart = parts.at(-1) ?? "";
  // Three or more hyphenated words are a passphrase.
  return (
    parts.length < 3 &&
    (parts.length > 1 || DESCRIPTION_SET.has(lastPart) || DERIVED_FORM_PATTERN.test(lastPart))
  );
}

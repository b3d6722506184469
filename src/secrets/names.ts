/**
 * What a name says about its value. A `password` can be any word, a `credential` is a token or a
 * key, and an `ambiguous` name such as `key` introduces a secret only if the value is random.
 */
export type NameClass = "password" | "credential" | "ambiguous";

const createWordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

const PASSWORD_PATTERN =
  /(?:pass(?:word|wort|wd|phrase|code)|pwd|(?:store|key|require|db|ssh|root|admin|user)pass|(?:root|bind)pw|^(?:pass|pw|psk|mnemonic|senha|passe))$/;
const CREDENTIAL_PATTERN =
  /(?:secret|token|(?:api|access|secret|private|priv|auth|master|app|account)key|^(?:bearer|masterauth))$/;
const AMBIGUOUS_PATTERN =
  /(?:key|^(?:keys|tokens|secrets|passwords|auth|authorization|creds?|credentials?|cookie|sig|signature|salt|pepper|jwt|dsn|pat|licen[cs]e|login|appid|jsessionid|phpsessid))$/;

const CREDENTIAL_KEY_QUALIFIERS = createWordSet(
  "api access secret private priv auth master app account signing encryption license licence admin service subscription shared",
);
/** After these, `key` or `token` is an identifier or is public. */
const PUBLIC_QUALIFIERS = createWordSet(
  `public pub publishable site cache foreign primary sort partition idempotency idempotent object row
  dedupe dedup lookup map hash index host gpg pgp issue storage translation lock unique routing data
  max min page next continuation pagination cancellation cancel design lexer invalid unexpected
  first second third last final tests test checks commit recv function method type`,
);
/** After a secret's name, these name its metadata, as in `TOKEN_URL`. */
const METADATA_SUFFIXES = createWordSet(
  `id ids name names url uri endpoint path file dir hash digest sha checksum fingerprint thumbprint
  type kind length len size count limit ttl expiry expires timeout header prefix field label ref arn
  version regex pattern format algorithm alias chars alphabet address contract public pub map
  domain provider method mode stdin uuid guid commit`,
);
/** These leave the class of a name unchanged, as in `SECRET_KEY_BASE`. */
const NEUTRAL_SUFFIXES = createWordSet(
  "base value string hex b prod production dev staging live test local old new v",
);

function classifyWord(word: string, qualifier: string): NameClass | undefined {
  if (PASSWORD_PATTERN.test(word)) {
    return word === "pass" && PUBLIC_QUALIFIERS.has(qualifier) ? undefined : "password";
  }
  if (PUBLIC_QUALIFIERS.has(qualifier) && qualifier !== "test" && !word.endsWith("secret")) {
    return undefined;
  }
  if (CREDENTIAL_PATTERN.test(word)) return "credential";
  if (word === "key" && CREDENTIAL_KEY_QUALIFIERS.has(qualifier)) return "credential";
  if (word === "phrase" && /^(?:seed|recovery|pass|secret)$/.test(qualifier)) return "password";
  if (word === "code" && /^(?:recovery|backup|access|door|pin|unlock)$/.test(qualifier))
    return "password";
  if (word === "sid" && qualifier === "connect") return "ambiguous";
  return AMBIGUOUS_PATTERN.test(word) && !/(?:pub|public|hot|mon|cache)key$/.test(word)
    ? "ambiguous"
    : undefined;
}

/** Classifies an identifier in any case style. `previousWord` qualifies it in prose: `API key`. */
export function classifyName(name: string, previousWord = ""): NameClass | undefined {
  if (/^(?:OLD)?PWD$/.test(name)) return "credential";
  const words = (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
  while (words.length > 1 && NEUTRAL_SUFFIXES.has(words.at(-1) ?? "")) words.pop();
  const lastWord = words.at(-1) ?? "";
  if (METADATA_SUFFIXES.has(lastWord)) return undefined;
  const classifyAt = (index: number): NameClass | undefined =>
    classifyWord(words[index] ?? "", words[index - 1] ?? previousWord.toLowerCase());
  const lastClass = classifyAt(words.length - 1);
  if (lastClass || words.includes("public")) return lastClass;
  // The secret's word can come first, as in `API_KEY_OPENAI`.
  return words.some((_, index) => /password|credential/.test(classifyAt(index) ?? ""))
    ? "ambiguous"
    : undefined;
}

import { isStrictProfile, type Finding, type ScanProfile } from "./finding.ts";
import { hasOpaqueRun } from "./prefilter.ts";
import { decodeBase64Text, scoreRandomness, UUID_PATTERN } from "./randomness.ts";
import { isSampleToken } from "./values.ts";

/** A URL, a data URI or a public PEM block to skip, or else a whole token in group 1. */
const TOKEN_PATTERN =
  /:\/\/[^\s"'`<>]*|base64,[\w+/=]*|-----BEGIN (?![A-Z\d ]{0,30}PRIVATE)[A-Z\d ]{1,40}-----(?:[^-]|-(?!-))*|(?<![\w+/$-])(?=[\w+/$.~|:%-]{16})((?:[\w+/$-]|[.~|%](?=[\w+/$-])|(?<=\d{4}|[A-Z]\w):(?=\w))+(?:=+(?![\w"'$<{[]))?)/g;

/** The bits of `scoreRandomness` above which a token needs no context. */
const MIN_BARE_SCORE = 16;
const MIN_BARE_LENGTH = 20;

/** A word in a token's prefix that marks a credential: `acme_live_…`, `sk-…`. */
const CREDENTIAL_PREFIX_PATTERN =
  /(?:^|[_.-])(?:[asr]k|[a-z]{2,8}(?<!hot|mon|cache|pub|public)key|pat|api|apikey|key|token|tok|secret|sec|auth|live|access)[_.-]/i;
/** The prefixes of object ids and digests. */
const IDENTIFIER_PREFIX_PATTERN =
  /^(?:ses|sess|session|msg|req|request|resp|run|call|toolu|chatcmpl|cmpl|thread|asst|file|batch|org|proj|prj|dpl|team|user|usr|acct|cus|sub|pi|pm|ch|in|re|cs|evt|event|price|prod|plan|txn|seti|order|ord|inv|job|task|trace|span|prt|wf|id|pk_(?:live|test)|sha\d*|md5|blake\w+|nonce|wamid|commit|git|fix|old|new|pre|tag|wip|wt|head|base|rev|ref|main|dev|pr|ci|rc|app|api(?=-[\da-f]{40}$)|web|img|doc|item|post|agent|build|cache|tmp|temp|backup|snapshot|test|chunk|container|docker|pod|node|vol|idx|fk|ix|PR|I|IC|R|U)[_.-](?!(?:live|secret|key|token|sk)[_-])/;
/** ULID, CUID, IPFS CID, SSH and age public keys, wallet addresses, mangled symbols, GitHub node ids. */
const PUBLIC_FORMAT_PATTERN =
  /^(?:0[\dA-HJKMNP-TV-Z]{25}$|c[a-z\d]{24}$|Qm\w{44}$|baf[yk]|AAAA[BCE]\w{4}|age1|bc1|0x[\da-fA-F]+$|_+Z[NKS\d]|MI[IG]\w{3}(?:ANBg|MA0G)|MCowBQ|MFkwEw|iVBORw0|R0lGOD|\/9j\/|(?:UC|PL)[\w-]{22}$|(?:AC|SM|MG|CA)[\da-f]{32}$|(?:[\dA-F]{2}:){5}|[ACGT]+$)/;
/** The words that introduce an id, a digest or a public key. */
const IDENTIFIER_LABEL_PATTERN =
  /(?:(?<![a-z])(?:id-\d|ids?|uid|uuid|ulid|ksuid|nanoid|cid|sha-?\d*|md5|h1|hash|digest|checksum|integrity|etag|fingerprint|nonce|cursor|commit|revision|trace|request|session|address|public|publishable|challenge|pub(?:lic)?[ _-]?key\d*|(?:site|idempotency|cache|host)[ _-]?key|(?:page|continuation)[ _-]?token|ssh-\w+|video|doc|document|sheet|spreadsheet|folder|file|bucket|branch|pod|tx|transaction|order)|(?<=[a-z])(?:id|hash|digest|cursor|pagetoken|publickey)(?<!valid|paid|said|did|oid))[\s"'`:=*(\\]{1,6}(?:(?:is|was|W\/)[\s"'`]{1,3})?$/i;
/** The other parts of a token such as `id:secret`, which are too short or plain to stand alone. */
const LEADING_PART_PATTERN = /[\w!@#$%^&*]*\d[\w!@#$%^&*]*[:!@#^&*]+$|\w*[!@#^][\w!@#$%^&*]*$/;
const TRAILING_PART_PATTERN =
  /^(?:(?:[:!@#^&*]{1,3}[a-z]+)?[:!@#^&*]{1,3}(?=[\w+/-]*[A-Z\d])[\w+/-]+=*(?![\w=]))+/;
/** The short line that ends wrapped base64. */
const LAST_BASE64_LINE = /^\r?\n(?![A-Z]?[a-z]+\b(?!=))[a-zA-Z\d+/]+=*(?=$|\r?\n)/;
const FILE_EXTENSION_PATTERN = /\.(?:[a-z]{1,4}\d?|woff2|local)$/;

/** Prefixes that providers also put on keys, which are longer than ids. */
const LONG_KEY_PATTERN =
  /^(?:prod|test|dev|app|org|proj|team|user|usr|acct|agent)[_-](?![\da-f]{40}$)[a-zA-Z\d]{30}|_secret_|^cs_[\da-f]{40}/;

const isObjectId = (token: string): boolean =>
  IDENTIFIER_PREFIX_PATTERN.test(token) && !LONG_KEY_PATTERN.test(token);

function isPath(token: string): boolean {
  if (FILE_EXTENSION_PATTERN.test(token)) return true;
  if (!token.includes("/") || /[+=]/.test(token)) return false;
  return token
    .split("/")
    .some(
      (segment) =>
        /^\.?[A-Z]?[a-z_.-]{3,}$/.test(segment) &&
        (segment.length === 3
          ? /^[a-z]+$/.test(segment) && token.length !== 40
          : scoreRandomness(segment) < 10),
    );
}

/** Returns true for `prefix_<hex>` and `prefix_<uuid>`. A hash in a file name or a tag is not one. */
function isPrefixedHex(token: string, hasCredentialPrefix: boolean): boolean {
  // Several parts, one of which has the length of a 128-bit key.
  if (/^[a-z][\w.-]*[_.-][\da-f]{32}[_.-][\da-f]{6,}$/i.test(token) && !/^[\da-f-]+$/i.test(token))
    return true;
  if (UUID_PATTERN.test(token)) return hasCredentialPrefix;
  // No common hash is this long, except SHA-384 and SHA-512.
  const hexLength = /[_-]([\da-f]{65,})$/.exec(token)?.[1]?.length;
  if (hexLength && ![96, 128].includes(hexLength)) return true;
  const [, separator, digits = ""] =
    /^[a-z][\w.-]{0,40}?([_.-]?)([\da-f]{24,})(?:[_-]\w{1,16})?$/i.exec(token) ?? [];
  if (!/\d/.test(digits) || !/[a-f]/i.test(digits) || /^[\da-f]{4,}(?:[.-][\da-f]+)*$/i.test(token))
    return false;
  if (
    hasCredentialPrefix ||
    separator === "_" ||
    (separator === "." && !/\d\.[\da-f]+$/.test(token))
  )
    return true;
  // A short prefix that is not a word, or any prefix before a length that no common hash has.
  const prefix = token.slice(0, token.indexOf(digits));
  return (
    /^[a-z]{2,8}[.-]?$/i.test(prefix) &&
    (![40, 64].includes(digits.length) || prefix.length <= 4 || scoreRandomness(prefix) > 8)
  );
}

function isRandomToken(token: string, hasCredentialPrefix: boolean): boolean {
  // A license key: groups of capitals and digits.
  if (/^(?:[A-Z\d]{4,10}-){3,}[A-Z\d]{4,10}$/.test(token) && /[G-Z]\d+[A-Z].*\d[G-Z]/.test(token))
    return true;
  // Hashes, UUIDs and numbers in a name do not make it random.
  const remainingText = token
    .replace(new RegExp(UUID_PATTERN, "gi"), "")
    .replace(/(?<![a-z\d])(?:[vg]?[\da-f]{7,}|\d+)(?![a-z\d])/gi, "");
  const segments = remainingText.match(/[a-z\d]+/gi) ?? [];
  const minLength =
    hasCredentialPrefix || /(?:^|\.)[\da-f]{24,}\./.test(token) ? 14 : MIN_BARE_LENGTH;
  const minScore = hasCredentialPrefix ? MIN_BARE_SCORE / 2 : MIN_BARE_SCORE;
  const isRandomPart = (part: string): boolean =>
    part.length >= minLength && scoreRandomness(part) > (/\d/.test(part) ? minScore : minScore + 8);
  if (segments.some(isRandomPart)) return true;
  // Separators also occur inside base64 and base64url, which mix both cases.
  const body = remainingText.replace(/^(?:[a-z]{2,12}\d?[_.-])+/, "");
  return (
    /[a-z][A-Z]/.test(body) &&
    /[A-Z][a-z]/.test(body) &&
    segments.join("").length >= minLength - 2 &&
    isRandomPart(body) &&
    scoreRandomness(body) > body.length * 0.6
  );
}

/** Finds generated tokens of unknown providers that no name introduces. */
export function* findRandomTokens(text: string, profile: ScanProfile): Generator<Finding> {
  for (const { 1: token, index } of text.matchAll(TOKEN_PATTERN)) {
    if (token === undefined || token.length < MIN_BARE_LENGTH) continue;
    const sample = token.length > 400 ? token.slice(0, 400) : token;
    const prefix = /^(?:[a-zA-Z][a-zA-Z\d]{0,14}[_.-]){1,4}/.exec(sample)?.[0] ?? "";
    const hasCredentialPrefix = CREDENTIAL_PREFIX_PATTERN.test(prefix);
    if (
      !profile.reportsBareTokens &&
      !(hasCredentialPrefix && /^[a-z\d_-]+[_-]$/.test(prefix) && /^[\w-]+$/.test(sample))
    )
      continue;
    if (isStrictProfile(profile) && isSampleToken(sample)) continue;
    if (!hasOpaqueRun(sample) || PUBLIC_FORMAT_PATTERN.test(sample) || isPath(sample)) continue;
    if (isObjectId(sample)) continue;
    const end = index + token.length;
    if (text[index - 1] === "<" && text[end] === "@") continue;
    const precedingText = text.slice(Math.max(0, index - 40), index);
    if (
      !hasCredentialPrefix &&
      (IDENTIFIER_LABEL_PATTERN.test(precedingText) ||
        /\w\\$/.test(precedingText) ||
        /^sha\d+:/i.test(sample))
    )
      continue;
    if (!isPrefixedHex(sample, hasCredentialPrefix) && !isRandomToken(sample, hasCredentialPrefix))
      continue;
    // Base64 of a sentence is not a token.
    if (/^[\w,.!?' \n]+ [\w,.!?' \n]+$/.test(decodeBase64Text(sample) ?? "")) continue;
    const leadingLength = LEADING_PART_PATTERN.exec(precedingText)?.[0].length ?? 0;
    const trailingLength =
      (/^[a-z\d+/]{60,76}$/i.test(token) ? LAST_BASE64_LINE : TRAILING_PART_PATTERN).exec(
        text.slice(end, end + 200),
      )?.[0].length ?? 0;
    yield { kind: "random-token", start: index - leadingLength, end: end + trailingLength };
  }
}

import { findSecrets } from "../secrets/mask.ts";

export const MAX_FIELD_LENGTH = 500;

/** Match pasted program output, even without its line breaks, but not an error name alone. */
const LOG_OUTPUT_PATTERNS = [
  /Traceback \(most recent call last\)|File "[^"]+", line \d+, in /i,
  /[=_-]{3} ?(FAILURES|ERRORS|test session starts) ?[=_-]{3}/i,
  /(\bat [^()]{1,120}\([^()]+:\d+\).*){2}|(\bat \S+:\d+:\d+ +){2}/,
  /goroutine \d+ \[\w|stack backtrace:|exception stack trace:/i,
  /(\d\d:\d\d:\d\d\S* +\[?(TRACE|DEBUG|INFO|WARN|ERROR|FATAL).*){2}|(npm (ERR!|error) .*){2}/,
  /diff --git a\/|@@ -\d+(,\d+)? \+\d+(,\d+)? @@/,
];

/**
 * Matches a key that introduces the content of a file, a message or a chat, followed by a value.
 */
const PAYLOAD_KEY_PATTERN =
  /(?:^(?:content|body|text):|(?<![\w-])(?:(?:content|body|text)(?:=(?!=)|["'] *:)|(?:full_text|file_contents?)["']? *[=:])) *\S/i;

/**
 * Returns the reason why `text` cannot be stored in a record, if there is one. With `isIdentifier`,
 * a random-looking value is accepted unless it has a provider's format or a secret's name.
 */
export async function findRejectionReason(
  text: string,
  isIdentifier = false,
): Promise<string | undefined> {
  if (/[\n\r\u0085\u2028\u2029]/.test(text)) {
    return "has several lines, like a log dump or a file's full text";
  }
  if (text.length > 2 * MAX_FIELD_LENGTH || Array.from(text).length > MAX_FIELD_LENGTH) {
    return `is too long: the limit is ${MAX_FIELD_LENGTH} characters`;
  }
  if (/[^\P{Cc}\t]/u.test(text)) return "contains control characters, like terminal output";
  if (LOG_OUTPUT_PATTERNS.some((pattern) => pattern.test(text))) return "looks like a log dump";
  const findings = await findSecrets(text, isIdentifier ? "identifier" : "record");
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  if (kinds.length > 0) return `holds what looks like a secret (${kinds.join(", ")})`;
  return PAYLOAD_KEY_PATTERN.test(text) ? "contains a sensitive key with raw content" : undefined;
}

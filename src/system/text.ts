/** Control characters other than tab and line feed, and bidirectional formatting characters. */
const UNPRINTABLE_PATTERN = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Replaces each unprintable character with a JSON escape such as `\u001b`. */
export const escapeUnprintable = (text: string): string =>
  text.replace(
    UNPRINTABLE_PATTERN,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Returns `text` with whitespace collapsed and unprintable characters escaped. */
export const toSingleLine = (text: string): string =>
  escapeUnprintable(text.replace(/\s+/g, " ").trim());

/** Returns `text` as one printable line, truncated with `...` to `maxLength` characters. */
export function formatExcerpt(text: string, maxLength = 60): string {
  const chars = Array.from(toSingleLine(text));
  return chars.length <= maxLength
    ? chars.join("")
    : `${chars.slice(0, maxLength - 3).join("")}...`;
}

/** Ignores line endings, because git may store LF where the work tree has CRLF. */
export const isEqualIgnoringCrlf = (a: string | undefined, b: string | undefined): boolean =>
  a?.replaceAll("\r\n", "\n") === b?.replaceAll("\r\n", "\n");

/** Returns `count` with the singular or plural noun: `1 capture`, `2 captures`. */
export const formatCount = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

/** Returns `text` as a single `sh` word, quoted if necessary. */
export const quoteShellWord = (text: string): string =>
  /^[\w./:@%+,=-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

import { escapeUnprintable, formatExcerpt, toSingleLine } from "../system/text.ts";

export const MAX_TITLE_LENGTH = 120;

/** Escapes the markup that is significant anywhere in a line: bold, HTML comments and `<tasks>`. */
const escapeInlineMarkup = (text: string): string =>
  text
    .replace(/\*{2,}/g, (asterisks) => "\\*".repeat(asterisks.length))
    .replace(/<(?=!--|\/?tasks)/gi, "&lt;");

/** Collapses user text to one line and escapes it for inline use. */
export const escapeInlineText = (text: string): string => escapeInlineMarkup(toSingleLine(text));

/** Truncates and escapes user text for a heading or a bold span. */
export const escapeTitleText = (text: string): string =>
  escapeInlineMarkup(
    formatExcerpt(text, MAX_TITLE_LENGTH).replace(/\*|\\(?=\*|$)|`(?=est:)/g, "\\$&"),
  );

/** Returns a list item that contains all of `text`. Lines after the first become a block quote. */
export function formatListItem(indent: string, label: string, text: string): string[] {
  const [first = "", ...rest] = text.trim().split(/\r\n|[\n\r\u2028\u2029]/);
  const quotedLines = rest.map((line) => {
    const escapedLine = escapeInlineMarkup(escapeUnprintable(line)).replace(
      /^(\s*)([#`~|<=]|--|[-*+] +\[)/,
      "$1\\$2",
    );
    return `${indent}  > ${escapedLine}`.trimEnd();
  });
  return [`${indent}- ${label} ${escapeInlineText(first)}`, ...quotedLines];
}

import { escapeUnprintable } from "../system/text.ts";

const LINE_BREAK_PATTERN = /\r\n|[\n\r\u0085\u2028\u2029]/;

/** Claude Code and Gemini CLI replace `@path` in a prompt with that file, unless it is `\@path`. */
export const escapeMentions = (text: string): string => text.replace(/(?<!\\)@/g, "\\@");

/**
 * Returns untrusted `text` as a block quote for a prompt. Every line is prefixed, so none can be
 * parsed as a heading, a code fence or a slash command. The caller must add a blank line after it.
 */
export const formatBlockQuote = (text: string): string =>
  text
    .trim()
    .split(LINE_BREAK_PATTERN)
    .map((line) => `> ${escapeMentions(escapeUnprintable(line))}`.trimEnd())
    .join("\n");

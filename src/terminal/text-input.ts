import { MAX_TEXT_BYTES } from "../model/constants.ts";
import { maskSecrets } from "../secrets/mask.ts";
import { createUsageError, GsdError } from "../system/errors.ts";
import type { CommandContext } from "./context.ts";

/**
 * Returns the text in `words`, or stdin if `words` is `-`, with secrets masked. Throws a usage
 * error if it is empty.
 */
export async function readTextArgument(
  context: CommandContext,
  commandName: string,
  words: string[],
): Promise<string> {
  const isPiped = words.length === 1 && words[0] === "-";
  const text = isPiped ? await readPipedText() : stripEnclosingQuotes(words.join(" ").trim());
  if (text.trim() === "") {
    throw createUsageError(
      `${commandName} needs some text`,
      `write it after the command: git gsd ${commandName} <text>`,
    );
  }
  return sanitizeInputText(context, text);
}

/**
 * Returns `text` with secrets masked, and warns if there were any. Throws `text-too-long` if it
 * exceeds `MAX_TEXT_BYTES`.
 */
export async function sanitizeInputText({ out }: CommandContext, text: string): Promise<string> {
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) throw createTextTooLongError();
  const maskResult = await maskSecrets(text);
  if (maskResult.kinds.length > 0) {
    out.warn(`masked what looks like a secret (${maskResult.kinds.join(", ")}); it was not stored`);
  }
  return maskResult.text;
}

/**
 * Reads `stream` as UTF-8 and converts CRLF to LF. Throws `createLimitError()` as soon as it
 * exceeds `maxBytes`, and `not-text` if it is invalid UTF-8.
 */
export async function readTextStream(
  stream: AsyncIterable<Buffer>,
  maxBytes: number,
  createLimitError: () => Error,
): Promise<string> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of stream) {
    if ((byteCount += chunk.length) > maxBytes) throw createLimitError();
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true })
      .decode(Buffer.concat(chunks))
      .replaceAll("\r\n", "\n");
  } catch {
    throw new GsdError({
      code: "not-text",
      message: "the input is not UTF-8 text",
      hint: "convert it first, with `iconv -t UTF-8` for example",
    });
  }
}

export async function readPipedText(): Promise<string> {
  // CRLF line ends can double the size of a text that is within the limit.
  const text = await readTextStream(process.stdin, 2 * MAX_TEXT_BYTES, createTextTooLongError);
  return text.replace(/^\s*\n/, "").trimEnd();
}

/**
 * Strips one pair of enclosing quotes. Leaves text such as `"a" or "b"` unchanged, because its
 * outer quotes are not a pair.
 */
function stripEnclosingQuotes(text: string): string {
  const [, quote, innerText = ""] = /^(["'])(.*)\1$/s.exec(text) ?? [];
  if (!quote) return text;
  const quoteIndex = innerText.indexOf(quote);
  const hasInnerClosingQuote =
    quoteIndex > 0 && /^\S.[^\p{L}\p{N}]/su.test(innerText.slice(quoteIndex - 1, quoteIndex + 2));
  return hasInnerClosingQuote ? text : innerText.trim();
}

const createTextTooLongError = (): GsdError =>
  new GsdError({
    code: "text-too-long",
    message: `the text is over the limit of ${MAX_TEXT_BYTES / 1024} KiB`,
    hint: "put it in a file, and name that file in a shorter text",
  });

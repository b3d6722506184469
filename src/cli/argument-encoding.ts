import { isUtf8 } from "node:buffer";
import { GsdError } from "../system/errors.ts";
import { readRawArguments } from "../system/raw-arguments.ts";
import { formatExcerpt } from "../system/text.ts";

const REPLACEMENT_CHARACTER = "\uFFFD";

/**
 * Throws `not-text` if one of `args`, the last arguments of this process, was not valid UTF-8. Node
 * decodes invalid bytes as U+FFFD, so that character passes only if the raw bytes show that it was typed.
 */
export function assertUtf8Arguments(args: string[]): void {
  if (!args.some((arg) => arg.includes(REPLACEMENT_CHARACTER))) return;
  const rawArgs = readRawArguments()?.slice(-args.length);
  const invalidArgument = args.find((arg, index) =>
    rawArgs?.[index] ? !isUtf8(rawArgs[index]) : arg.includes(REPLACEMENT_CHARACTER),
  );
  if (invalidArgument === undefined) return;
  throw new GsdError({
    code: "not-text",
    message: `the argument '${formatExcerpt(invalidArgument)}' is not UTF-8 text`,
    hint: "set the terminal to UTF-8, or convert the text, for example with `iconv -f WINDOWS-1252 -t UTF-8`",
  });
}

import { parseArgs, type ParseArgsConfig } from "node:util";
import { createUsageError } from "../system/errors.ts";
import type { CommandSpec } from "./spec.ts";

interface Invocation {
  options: Record<string, boolean | undefined>;
  operands: string[];
  isHelpRequested: boolean;
  /** An option that follows the free text, and was therefore parsed as text. */
  trailingOption?: string;
}

type Tokens = NonNullable<ReturnType<typeof parseArgs>["tokens"]>;

export function parseInvocation(spec: CommandSpec, args: string[]): Invocation {
  // Most captures have no option, and loading `parseArgs` adds about 5% to Node's startup time.
  if (!args.some((arg) => arg.startsWith("-"))) {
    assertOperandCount(spec, args);
    return { options: {}, operands: args, isHelpRequested: false };
  }
  const isFreeText = spec.operands?.isFreeText === true;
  const parsedArgs = tokenizeArgs(spec, args);
  const firstTextToken = isFreeText
    ? parsedArgs.tokens.find(({ kind }) => kind !== "option")
    : undefined;
  const { values, positionals, tokens } = firstTextToken
    ? tokenizeArgs(spec, args.slice(0, firstTextToken.index))
    : parsedArgs;
  const hasTerminator = firstTextToken?.kind === "option-terminator";
  const operands = firstTextToken
    ? args.slice(firstTextToken.index + Number(hasTerminator))
    : positionals;

  assertValidOptions(spec, tokens, args);
  const { help, ...options } = mergeRepeatedOptions(spec, values);
  if (!help) assertOperandCount(spec, operands);
  const trailingOption =
    isFreeText && !hasTerminator ? findTrailingOption(spec, operands) : undefined;
  return { options, operands, isHelpRequested: help === true, trailingOption };
}

function tokenizeArgs(
  spec: CommandSpec,
  args: string[],
): { values: object; positionals: string[]; tokens: Tokens } {
  const options: ParseArgsConfig["options"] = { help: { type: "boolean", short: "h" } };
  for (const [name, { value }] of Object.entries(spec.options)) {
    options[name] = value ? { type: "string", multiple: true } : { type: "boolean" };
  }
  return parseArgs({ args, options, strict: false, tokens: true });
}

function assertValidOptions(spec: CommandSpec, tokens: Tokens, args: string[]): void {
  for (const token of tokens) {
    if (token.kind !== "option" || args[token.index] === "-h" || token.rawName === "--help")
      continue;
    if (!Object.hasOwn(spec.options, token.name)) {
      throw createUsageError(
        `unknown option '${args[token.index]}'`,
        spec.operands?.isFreeText
          ? `put \`--\` before text that starts with a dash: git gsd ${spec.name} -- <text>`
          : formatHelpHint(spec),
      );
    }
    const takesValue = spec.options[token.name]?.value !== undefined;
    if (takesValue === (token.value !== undefined)) continue;
    throw createUsageError(
      `${token.rawName} ${takesValue ? "needs a" : "takes no"} value`,
      formatHelpHint(spec),
    );
  }
}

/**
 * Joins the values of a repeated `isList` option with commas. Throws a usage error if any other
 * value option is repeated, so that no value is silently dropped.
 */
const mergeRepeatedOptions = (spec: CommandSpec, values: object): Invocation["options"] =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]: [string, string[] | boolean]) => {
      if (!Array.isArray(value)) return [name, value];
      if (value.length === 1 || spec.options[name]?.isList) return [name, value.join()];
      throw createUsageError(
        `--${name} takes one value, but was given ${value.length}`,
        formatHelpHint(spec),
      );
    }),
  );

function assertOperandCount(spec: CommandSpec, operands: string[]): void {
  const { usage = "", min = 0, max = spec.operands ? Infinity : 0 } = spec.operands ?? {};
  if (operands.length < min)
    throw createUsageError(`${spec.name} needs ${usage}`, formatHelpHint(spec));
  if (operands.length > max)
    throw createUsageError(`unexpected argument '${operands[max]}'`, formatHelpHint(spec));
}

function findTrailingOption(spec: CommandSpec, words: string[]): string | undefined {
  const parseOptionName = (word = ""): string => /^--([\w-]+)/.exec(word)?.[1] ?? "";
  const lastOption = parseOptionName(words.at(-1));
  const previousOption = parseOptionName(words.at(-2));
  if (Object.hasOwn(spec.options, lastOption)) return `--${lastOption}`;
  return spec.options[previousOption]?.value ? `--${previousOption}` : undefined;
}

const formatHelpHint = ({ name }: CommandSpec): string => `see \`git gsd ${name} -h\``;

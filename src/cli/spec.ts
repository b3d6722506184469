import type { CommandContext } from "../terminal/context.ts";

export type CompletionSource = "ids" | "override-ids" | "remotes";

export interface OptionSpec {
  help: string;
  /** The placeholder in the usage, such as `FILE`. Undefined for a boolean option. */
  value?: string;
  /** The value is a comma-separated list. Repeating the option appends to it. */
  isList?: true;
  /** Values for shell completion. They are not validated here: the command does that. */
  choices?: readonly string[];
  /** The source of dynamic values for shell completion. */
  completionSource?: CompletionSource;
}

export interface OperandSpec {
  /** As shown in the usage, such as `[FILE...]`. */
  usage: string;
  min?: number;
  /** Unlimited if undefined. */
  max?: number;
  /** The operands are free text: options are parsed only before the first operand. */
  isFreeText?: true;
  /** Fixed values for shell completion. */
  choices?: readonly string[];
  /** The source of dynamic values for shell completion. */
  completionSource?: CompletionSource;
}

type OptionSpecs = Record<string, OptionSpec>;
type OptionValues<O extends OptionSpecs> = {
  [Name in keyof O]?: O[Name] extends { value: string } ? string : boolean;
};

/** Declares a command for the parser, `--help`, the man page and shell completion. */
export interface CommandSpec<O extends OptionSpecs = OptionSpecs> {
  name: string;
  summary: string;
  /** A paragraph for `--help` and the man page. */
  details?: string;
  /** Invoked by hooks or by git; omitted from help and completion. */
  isHidden?: true;
  operands?: OperandSpec;
  options: O;
  /** Imports the command's module on demand and returns its entry function as `run`. */
  load(
    options: OptionValues<O>,
    allCommands: CommandSpec[],
  ): Promise<{
    run(
      context: CommandContext,
      options: OptionValues<O>,
      operands: string[],
    ): void | Promise<void>;
  }>;
}

/** Checks at compile time that the options of `spec` match those of its `run` function. */
export const defineCommand = <const O extends OptionSpecs>(spec: CommandSpec<O>): CommandSpec =>
  spec as CommandSpec;

export const JSON_OPTION = { help: "print the result as JSON" };

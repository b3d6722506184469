import { ExitCode, isGsdError } from "../system/errors.ts";
import type { CommandContext } from "../terminal/context.ts";
import { assertUtf8Arguments } from "./argument-encoding.ts";
import { parseInvocation } from "./parse.ts";
import { COMMANDS } from "./specs/index.ts";

/** Runs the command line `args` and returns its exit code. */
export async function runCli(context: CommandContext, args: string[]): Promise<number> {
  try {
    await dispatchCommand(context, args);
    return ExitCode.Done;
  } catch (error) {
    context.out.printError(error);
    return isGsdError(error) ? error.exitCode : ExitCode.Refused;
  }
}

async function dispatchCommand(context: CommandContext, args: string[]): Promise<void> {
  const isImplicitStatus = args.length === 0 || /^--(json|short|watch)$/.test(args[0] ?? "");
  const [name = "", ...commandArgs] = isImplicitStatus ? ["status", ...args] : args;
  const spec = COMMANDS.find((candidate) => candidate.name === name);
  // Git passes file and branch names to the hidden commands, and those need not be UTF-8.
  if (!spec?.isHidden) assertUtf8Arguments(args);
  if (!spec) return (await import("./help.ts")).handleNonCommand(context, name, commandArgs);

  const { options, operands, isHelpRequested, trailingOption } = parseInvocation(spec, commandArgs);
  if (isHelpRequested) return (await import("./help.ts")).printHelp(context, name);
  await (await spec.load(options, COMMANDS)).run(context, options, operands);
  if (trailingOption) {
    context.out.warn(`'${trailingOption}' was kept as text; options go before the first word`);
  }
}

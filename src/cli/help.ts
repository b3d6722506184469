import { Command } from "commander";
import { createUsageError } from "../system/errors.ts";
import { readPackageVersion } from "../system/package-version.ts";
import type { CommandContext } from "../terminal/context.ts";
import { COMMAND_GROUPS } from "./specs/index.ts";

export const PROGRAM_DESCRIPTION =
  "Capture notes, steer plans and pass context to coding agents, from any git worktree.";

/** Prints the help or the version if `firstArg` requests it. Otherwise throws a usage error. */
export function handleNonCommand(
  context: CommandContext,
  firstArg: string,
  remainingArgs: string[],
): void {
  if (["help", "--help", "-h"].includes(firstArg)) return printHelp(context, remainingArgs[0]);
  if (!["version", "--version"].includes(firstArg)) throw createUnknownCommandError(firstArg);
  context.out.print(`git-gsd ${readPackageVersion(context.packageDir)}`);
}

export function printHelp({ out }: CommandContext, name?: string): void {
  const program = new Command("git gsd")
    .description(PROGRAM_DESCRIPTION)
    .usage("[<command>] [options]")
    .helpCommand(false)
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      helpWidth: Math.min(out.getColumnCount() ?? 80, 100),
    });
  for (const [group, specs] of Object.entries(COMMAND_GROUPS)) {
    for (const { name, summary, details, isHidden, operands, options } of specs) {
      const command = program
        .command(name, { hidden: isHidden })
        .summary(summary)
        .helpGroup(`${group}:`);
      command.description(details ?? summary).usage(`[options] ${operands?.usage ?? ""}`.trim());
      for (const [flag, { value, help }] of Object.entries(options)) {
        command.option(value ? `--${flag} <${value}>` : `--${flag}`, help);
      }
    }
  }
  const helpCommand = name ? program.commands.find((command) => command.name() === name) : program;
  if (!helpCommand) throw createUnknownCommandError(name ?? "");
  out.writeRaw(helpCommand.helpInformation());
  if (!name)
    out.print("\nSee `git gsd <command> -h` for one command, or `git gsd --help` for the manual.");
}

const createUnknownCommandError = (commandName: string): Error =>
  createUsageError(
    `'${commandName}' is not a git-gsd command`,
    "see `git gsd -h`; to store it as a capture, put `capture` before it",
  );

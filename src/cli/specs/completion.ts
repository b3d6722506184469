import { COMPLETION_SHELLS } from "../../terminal/completion-shells.ts";
import { defineCommand, type CommandSpec } from "../spec.ts";

export const COMPLETION_COMMANDS: CommandSpec[] = [
  defineCommand({
    name: "completion",
    summary: "print the completion script for a shell",
    details:
      "Prints a script that completes commands, options and ids after `git gsd`. In ~/.bashrc or ~/.zshrc (after compinit), add `source <(git gsd completion bash)`, with zsh in place of bash. For fish, run `git gsd completion fish > ~/.config/fish/conf.d/git-gsd.fish`.",
    operands: { usage: COMPLETION_SHELLS.join("|"), min: 1, max: 1, choices: COMPLETION_SHELLS },
    options: {},
    load: async () => ({ run: (await import("../../commands/completion.ts")).runCompletion }),
  }),
  defineCommand({
    name: "complete",
    summary: "list the completions for a command line",
    isHidden: true,
    operands: { usage: "<word>...", isFreeText: true },
    options: {},
    load: async (_options, allCommands) => {
      const { printCompletions } = await import("../complete.ts");
      return { run: (context, _, words) => printCompletions(context, allCommands, words) };
    },
  }),
];

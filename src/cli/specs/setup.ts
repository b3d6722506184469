import { AGENT_NAMES, PRESET_NAMES } from "../../agents/settings.ts";
import { defineCommand, JSON_OPTION, type CommandSpec } from "../spec.ts";

export const SETUP_COMMANDS: CommandSpec[] = [
  defineCommand({
    name: "init",
    summary: "install the hooks and the agents' instructions",
    details:
      "Adds git-gsd to the repository's git hooks in every worktree, registers the merge driver for plan files, writes the configuration files for coding agents, and imports any CAPTURES.md and OVERRIDES.md in .gsd/. On a terminal it offers the agents that it finds, and to commit what it wrote. It is safe to repeat, and writes nothing outside the repository.",
    options: {
      agent: {
        value: "NAME",
        help: "the agent that triages and rewrites plans in the background",
        choices: AGENT_NAMES,
      },
      wire: {
        value: "NAME",
        help: "also write the files of these agents, separated by commas",
        isList: true,
        choices: PRESET_NAMES,
      },
      "no-agent-files": { help: "write no instructions or settings for agents" },
      "agent-ready": { help: "write the agents' files, as is the default" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/init.ts")).runInit }),
  }),
  defineCommand({
    name: "uninstall",
    summary: "remove all that init installed; the ledger is kept",
    details:
      "Restores each file that init changed, byte for byte, and removes those that it created. Edits that you made since are kept, and so are the ledger and the plan.",
    options: { json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/uninstall.ts")).runUninstall }),
  }),
  defineCommand({
    name: "doctor",
    summary: "diagnose problems and suggest fixes",
    details:
      "Checks the hooks in each worktree, the install, the settings, the agent, the ledger, the remotes and the plan. It changes nothing without --fix, and exits with status 1 while an error remains.",
    options: { fix: { help: "apply the automatic repairs" }, json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/doctor.ts")).runDoctor }),
  }),
  defineCommand({
    name: "hook",
    summary: "run the git hook that follows a commit, checkout or merge",
    isHidden: true,
    operands: { usage: "<event>", min: 1, max: 1 },
    options: { trailers: { help: "look for Closes trailers in the latest commits" } },
    load: async () => ({ run: (await import("../../commands/hook.ts")).runHook }),
  }),
];

import { defineCommand, JSON_OPTION, type CommandSpec } from "../spec.ts";

export const AGENT_COMMANDS: CommandSpec[] = [
  defineCommand({
    name: "auto",
    summary: "run units in sequence with the configured agent",
    details:
      "Executes the plan with gsd.agent until it is finished, blocked, stopped or needs user input. Between units it applies overrides and triages captures. It commits each unit's code through your hooks, and so starts no code unit over uncommitted changes. It lists each file that it commits, and excludes those that contain a secret or are a nested repository. Ctrl-C terminates the agent; run it again to resume.",
    options: {
      step: { help: "run one unit, and no triage" },
      "max-units": { value: "N", help: "pause after this many units" },
      yes: { help: "accept every proposal of a triage" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/auto.ts")).runAuto }),
  }),
  defineCommand({
    name: "worker",
    summary: "run the agent to prepare a plan change or triage",
    isHidden: true,
    operands: { usage: "[plan] [triage]" },
    options: {},
    load: async () => ({ run: (await import("../../commands/worker.ts")).runWorker }),
  }),
];

import { defineCommand, JSON_OPTION, type CommandSpec } from "../spec.ts";

export const SESSION_COMMANDS: CommandSpec[] = [
  defineCommand({
    name: "stop",
    summary: "ask every agent in this clone to stop",
    details:
      "Ends `auto` after its current unit, and notifies interactive agent sessions to stop, in every worktree of this clone. The request is shown first in the passport until it is cleared; starting `auto` clears it too. The reason stays in this clone, and is deleted with the request.",
    operands: { usage: "[<reason>...]", isFreeText: true },
    options: { clear: { help: "clear the request" }, json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/stop.ts")).runStop }),
  }),
  defineCommand({
    name: "passport",
    summary: "print the summary that lets the next agent resume",
    details:
      "Prints, for this checkout: a stop request, overrides, the goal, the next action, open blockers, what failed, decisions, artifacts, the position, pending captures, and the goals of other worktrees. It is limited to 2 KB and counts the omitted items. Agents add to it with `capture --kind`.",
    options: { full: { help: "print all items, including archived records" }, json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/passport.ts")).runPassport }),
  }),
  defineCommand({
    name: "mcp",
    summary: "serve the passport and the ledger to an MCP client, read-only",
    details:
      "Serves the Model Context Protocol on standard input and output. The resources gsd://passport, status, captures, overrides, records and policy are read on every request, and each has a tool of the same name. The server is read-only.",
    options: {},
    load: async () => ({ run: (await import("../../commands/mcp.ts")).runMcp }),
  }),
  defineCommand({
    name: "agent-hook",
    summary: "deliver notifications to an agent session",
    isHidden: true,
    operands: { usage: "<event> <session> <state>", min: 3, max: 3 },
    options: {},
    load: async () => ({ run: (await import("../../commands/agent-hook.ts")).runAgentHook }),
  }),
  defineCommand({
    name: "agent-guard",
    summary: "install the script that the agents' hooks run",
    isHidden: true,
    options: {},
    load: async () => ({ run: (await import("../../commands/agent-guard.ts")).runAgentGuard }),
  }),
];

import type { CommandSpec } from "../spec.ts";
import { AGENT_COMMANDS } from "./agents.ts";
import { COMPLETION_COMMANDS } from "./completion.ts";
import { ENTRY_COMMANDS } from "./entries.ts";
import { MERGE_COMMANDS } from "./merge.ts";
import { PLAN_COMMANDS } from "./plan.ts";
import { SESSION_COMMANDS } from "./sessions.ts";
import { SETUP_COMMANDS } from "./setup.ts";
import { SHARING_COMMANDS } from "./sharing.ts";

/** The commands by help group, in the order of `--help` and the manual. */
export const COMMAND_GROUPS: Record<string, CommandSpec[]> = {
  "Captures and overrides": ENTRY_COMMANDS,
  "The plan": PLAN_COMMANDS,
  Agents: [...AGENT_COMMANDS, ...SESSION_COMMANDS],
  Sharing: SHARING_COMMANDS,
  "Set-up": [...SETUP_COMMANDS, ...MERGE_COMMANDS, ...COMPLETION_COMMANDS],
};

export const COMMANDS: CommandSpec[] = Object.values(COMMAND_GROUPS).flat();

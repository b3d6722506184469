import { openRepo } from "../git/repo.ts";
import { installAgentHookScript } from "../install/agent-hook-script.ts";
import type { CommandContext } from "../terminal/context.ts";

/** Installs the agent hook script in a clone that has agent configuration but never ran `init`. */
export const runAgentGuard = (context: CommandContext): void =>
  installAgentHookScript(openRepo(context), context.packageDir);

import { recordConfigFiles } from "../hooks/idle-stamp.ts";
import { HOOK_EVENTS, runGitHook } from "../hooks/run-git-hook.ts";
import { maintainInstallation } from "../install/maintenance.ts";
import { createUsageError, isGsdError } from "../system/errors.ts";
import { ignoreAccessDenied } from "../system/ignore-errors.ts";
import type { CommandContext } from "../terminal/context.ts";
import { Workspace } from "../transaction/workspace.ts";

/**
 * Invoked by `hooks/guard`, which captures stdout. If no work is pending, prints the ledger commit
 * there for the script to cache. Messages go to stderr.
 */
export async function runHook(
  context: CommandContext,
  { trailers }: { trailers?: boolean },
  [eventName]: string[],
): Promise<void> {
  const { out, bin } = context;
  const event = HOOK_EVENTS.find((hookEvent) => hookEvent === eventName);
  if (!event)
    throw createUsageError(
      `unknown event '${eventName}'`,
      `specify one of ${HOOK_EVENTS.join(", ")}`,
    );
  try {
    const workspace = new Workspace(context);
    const { lines, isIdle } = await runGitHook(workspace, { event, trailers, bin });
    for (const line of lines) out.printNote(`gsd: ${line}`);
    const { commit } = workspace.ledger.snapshot;
    if (isIdle && commit) {
      ignoreAccessDenied(() => recordConfigFiles(workspace.repo));
      out.print(commit);
    }
    maintainInstallation(workspace.repo, context);
  } catch (error) {
    if (!isGsdError(error)) throw error;
    // Print a warning: after git's own output, `error:` would suggest that the commit failed.
    out.warn(`git-gsd: ${error.message}`);
    out.printHint(error.hint);
  }
}

import { commitReadyChanges } from "../jobs/commit-ready-changes.ts";
import { isGsdError } from "../system/errors.ts";
import { formatPlanChangeResult } from "../transaction/format-result.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { findPlanChangeBlocker } from "../transaction/preconditions.ts";
import type { Workspace } from "../transaction/workspace.ts";

/**
 * Commits the ready plan changes from a git hook and returns the lines that report them. Does not
 * wait for the plan lock.
 */
export async function runAutoApply(workspace: Workspace): Promise<string[]> {
  if (findPlanChangeBlocker(workspace.repo)) return [];
  const lines: string[] = [];
  try {
    await withPlanLock(
      workspace,
      () =>
        commitReadyChanges(workspace, (commitResult) =>
          lines.push(...formatPlanChangeResult(commitResult)),
        ),
      { shouldWait: false },
    );
  } catch (error) {
    if (!isGsdError(error)) throw error;
    lines.push(`${error.message}; run \`git gsd apply\` to retry`);
  }
  return lines;
}

import { getDatabaseWarning } from "../plan/database.ts";
import { openPlanFiles } from "../plan/location.ts";
import type { PlanChangeResult } from "../transaction/commit-plan-change.ts";
import { formatPlanChangeResult } from "../transaction/format-result.ts";
import type { Output } from "./context.ts";

export interface PlanChangeReporter {
  /** The plan changes reported so far. */
  reportedChanges: PlanChangeResult[];
  reportChange(change: PlanChangeResult): void;
}

/**
 * Returns a reporter that prints each committed plan change: to stderr if `shouldUseStderr`,
 * otherwise to stdout. After the first change, it also prints the plan's database warning, if any.
 */
export function createPlanChangeReporter(
  out: Output,
  planDir: string | undefined,
  shouldUseStderr = false,
): PlanChangeReporter {
  const reportedChanges: PlanChangeResult[] = [];
  return {
    reportedChanges,
    reportChange(change) {
      formatPlanChangeResult(change).forEach(shouldUseStderr ? out.printNote : out.print);
      reportedChanges.push(change);
      if (reportedChanges.length > 1) return;
      const warning = getDatabaseWarning(openPlanFiles(planDir));
      if (!warning) return;
      out.warn(warning.message);
      out.printHint(warning.hint);
    },
  };
}

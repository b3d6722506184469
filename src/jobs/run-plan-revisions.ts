import { canEditFiles } from "../agents/select-agent.ts";
import { GsdError } from "../system/errors.ts";
import type { PlanChangeResult } from "../transaction/commit-plan-change.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import type { Workspace } from "../transaction/workspace.ts";
import { hasConflictingUnitInProgress } from "../units/in-progress.ts";
import { describeUnit, getUnitKey } from "../units/unit.ts";
import { commitReadyChanges } from "./commit-ready-changes.ts";
import { preparePlanUnit } from "./plan-unit.ts";
import type { JobRunner } from "./run-exclusive.ts";
import { findDuePlanRevision } from "./select-unit.ts";

const MAX_RUN_COUNT = 3;

/**
 * Runs the agent on each due plan revision and commits the result. Stops at the first error. Throws
 * `plan-changing` if a unit is still due after `MAX_RUN_COUNT` runs.
 */
export async function runDuePlanRevisions(
  workspace: Workspace,
  runner: JobRunner,
  onCommitted: (commitResult: PlanChangeResult) => void,
): Promise<void> {
  const attemptedUnitKeys: string[] = [];
  for (;;) {
    const unit = canEditFiles(runner.agent) ? findDuePlanRevision(workspace) : undefined;
    if (!unit || hasConflictingUnitInProgress(workspace, unit)) return;
    if (attemptedUnitKeys.filter((key) => key === getUnitKey(unit)).length === MAX_RUN_COUNT) {
      throw new GsdError({
        code: "plan-changing",
        message: `the plan changed during each of ${MAX_RUN_COUNT} runs of ${describeUnit(unit)}`,
        hint: "run `git gsd apply` again when nobody is editing it",
      });
    }
    attemptedUnitKeys.push(getUnitKey(unit));
    await preparePlanUnit(workspace, runner, unit);
    await withPlanLock(workspace, () => commitReadyChanges(workspace, onCommitted));
  }
}

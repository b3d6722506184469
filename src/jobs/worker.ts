import { isGsdError } from "../system/errors.ts";
import type { ProcessContext } from "../system/process-context.ts";
import { Workspace } from "../transaction/workspace.ts";
import { preparePlanUnit } from "./plan-unit.ts";
import type { JobRunner } from "./run-exclusive.ts";
import { runModelTriage } from "./triage.ts";
import { findWorkerTaskUnit, type WorkerTaskType } from "./worker-tasks.ts";

/** If the plan changes during every iteration, the work is left to the next hook run. */
const MAX_ITERATION_COUNT = 3;

/** Runs each of `taskTypes`, and repeats it if its input changed while the agent ran. */
export async function runWorkerTasks(
  processContext: ProcessContext,
  runner: JobRunner,
  taskTypes: WorkerTaskType[],
): Promise<void> {
  for (const taskType of taskTypes) {
    for (let iteration = 0; iteration < MAX_ITERATION_COUNT; iteration++) {
      if (runner.signal.aborted) return;
      if (!(await runWorkerTask(new Workspace(processContext), runner, taskType))) break;
    }
  }
}

/** Runs the task once. Returns true if another iteration may find more work. */
async function runWorkerTask(
  workspace: Workspace,
  runner: JobRunner,
  taskType: WorkerTaskType,
): Promise<boolean> {
  const unit = findWorkerTaskUnit(workspace, runner.agent, taskType);
  if (!unit) return false;
  try {
    return await (taskType === "plan" ? preparePlanUnit : runModelTriage)(workspace, runner, unit);
  } catch (error) {
    // The job stores its failure for `status`, and stays in backoff unless its unit changes.
    if (!isGsdError(error)) throw error;
    return true;
  }
}

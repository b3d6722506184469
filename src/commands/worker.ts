import { getCallableAgent } from "../agents/select-agent.ts";
import { openRepo } from "../git/repo.ts";
import { WORKER_TASK_TYPES } from "../jobs/worker-tasks.ts";
import { runWorkerTasks } from "../jobs/worker.ts";
import { withInterruptSignal } from "../system/signals.ts";
import type { CommandContext } from "../terminal/context.ts";

export async function runWorker(
  context: CommandContext,
  _options: object,
  operands: string[],
): Promise<void> {
  const { packageDir } = context;
  const agent = getCallableAgent(openRepo(context));
  if (!agent) return;
  const taskTypes = WORKER_TASK_TYPES.filter((taskType) => operands.includes(taskType));
  await withInterruptSignal((signal) =>
    runWorkerTasks(
      context,
      { agent, packageDir, signal, isBackground: true, showProgress: (_, work) => work },
      taskTypes,
    ),
  );
}

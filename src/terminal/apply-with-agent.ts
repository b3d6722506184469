import { getCallableAgent } from "../agents/select-agent.ts";
import { runDuePlanRevisions } from "../jobs/run-plan-revisions.ts";
import { withInterruptSignal } from "../system/signals.ts";
import type { PlanChangeResult } from "../transaction/commit-plan-change.ts";
import type { Workspace } from "../transaction/workspace.ts";
import type { CommandContext } from "./context.ts";
import { createForegroundRunner } from "./live-display.ts";

export async function applyWithAgent(
  context: CommandContext,
  workspace: Workspace,
  reportChange: (change: PlanChangeResult) => void,
): Promise<void> {
  const agent = getCallableAgent(workspace.repo);
  if (!agent) return;
  await withInterruptSignal((signal) =>
    runDuePlanRevisions(workspace, createForegroundRunner(context, agent, signal), reportChange),
  );
}

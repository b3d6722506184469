import { getCallableAgent } from "../agents/select-agent.ts";
import type { Entry } from "../model/entry.ts";
import { reconcileLedger } from "../reconcile/index.ts";
import type { ProcessContext } from "../system/process-context.ts";
import { Workspace } from "../transaction/workspace.ts";
import { isAutoRunningInAnyWorktree, isAutoRunningInWorktree } from "./auto-lease.ts";
import { Job } from "./job.ts";
import { findRequestedPlanRevision } from "./select-unit.ts";
import { startWorkerTasks } from "./worker-tasks.ts";

/** The process that will apply an override that has just become due. */
export type RewriteExecutor = "auto" | "worker" | "nobody";

/** Starts the rewrite in the background worker, unless a running `auto` will perform it. */
export async function startBackgroundRewrite(
  processContext: ProcessContext,
  bin: string,
  { here: isBranchScoped, history }: Entry,
): Promise<RewriteExecutor> {
  const workspace = new Workspace(processContext);
  const { repo } = workspace;
  reconcileLedger(workspace.ledger);
  const unit = findRequestedPlanRevision(workspace);
  if (unit && history.at(-1)?.type === "retried") {
    const job = new Job(repo, unit);
    job.clearFailure();
    job.clearResults();
  }
  if (isBranchScoped ? isAutoRunningInWorktree(repo) : isAutoRunningInAnyWorktree(repo))
    return "auto";
  const agent = getCallableAgent(repo);
  const taskStatuses = agent && (await startWorkerTasks(workspace, agent, bin, ["plan"]));
  return taskStatuses?.has("plan") ? "worker" : "nobody";
}

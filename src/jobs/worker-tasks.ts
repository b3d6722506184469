import { canEditFiles } from "../agents/select-agent.ts";
import type { Agent } from "../agents/settings.ts";
import { createProcessContext, type Repo } from "../git/repo.ts";
import { isLeaseHeld } from "../system/lease-status.ts";
import { spawnDetached } from "../system/subprocess.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import { getClaimedUnit } from "../units/claims.ts";
import type { Unit } from "../units/model.ts";
import { isPlanRevision } from "../units/unit.ts";
import { isAutoRunningInWorktree } from "./auto-lease.ts";
import { Job } from "./job.ts";
import { findDueTriageUnit, findRequestedPlanRevision } from "./select-unit.ts";

/** The task types that the background worker accepts. */
export const WORKER_TASK_TYPES = ["plan", "triage"] as const;
export type WorkerTaskType = (typeof WORKER_TASK_TYPES)[number];

/** `due` means that no process has started the job. */
export type JobState = "running" | "ready" | "failed" | "due";

interface WorkerTaskStatus {
  job: Job;
  state: JobState;
}

/** Returns the unit that the worker would run for `taskType`. */
export function findWorkerTaskUnit(
  workspace: WorkspaceView,
  agent: Agent,
  taskType: WorkerTaskType,
): Unit | undefined {
  if (taskType === "triage") return findDueTriageUnit(workspace);
  const claimedUnit = getClaimedUnit(workspace.repo);
  // A claimed plan revision is performed by whoever claimed it.
  return canEditFiles(agent) && !(claimedUnit && isPlanRevision(claimedUnit))
    ? findRequestedPlanRevision(workspace)
    : undefined;
}

export async function getJobState(workspace: WorkspaceView, job: Job): Promise<JobState> {
  if (job.listResultFiles().length > 0) {
    const { isJobResultReady } = await import("./result-readiness.ts");
    if (await isJobResultReady(workspace, job)) return "ready";
  }
  if (isLeaseHeld(job.leasePath)) return "running";
  return job.readFailure() ? "failed" : "due";
}

/**
 * Starts the worker for the due `taskTypes`, and returns each one's job and resulting state. Also
 * starts it for a running job: the new worker takes over if the old worker's lease expires.
 */
export async function startWorkerTasks(
  workspace: WorkspaceView,
  agent: Agent,
  bin: string,
  taskTypes: readonly WorkerTaskType[],
): Promise<Map<WorkerTaskType, WorkerTaskStatus>> {
  const { repo } = workspace;
  const taskStatuses = new Map<WorkerTaskType, WorkerTaskStatus>();
  if (repo.root === undefined || isAutoRunningInWorktree(repo)) return taskStatuses;
  for (const taskType of taskTypes) {
    const unit = findWorkerTaskUnit(workspace, agent, taskType);
    if (!unit) continue;
    const job = new Job(repo, unit);
    const state = await getJobState(workspace, job);
    const shouldSkip = state === "ready" || (state === "failed" && job.isInBackoff(agent));
    taskStatuses.set(taskType, { job, state: shouldSkip ? state : "running" });
  }
  const runningTaskTypes = [...taskStatuses]
    .filter(([, { state }]) => state === "running")
    .map(([taskType]) => taskType);
  if (runningTaskTypes.length > 0) startWorker(repo, bin, runningTaskTypes);
  return taskStatuses;
}

const startWorker = (repo: Repo, bin: string, taskTypes: WorkerTaskType[]): void =>
  spawnDetached(createProcessContext(repo, repo.cwd), [
    process.execPath,
    bin,
    "worker",
    ...taskTypes,
  ]);

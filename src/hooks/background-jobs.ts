import { getCallableAgent } from "../agents/select-agent.ts";
import type { Repo } from "../git/repo.ts";
import { isAutoRunningInWorktree } from "../jobs/auto-lease.ts";
import { Job } from "../jobs/job.ts";
import { findRequestedPlanRevision } from "../jobs/select-unit.ts";
import {
  getJobState,
  startWorkerTasks,
  WORKER_TASK_TYPES,
  type JobState,
} from "../jobs/worker-tasks.ts";
import { isGsdError } from "../system/errors.ts";
import { defineStateFile } from "../system/local-state.ts";
import { createJsonFormat } from "../system/state-encoding.ts";
import { formatCount } from "../system/text.ts";
import * as z from "../system/zod.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import { describeUnit, isRewriteUnit, isTriageUnit } from "../units/unit.ts";

/** The job status lines of the previous hook run. */
export const reportedLinesStore = defineStateFile({
  name: "gsd/told.json",
  scope: "worktree",
  retention: "cache",
  containsEntryText: true,
  format: createJsonFormat(() => z.array(z.string())),
  consequence: "a notification may be repeated or omitted",
  // A repeated line does not justify delaying a commit.
  isDurable: false,
});

/** The background job status that a git hook reports. */
export interface BackgroundJobReport {
  /** The hint appended to the line of each unapplied override. */
  overrideHint?: string;
  lines: string[];
  isBusy: boolean;
}

const OVERRIDE_HINTS: Partial<Record<JobState, string>> = {
  running: "`git gsd apply` commits the agent's rewrite",
  ready: "its rewrite is ready; run `git gsd apply`",
  failed: "the agent failed; see `git gsd status`",
};

export async function hasPreparedRevision(workspace: WorkspaceView): Promise<boolean> {
  const unit = findRequestedPlanRevision(workspace);
  return !!unit && (await getJobState(workspace, new Job(workspace.repo, unit))) === "ready";
}

/** Starts the due background jobs without waiting. Reports a `bad-setting` error as a line. */
export async function startJobsFromHook(
  workspace: WorkspaceView,
  bin: string,
): Promise<BackgroundJobReport> {
  try {
    return await startAndReportJobs(workspace, bin);
  } catch (error) {
    if (!isGsdError(error, "bad-setting")) throw error;
    return { lines: [`${error.message}; ${error.hint}`], isBusy: false };
  }
}

async function startAndReportJobs(
  workspace: WorkspaceView,
  bin: string,
): Promise<BackgroundJobReport> {
  const { repo } = workspace;
  if (isAutoRunningInWorktree(repo))
    return { overrideHint: "auto applies it next", lines: [], isBusy: true };
  const agent = getCallableAgent(repo);
  if (!agent) return { lines: [], isBusy: true };
  const taskStatuses = await startWorkerTasks(workspace, agent, bin, WORKER_TASK_TYPES);
  const lines = [...taskStatuses.values()]
    .filter(({ job }) => !isRewriteUnit(job.unit))
    .map(({ job, state }) => formatJobStatus(job, state));

  const revisionStatus = taskStatuses.get("plan");
  return {
    overrideHint: revisionStatus && OVERRIDE_HINTS[revisionStatus.state],
    lines: filterUnreportedLines(repo, lines),
    isBusy: taskStatuses.size > 0,
  };
}

/** Stores `lines`, and returns those that the previous hook run in this worktree did not report. */
function filterUnreportedLines(repo: Repo, lines: string[]): string[] {
  const file = reportedLinesStore.getFile(repo);
  const reportedLines = file.read() ?? [];
  if (reportedLines.join() === lines.join()) return [];
  file.write(lines);
  return lines.filter((line) => !reportedLines.includes(line));
}

function formatJobStatus(job: Job, state: JobState): string {
  const { unit } = job;
  if (state === "ready") return `${describeUnit(unit)} is ready: run \`git gsd apply\``;
  if (state === "failed")
    return `${unit.type}: ${job.readFailure()?.message}; see \`git gsd status\``;
  return isTriageUnit(unit)
    ? `triaging ${formatCount(unit.entries.length, "capture")} in the background`
    : `running ${describeUnit(unit)} in the background`;
}

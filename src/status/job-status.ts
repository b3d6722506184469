import { existsSync } from "node:fs";
import { getCallableAgent } from "../agents/select-agent.ts";
import { isAutoRunningInWorktree } from "../jobs/auto-lease.ts";
import { Job } from "../jobs/job.ts";
import { getJobState, type JobState } from "../jobs/worker-tasks.ts";
import { isGsdError } from "../system/errors.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import { listCapturesWithoutModelProposal } from "../triage/proposals.ts";
import { createRewriteUnit } from "../units/definitions/rewrite-docs.ts";
import { createTriageUnit } from "../units/definitions/triage-captures.ts";
import { readDispatchInput, readVerifiedOverrideStatuses } from "../units/dispatch-input.ts";
import { dispatchUnit } from "../units/dispatch.ts";
import type { Unit } from "../units/model.ts";
import { describeUnit, isRewriteUnit } from "../units/unit.ts";

/** One background job, as `status` reports it. */
export interface JobStatus {
  state: Exclude<JobState, "due">;
  /** A unit type, `auto`, or `settings` if invalid settings prevent the agent from running. */
  type: string;
  what: string;
  message?: string;
  details?: string[];
  hint?: string;
  log?: string;
}

/** Returns the jobs that are running, ready to commit, or failed and still relevant. Read-only. */
export async function readJobStatuses(workspace: WorkspaceView): Promise<JobStatus[]> {
  const { repo } = workspace;
  try {
    getCallableAgent(repo);
  } catch (error) {
    if (!isGsdError(error)) throw error;
    const { message, hint } = error;
    return [{ state: "failed", type: "settings", what: "the settings", message, hint }];
  }
  const statuses: JobStatus[] = isAutoRunningInWorktree(repo)
    ? [{ state: "running", type: "auto", what: "auto" }]
    : [];
  for (const unit of listOpenUnits(workspace)) {
    const job = new Job(repo, unit);
    const state = await getJobState(workspace, job);
    if (state === "due") continue;
    const { message, details, hint } = (state === "failed" && job.readFailure()) || {};
    const log = state === "failed" && existsSync(job.logFile) ? job.logFile : undefined;
    statuses.push({
      state,
      type: unit.type,
      what: describeUnit(unit),
      message,
      details,
      hint,
      log,
    });
  }
  return statuses;
}

function listOpenUnits(workspace: WorkspaceView): Unit[] {
  const nextUnit = dispatchUnit(readDispatchInput(workspace)).unit;
  const stuckOverrides = readVerifiedOverrideStatuses(workspace).filter(
    ({ status }) => status === "stuck",
  );
  const rewriteUnit = createRewriteUnit(
    workspace.plan,
    stuckOverrides.map(({ override }) => override),
  );
  const untriagedCaptures = listCapturesWithoutModelProposal(workspace);
  return [
    ...(nextUnit ? [nextUnit] : []),
    ...(stuckOverrides.length > 0 && !isRewriteUnit(nextUnit) ? [rewriteUnit] : []),
    ...(untriagedCaptures.length > 0 ? [createTriageUnit(workspace.plan, untriagedCaptures)] : []),
  ];
}

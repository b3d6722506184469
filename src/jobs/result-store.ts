import { createHash } from "node:crypto";
import type { PlanSnapshot } from "../plan/files.ts";
import type { StateFile } from "../system/local-state.ts";
import { getUnitEdits } from "../units/checks/unit-diff.ts";
import { isRewriteUnit } from "../units/unit.ts";
import type { JobResult } from "./job-files.ts";
import type { Job } from "./job.ts";

/** Returns the result file, keyed by a hash of `snapshot` so that a changed plan has no result. */
export function getJobResultFile(job: Job, snapshot: PlanSnapshot): StateFile<JobResult> {
  // This excludes generated files, which other tools rewrite and validation ignores.
  const serializedPlan = JSON.stringify(getUnitEdits({}, snapshot));
  return job.getResultFile(createHash("sha256").update(serializedPlan).digest("hex"));
}

export const saveJobResult = (job: Job, snapshot: PlanSnapshot, result: JobResult): void =>
  getJobResultFile(job, snapshot).write(result);

/**
 * Returns other worktrees' rewrite results, which may apply to this plan even before they are
 * committed there.
 */
export const listOtherWorktreeResults = (planDir: string | undefined, job: Job): JobResult[] =>
  (isRewriteUnit(job.unit) ? job.listResultFiles() : [])
    .flatMap((file) => file.read() ?? [])
    .filter((result) => result.planDir !== planDir);

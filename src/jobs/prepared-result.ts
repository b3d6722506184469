import {
  applySnapshotEdits,
  createSnapshotFiles,
  takeSnapshot,
  type PlanSnapshot,
} from "../plan/files.ts";
import { replayPlanEdits } from "../plan/merge/replay.ts";
import type { StateFile } from "../system/local-state.ts";
import { commitPlanChange, type PlanChangeResult } from "../transaction/commit-plan-change.ts";
import type { PlanChange } from "../transaction/journal.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { getClaimedUnit, releaseClaim } from "../units/claims.ts";
import { validateUnitResult } from "../units/complete-unit.ts";
import { hasConflictingUnitInProgress } from "../units/in-progress.ts";
import type { Unit } from "../units/model.ts";
import { createUnitPlanChange } from "../units/outcomes.ts";
import type { JobResult } from "./job-files.ts";
import { Job } from "./job.ts";
import { getJobResultFile, listOtherWorktreeResults } from "./result-store.ts";

/** An agent's verified result that applies to this plan. */
interface PreparedResult {
  change: PlanChange;
  /** False if the unit has since gained entries, which need another run. */
  coversAllEntries: boolean;
  remark?: string;
  /** The stored result for this exact plan snapshot. */
  resultFile: StateFile<JobResult>;
}

export function findPreparedResult(
  workspace: WorkspaceView,
  unit: Unit,
): PreparedResult | undefined {
  const job = new Job(workspace.repo, unit);
  if (job.listResultFiles().length === 0 || hasConflictingUnitInProgress(workspace, unit))
    return undefined;
  const before = takeSnapshot(workspace.planDir);
  const resultFile = getJobResultFile(job, before);
  const localResult = resultFile.read();
  const results = [
    ...(localResult ? [localResult] : []),
    ...listOtherWorktreeResults(workspace.planDir, job),
  ];
  for (const result of results.sort((a, b) => b.ids.length - a.ids.length)) {
    const entries = unit.entries.filter(({ id }) => result.ids.includes(id));
    // The result may include an override that has since been withdrawn.
    if (entries.length < result.ids.length) continue;
    const coveredUnit = { ...unit, entries };
    const after =
      result === localResult
        ? applySnapshotEdits(before, localResult.edits)
        : replayStoredResult(before, result);
    if (!after || validateUnitResult(workspace, coveredUnit, before, after).length > 0) continue;
    const change = createUnitPlanChange(workspace, coveredUnit, before, after);
    return {
      change,
      coversAllEntries: entries.length === unit.entries.length,
      remark: result.remark,
      resultFile,
    };
  }
  return undefined;
}

function replayStoredResult(before: PlanSnapshot, { edits }: JobResult): PlanSnapshot | undefined {
  const replayResult = replayPlanEdits(createSnapshotFiles(before), edits);
  return "conflicts" in replayResult ? undefined : applySnapshotEdits(before, replayResult.edits);
}

/** Commits the prepared result for `unit`, if there is one. The caller must hold the plan lock. */
export async function commitPreparedResult(
  workspace: Workspace,
  unit: Unit,
): Promise<PlanChangeResult | undefined> {
  const preparedResult = findPreparedResult(workspace, unit);
  if (!preparedResult) return undefined;
  if (getClaimedUnit(workspace.repo)?.type === unit.type) releaseClaim(workspace.repo);
  const commitResult = await commitPlanChange(workspace, preparedResult.change);
  preparedResult.resultFile.remove();
  return { ...commitResult, remark: preparedResult.remark };
}

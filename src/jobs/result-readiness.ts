import { takeSnapshot } from "../plan/files.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import { listEntryIds } from "../units/model.ts";
import type { Job } from "./job.ts";
import { getJobResultFile, listOtherWorktreeResults } from "./result-store.ts";

/**
 * Returns true if a stored result covers all of the unit's entries. A result for this exact plan is
 * not revalidated.
 */
export async function isJobResultReady(workspace: WorkspaceView, job: Job): Promise<boolean> {
  const localResult = getJobResultFile(job, takeSnapshot(workspace.planDir)).read();
  if (localResult?.ids.join() === listEntryIds(job.unit).join()) return true;
  if (listOtherWorktreeResults(workspace.planDir, job).length === 0) return false;
  const { findPreparedResult } = await import("./prepared-result.ts");
  return findPreparedResult(workspace, job.unit)?.coversAllEntries ?? false;
}

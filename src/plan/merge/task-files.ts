import type { PlanFiles } from "../files.ts";
import { normalizePlanId } from "../ids.ts";
import { findMilestones } from "../layout.ts";

/** Returns the ids of the tasks that have a file, in the slice whose plan is at `planPath`. */
export function listSliceTaskFileIds(files: PlanFiles, planPath: string): string[] {
  const sliceNumber = /(\d+[a-z]?)-PLAN\.md$/i.exec(planPath)?.[1];
  const { milestonePaths } = findMilestones(files);
  const milestone = milestonePaths.find(({ directory }) => planPath.startsWith(`${directory}/`));
  return milestone && sliceNumber
    ? milestone.listTaskIdsWithFiles(normalizePlanId(`S${sliceNumber}`))
    : [];
}

import { filterDueOverrides, listOverrideStatuses } from "../../overrides/status.ts";
import type { WorkspaceView } from "../../transaction/workspace.ts";
import { listUnexecutedCaptures } from "../../triage/unexecuted.ts";
import type { Violation } from "../model.ts";
import type { UnitTarget } from "../target.ts";

/**
 * Reports each unapplied capture that completing the target slice would skip, or each unapplied
 * override that completing the target milestone would skip.
 */
export function checkNoEntrySkipped(
  workspace: WorkspaceView,
  { unit, plan, milestone, slice }: UnitTarget,
): Violation[] {
  const unappliedEntries = slice
    ? listUnexecutedCaptures(workspace).filter(
        ({ state }) =>
          state.decision.slice === unit.target &&
          /^(inject|replan)$/.test(state.decision.classification),
      )
    : filterDueOverrides(listOverrideStatuses(workspace, [], plan));
  const path = (slice ?? milestone)?.path("SUMMARY") ?? "";
  return unappliedEntries.map(({ id }) => ({
    path,
    message: `${id} must be applied to the plan of ${unit.target} first; revert the completion and run \`git gsd next\``,
  }));
}

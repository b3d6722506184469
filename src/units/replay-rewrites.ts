import type { EventOf } from "../model/entry.ts";
import type { Override } from "../model/override.ts";
import { filterDueOverrides } from "../overrides/status.ts";
import {
  applySnapshotEdits,
  createSnapshotFiles,
  takeSnapshot,
  type PlanEdit,
  type PlanSnapshot,
} from "../plan/files.ts";
import { listOverrideIdsOnlyIn } from "../plan/ids.ts";
import { replayPlanEdits } from "../plan/merge/replay.ts";
import type { PlanChange } from "../transaction/journal.ts";
import { readPatch } from "../transaction/patches.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import { checkUnit } from "./checks/index.ts";
import { createRewriteUnit } from "./definitions/rewrite-docs.ts";
import { readVerifiedOverrideStatuses } from "./dispatch-input.ts";
import { getUnitInProgress } from "./in-progress.ts";
import { createUnitPlanChange } from "./outcomes.ts";
import { isRewriteUnit } from "./unit.ts";

/**
 * Returns, in order, the changes that replay other branches' verified rewrites on this plan. A
 * rewrite that conflicts or fails validation here is omitted, and its overrides need a new rewrite.
 */
export function replayVerifiedRewrites(workspace: WorkspaceView): PlanChange[] {
  let unappliedOverrides = filterDueOverrides(readVerifiedOverrideStatuses(workspace));
  const rewrites = unappliedOverrides.flatMap(({ state }) => state.rewrites);
  if (rewrites.length === 0 || workspace.planDir === undefined) return [];
  let snapshot = takeSnapshot(workspace.planDir);
  if (isRewriteUnit(getUnitInProgress(workspace))) return [];

  const changes: PlanChange[] = [];
  for (const rewrite of rewrites) {
    const rewriteOverrides = workspace.liveEntries.overrides.filter(({ state }) =>
      state.rewrites.some((candidate) => isSameRewrite(candidate, rewrite)),
    );
    const targetOverrides = rewriteOverrides.filter(({ id }) =>
      unappliedOverrides.some((override) => override.id === id),
    );
    const edits = targetOverrides.length > 0 ? readPatch(workspace.repo, rewrite) : undefined;
    const change = edits && replayRewrite(workspace, snapshot, edits, targetOverrides, rewrite);
    if (!change) continue;
    changes.push(change);
    snapshot = applySnapshotEdits(snapshot, change.edits);
    unappliedOverrides = unappliedOverrides.filter(
      ({ id }) => !targetOverrides.some((override) => override.id === id),
    );
  }
  return changes;
}

const isSameRewrite = (a: EventOf<"applied">, b: EventOf<"applied">): boolean =>
  a.patch === b.patch;

function replayRewrite(
  workspace: WorkspaceView,
  before: PlanSnapshot,
  edits: PlanEdit[],
  overrides: Override[],
  { branch }: EventOf<"applied">,
): PlanChange | undefined {
  const replayResult = replayPlanEdits(createSnapshotFiles(before), edits);
  if ("conflicts" in replayResult) return undefined;
  const after = applySnapshotEdits(before, replayResult.edits);
  const unit = createRewriteUnit(workspace.plan, overrides);
  // A patch may also contain an override that has since been withdrawn, or that applies only to its
  // own branch.
  const isUnrelatedId = (id: string): boolean => !overrides.some((override) => override.id === id);
  const newlyCitedIds = replayResult.edits.flatMap((edit) =>
    listOverrideIdsOnlyIn(edit.after, edit.before),
  );
  if (newlyCitedIds.some(isUnrelatedId) || checkUnit(unit, before, after).length > 0)
    return undefined;
  const change = createUnitPlanChange(workspace, unit, before, after);
  return {
    ...change,
    body: `Carried over from ${branch}.`,
    outcomes: change.outcomes.map((outcome) =>
      outcome.event.type === "applied"
        ? { ...outcome, event: { ...outcome.event, carried: true } }
        : outcome,
    ),
  };
}

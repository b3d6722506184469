import { readReflogEntries } from "../git/reflog.ts";
import type { Repo } from "../git/repo.ts";
import {
  applySnapshotEdits,
  createSnapshotFiles,
  takeSnapshot,
  type PlanEdit,
} from "../plan/files.ts";
import { replayPlanEdits } from "../plan/merge/replay.ts";
import { isEqualIgnoringCrlf } from "../system/text.ts";
import { writeBaseline, type Baseline } from "./baseline.ts";
import { readCommittedEdits } from "./patches.ts";

const MERGE_REFLOG_PATTERN = /^(merge|pull|rebase|cherry-pick|commit \((merge|cherry-pick)\))/;

/**
 * Returns the plan edits that merges and rebases made since the unit was claimed, oldest first.
 * Only the reflog distinguishes a fast-forward from the unit's own commits.
 */
export function listMergedEdits(repo: Repo, { head }: Baseline): PlanEdit[] {
  if (head === repo.head) return [];
  const reflogEntries = readReflogEntries(repo).filter(({ ref }) => ref === repo.branch);
  const claimIndex = reflogEntries.findIndex(({ commit }) => commit === head);
  return reflogEntries
    .slice(0, Math.max(claimIndex, 0))
    .map((entry, index) => ({ ...entry, previousCommit: reflogEntries[index + 1]?.commit }))
    .filter(({ message }) => MERGE_REFLOG_PATTERN.test(message))
    .reverse()
    .flatMap(
      ({ commit, previousCommit }) => readCommittedEdits(repo, commit, previousCommit) ?? [],
    );
}

/**
 * Replays the result of `listMergedEdits` on `baseline`. The unit's own edits are excluded, so they
 * are still validated.
 */
export function applyMergesToBaseline(repo: Repo, baseline: Baseline): void {
  const diskSnapshot = takeSnapshot(baseline.planDir);
  let { snapshot } = baseline;
  for (const edit of listMergedEdits(repo, baseline)) {
    const replayResult = replayPlanEdits(createSnapshotFiles(snapshot), [edit]);
    const [{ path, after } = edit] = "edits" in replayResult ? replayResult.edits : [];
    if ("edits" in replayResult && replayResult.edits.length === 0) continue;
    const text = diskSnapshot[path]?.toString();
    const isOnDisk = isEqualIgnoringCrlf(text, after);
    snapshot = applySnapshotEdits(snapshot, [{ path, after: isOnDisk ? text : after }]);
  }
  writeBaseline(repo, { ...baseline, snapshot, head: repo.head });
}

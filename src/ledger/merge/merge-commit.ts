import { appendCommits } from "../../git/fast-import.ts";
import { isAncestor } from "../../git/refs.ts";
import { getAuthorIdentity } from "../../git/repo.ts";
import { convertGitFailure } from "../contention.ts";
import { FORMAT_VERSION, VERSION_PATH } from "../layout.ts";
import { updateLedgerRef } from "../refs.ts";
import { readLedgerSnapshot, type LedgerSnapshot } from "../snapshot.ts";
import { computeLedgerMerge, type LedgerMerge } from "./compute-merge.ts";

/** Each commit is dated after its parent, so a later tip could exhaust the valid timestamps. */
const MAX_COMMIT_TIME_SECONDS = 2 ** 32;

/**
 * Returns a commit that contains `merge` and both histories, which is `otherSnapshot.commit` for a
 * fast-forward. Updates no ref.
 */
export function createLedgerMergeCommit(
  snapshot: LedgerSnapshot,
  otherSnapshot: LedgerSnapshot & { commit: string },
  merge: LedgerMerge,
  message: string,
): string {
  const { repo, commit, time } = snapshot;
  const canFastForward = merge.isOtherComplete && otherSnapshot.time < MAX_COMMIT_TIME_SECONDS;
  if (canFastForward && (!commit || isAncestor(repo, commit, otherSnapshot.commit)))
    return otherSnapshot.commit;
  const files = new Map(merge.files).set(VERSION_PATH, `${FORMAT_VERSION}\n`);
  const result = appendCommits(repo, {
    parent: commit ? { commit, time } : undefined,
    merge: otherSnapshot.commit,
    author: getAuthorIdentity(repo),
    commits: [{ message, files }],
  });
  if ("failure" in result) throw convertGitFailure(result.failure);
  return result.commit;
}

/** Merges the valid ledger `commit` into the ledger ref, and retries after a concurrent write. */
export function mergeIntoLedger(
  initialSnapshot: LedgerSnapshot,
  commit: string,
  message: string,
): void {
  const { repo } = initialSnapshot;
  const otherSnapshot = { ...readLedgerSnapshot(repo, [], commit), commit };
  for (let snapshot = initialSnapshot; ; snapshot = readLedgerSnapshot(repo)) {
    const mergeCommit = createLedgerMergeCommit(
      snapshot,
      otherSnapshot,
      computeLedgerMerge(snapshot, commit),
      message,
    );
    if (updateLedgerRef(repo, { from: snapshot.commit, to: mergeCommit, reason: message })) return;
  }
}

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isCurrentBranch } from "../git/branch-renames.ts";
import { listUncommittedCode } from "../git/code-changes.ts";
import type { Repo } from "../git/repo.ts";
import { GsdError } from "../system/errors.ts";
import { getLeaseRenewalTimeMs, LEASE_RENEWAL_INTERVAL_MS } from "../system/lease-status.ts";
import { defineStateFile, type StateValue } from "../system/local-state.ts";
import { createJsonFormat } from "../system/state-encoding.ts";
import { formatCount } from "../system/text.ts";
import * as z from "../system/zod.ts";
import type { Unit } from "../units/model.ts";
import { describeUnit, getUnitKey } from "../units/unit.ts";
import { Job } from "./job.ts";
import { findWithheldCode } from "./withheld-code.ts";

/** Distinguishes an unfinished code unit's uncommitted changes from the user's. */
export const checkpointStore = defineStateFile({
  name: "gsd/begun.json",
  scope: "worktree",
  retention: "persistent",
  containsEntryText: false,
  format: createJsonFormat(() =>
    z.object({
      key: z.string(),
      branch: z.optional(z.string()),
      /** HEAD before the first attempt. */
      start: z.optional(z.string()),
      /**
       * The fingerprints of the uncommitted files after the agent's last attempt; absent if `auto`
       * was killed.
       */
      left: z.optional(z.array(z.string())),
      /**
       * The files that were uncommitted and withheld before the unit started. The unit never
       * commits them.
       */
      excluded: z.optional(z.array(z.string())),
    }),
  ),
  consequence: "`auto` then treats an agent's uncommitted changes as yours: commit or stash them",
});
export type CodeUnitCheckpoint = StateValue<typeof checkpointStore>;

const MAX_LISTED_PATH_COUNT = 10;

/** Returns the checkpoint if `auto` started `unit` in this worktree on the current branch. */
export function readCodeUnitCheckpoint(repo: Repo, unit: Unit): CodeUnitCheckpoint | undefined {
  const checkpoint = checkpointStore.getFile(repo).read();
  return checkpoint?.key === getUnitKey(unit) && isCurrentBranch(repo, checkpoint.branch)
    ? checkpoint
    : undefined;
}

/**
 * Writes and returns the checkpoint for `unit`. Throws `uncommitted-changes` for changes that the
 * unit did not make, unless they are withheld from its commit.
 */
export async function startCodeUnit(repo: Repo, unit: Unit): Promise<CodeUnitCheckpoint> {
  const previousCheckpoint = readCodeUnitCheckpoint(repo, unit);
  const agentFingerprints = previousCheckpoint?.left && new Set(previousCheckpoint.left);
  const isFromPreviousAttempt = (path: string): boolean =>
    !!previousCheckpoint &&
    (agentFingerprints?.has(getFileFingerprint(repo, path)) ??
      isChangedBeforeKill(repo, unit, path));
  const preexistingPaths = listUncommittedCode(repo).filter(
    (path) => !isFromPreviousAttempt(path) || previousCheckpoint?.excluded?.includes(path),
  );
  const withheldPaths = new Set(
    (await findWithheldCode(repo, preexistingPaths, repo.head)).map(({ path }) => path),
  );
  const blockingPaths = preexistingPaths.filter(
    (path) => !withheldPaths.has(path) && !isFromPreviousAttempt(path),
  );
  if (blockingPaths.length > 0) {
    throw new GsdError({
      code: "uncommitted-changes",
      message: `${describeUnit(unit)} cannot start over uncommitted changes in ${formatCount(blockingPaths.length, "file")}`,
      details: blockingPaths.slice(0, MAX_LISTED_PATH_COUNT),
      hint: "commit or stash them, then run `git gsd auto` again",
    });
  }
  const checkpoint = {
    key: getUnitKey(unit),
    branch: repo.branch,
    start: previousCheckpoint?.start ?? repo.head,
    excluded: preexistingPaths,
  };
  checkpointStore.getFile(repo).write(checkpoint);
  return checkpoint;
}

/** Returns the uncommitted code paths that have appeared since the unit started. */
export const listUnitCode = (repo: Repo, { excluded = [] }: CodeUnitCheckpoint): string[] =>
  listUncommittedCode(repo).filter((path) => !excluded.includes(path));

/**
 * Returns true if `path` last changed before `auto` was killed. A killed run records no
 * fingerprints, so the last renewal of its job lease approximates that time.
 */
function isChangedBeforeKill(repo: Repo, unit: Unit, path: string): boolean {
  const leaseRenewedAtMs = getLeaseRenewalTimeMs(new Job(repo, unit).leasePath);
  const changedAtMs = lstatSync(join(repo.cwd, path), { throwIfNoEntry: false })?.ctimeMs ?? 0;
  return (
    leaseRenewedAtMs !== undefined &&
    changedAtMs <= leaseRenewedAtMs + 2 * LEASE_RENEWAL_INTERVAL_MS
  );
}

export const recordUncommittedFingerprints = (repo: Repo, checkpoint: CodeUnitCheckpoint): void =>
  checkpointStore.getFile(repo).write({
    ...checkpoint,
    left: listUncommittedCode(repo).map((path) => getFileFingerprint(repo, path)),
  });

function getFileFingerprint({ cwd }: Repo, path: string): string {
  const stats = lstatSync(join(cwd, path), { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size} ${path}`;
}

export const removeCodeUnitCheckpoint = (repo: Repo): void =>
  checkpointStore.getFile(repo).remove();

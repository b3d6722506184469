import { renameSync } from "node:fs";
import { filterUnreachableCommits } from "../git/reachability.ts";
import type { Repo } from "../git/repo.ts";
import { generateRandomHex } from "../model/ids.ts";
import { defineStateFile, type StateFile } from "../system/local-state.ts";
import { createTextFormat } from "../system/state-encoding.ts";
import { appendToRotatedFile } from "../system/append-file.ts";

/*
 * The ledger tips that this clone has written, one per line. Git deletes a reflog with its ref, and
 * a dangling commit may be a write that lost a race, so they are the only reliable record of a
 * deleted ref's commits.
 *
 * A full file is rotated: renamed, and never rewritten. It is deleted once all of its tips are
 * ancestors of a tip in another file, which restores them too. No step needs a lock.
 */

/** A multiple of the number of writes between two packings, which the line count triggers. */
const MAX_TIP_COUNT = 1024;

/** Readers skip invalid lines, and each valid one can still restore a deleted ledger. */
const TIP_PATTERN = /^[0-9a-f]{40,64}$/m;

export const tipsStore = defineStateFile({
  name: "gsd/tips",
  scope: "repository",
  retention: "persistent",
  containsEntryText: false,
  format: createTextFormat(TIP_PATTERN),
  consequence: "the list of ledger tips restarts at the next write",
});

/** The key starts with the time of the rotation. */
export const rotatedTipsStore = defineStateFile({
  name: "gsd/tips-*",
  scope: "repository",
  retention: "persistent",
  containsEntryText: false,
  format: tipsStore.format,
  consequence: "`doctor` then cannot restore the ledger from those tips",
});

/**
 * Records `commit` as an acknowledged tip. Returns the number of tips since the last rotation, or
 * undefined on an I/O error.
 */
export function recordAcknowledgedTip(repo: Repo, commit: string): number | undefined {
  try {
    const tipCount = appendTip(repo, commit);
    return tipCount > MAX_TIP_COUNT ? rotateTips(repo, commit) : tipCount;
  } catch {
    // The ledger write has succeeded, and the next recorded tip will have `commit` as an ancestor.
    return undefined;
  }
}

/** Returns the acknowledged commit ids, oldest first. */
export function readAcknowledgedTips(repo: Repo): string[] {
  // In this order, a concurrent rotation repeats tips instead of hiding them.
  const recentTips = readTips(tipsStore.getFile(repo));
  return [...rotatedTipsStore.listFiles(repo).flatMap(readTips), ...recentTips];
}

export function removeAcknowledgedTips(repo: Repo): void {
  tipsStore.getFile(repo).remove();
  for (const file of rotatedTipsStore.listFiles(repo)) file.remove();
}

const readTips = (file: StateFile<string>): string[] =>
  (file.read() ?? "").split("\n").filter((line) => TIP_PATTERN.test(line));

/** Returns the number of tips in the file. */
function appendTip(repo: Repo, commit: string, options?: { flush: boolean }): number {
  const line = `${commit}\n`;
  return Math.floor(appendToRotatedFile(tipsStore.getFile(repo).path, line, options) / line.length);
}

/** Starts a new file with `commit`, and returns the number of tips in it. */
function rotateTips(repo: Repo, commit: string): number {
  const rotatedFile = rotatedTipsStore.getFile(repo, `${Date.now()}-${generateRandomHex(8)}`);
  renameSync(tipsStore.getFile(repo).path, rotatedFile.path);
  const tipCount = appendTip(repo, commit, { flush: true });
  for (const file of rotatedTipsStore.listFiles(repo)) {
    const tips = readTips(file);
    // A file with `commit` stays: a concurrent rotation may have moved the new line into it.
    if (!tips.includes(commit) && filterUnreachableCommits(repo, tips, [commit]).length === 0)
      file.remove();
  }
  return tipCount;
}

import type { Repo } from "../git/repo.ts";
import { listWorktreeGitDirs } from "../git/worktrees.ts";
import {
  applySnapshotEdits,
  createDiskFiles,
  createSnapshotFiles,
  type PlanEdit,
  type PlanSnapshot,
} from "../plan/files.ts";
import { defineStateFile, type StateValue } from "../system/local-state.ts";
import { createPackedFormat } from "../system/state-encoding.ts";
import * as z from "../system/zod.ts";
import { fillRedactedSpans } from "./redacted-spans.ts";

/** The plan when a worktree's unit was claimed. The unit's edits are validated against it. */
export const baselineStore = defineStateFile({
  name: "gsd/baseline",
  scope: "worktree",
  retention: "persistent",
  containsEntryText: true,
  format: createPackedFormat(
    () =>
      z.object({
        planDir: z.string(),
        /** The files that had uncommitted changes. */
        dirty: z.array(z.string()),
        /** The commit that was checked out. */
        head: z.optional(z.string()),
        /** The files from which `redactBaseline` erased text. */
        redactedPaths: z.optional(z.array(z.string())),
        /** The path and size of each chunk. */
        sizes: z.array(z.tuple([z.string(), z.number()])),
      }),
    ({ sizes }) => sizes.map(([, size]) => size),
  ),
  consequence:
    "its unit is no longer claimed, and edits made for it stay on disk: run `git gsd next` in that worktree",
  redact: (file, { redact }): void => redactBaseline(file, redact),
});

interface StoredBaseline extends Omit<StateValue<typeof baselineStore>["header"], "sizes"> {
  snapshot: PlanSnapshot;
}

export type Baseline = Omit<StoredBaseline, "redactedPaths">;

type WorktreeGitDir = Pick<Repo, "gitDir">;

/** Redacted spans are read from the plan on disk, so that they do not count as the unit's edits. */
export function readBaseline(worktree: WorktreeGitDir): Baseline | undefined {
  const storedBaseline = readStoredBaseline(worktree);
  if (!storedBaseline?.redactedPaths) return storedBaseline;
  const { redactedPaths, ...baseline } = storedBaseline;
  const files = createDiskFiles(baseline.planDir);
  const edits = redactedPaths.map((path) => ({
    path,
    after: fillRedactedSpans(String(baseline.snapshot[path]), files.read(path) ?? ""),
  }));
  return { ...baseline, snapshot: applySnapshotEdits(baseline.snapshot, edits) };
}

function readStoredBaseline(worktree: WorktreeGitDir): StoredBaseline | undefined {
  const packedBaseline = baselineStore.getFile(worktree).read();
  if (!packedBaseline) return undefined;
  const { sizes, ...fields } = packedBaseline.header;
  const files = sizes.map(([path], index) => [path, packedBaseline.chunks[index]]);
  return { ...fields, snapshot: Object.fromEntries(files) };
}

export function writeBaseline(
  worktree: WorktreeGitDir,
  { snapshot, ...fields }: StoredBaseline,
): void {
  const sizes = Object.entries(snapshot).map(([path, file]): [string, number] => [
    path,
    Buffer.byteLength(file),
  ]);
  baselineStore
    .getFile(worktree)
    .write({ header: { ...fields, sizes }, chunks: Object.values(snapshot) });
}

/** Applies `redact` to each file of the baseline. The unit stays claimed. */
function redactBaseline(worktree: WorktreeGitDir, redact: (content: string) => string): void {
  const storedBaseline = readStoredBaseline(worktree);
  const edits = Object.entries(storedBaseline?.snapshot ?? {})
    .map(([path, file]) => ({ path, before: String(file), after: redact(String(file)) }))
    .filter(({ before, after }) => before !== after);
  if (!storedBaseline || edits.length === 0) return;
  const redactedPaths = new Set([
    ...(storedBaseline.redactedPaths ?? []),
    ...edits.map(({ path }) => path),
  ]);
  writeBaseline(worktree, {
    ...storedBaseline,
    snapshot: applySnapshotEdits(storedBaseline.snapshot, edits),
    redactedPaths: [...redactedPaths],
  });
}

/** A unit is claimed for as long as its baseline exists. */
export const hasBaseline = (gitDir: string): boolean => baselineStore.getFile({ gitDir }).exists();

export const removeBaseline = (gitDir: string): void => baselineStore.getFile({ gitDir }).remove();

/**
 * Replays `edits` on the baseline of each claimed unit that uses `planDir`, so that they do not
 * count as that unit's edits.
 */
export async function applyEditsToBaselines(
  repo: Repo,
  planDir: string,
  edits: PlanEdit[],
): Promise<void> {
  for (const gitDir of listWorktreeGitDirs(repo).filter(hasBaseline)) {
    const baseline = readBaseline({ gitDir });
    if (baseline?.planDir !== planDir) continue;
    const { replayPlanEdits } = await import("../plan/merge/replay.ts");
    const replayResult = replayPlanEdits(createSnapshotFiles(baseline.snapshot), edits);
    if ("conflicts" in replayResult) continue;
    const snapshot = applySnapshotEdits(baseline.snapshot, replayResult.edits);
    writeBaseline({ gitDir }, { ...baseline, snapshot });
  }
}

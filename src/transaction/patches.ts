import { readFileSync } from "node:fs";
import { listChangedPaths } from "../git/diff-tree.ts";
import { readObjects } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { createPlanEdit, type PlanEdit } from "../plan/files.ts";
import { PLAN_DIRECTORY } from "../plan/location.ts";
import { ignoreMissingFile } from "../system/ignore-errors.ts";
import {
  defineStateFile,
  type Redaction,
  type StateFile,
  type StateValue,
} from "../system/local-state.ts";
import { createPackedFormat } from "../system/state-encoding.ts";
import * as z from "../system/zod.ts";

/** The branch, commit and patch that contain a plan change. */
export interface PlanChangeLocation {
  branch?: string;
  /** Absent when none of its files could be committed. */
  commit?: string;
  /** The id of this clone's copy of the edits, which includes the files that were not committed. */
  patch?: string;
}

/**
 * The edits of one plan change. It never expires: its commit, if there is one, omits uncommitted
 * files and is pruned after a rebase.
 */
export const patchStore = defineStateFile({
  name: "gsd/patches/*",
  scope: "repository",
  retention: "persistent",
  containsEntryText: true,
  format: createPackedFormat(
    // `before` and `after` are the sizes of two chunks, and are absent if the file does not exist.
    () =>
      z.array(
        z.object({
          path: z.string(),
          before: z.optional(z.number()),
          after: z.optional(z.number()),
        }),
      ),
    (edits) => edits.flatMap(({ before = 0, after = 0 }) => [before, after]),
  ),
  consequence: "that change to the plan can then be undone or replayed only from its commit",
  redact: (file, redaction): void => redactPatch(file, redaction),
});

type PatchFile = StateFile<StateValue<typeof patchStore>>;

function writeEdits(file: PatchFile, edits: PlanEdit[]): void {
  const getByteLength = (text?: string): number | undefined =>
    text === undefined ? undefined : Buffer.byteLength(text);
  file.write({
    header: edits.map((edit) => ({
      ...edit,
      before: getByteLength(edit.before),
      after: getByteLength(edit.after),
    })),
    chunks: edits.flatMap(({ before = "", after = "" }) => [before, after]),
  });
}

function readEdits(file: PatchFile): PlanEdit[] | undefined {
  const { header, chunks = [] } = file.read() ?? {};
  const getText = (size: number | undefined, chunkIndex: number): string | undefined =>
    size === undefined ? undefined : String(chunks[chunkIndex]);
  return header?.map(({ before, after, ...fields }, index) => ({
    ...fields,
    ...createPlanEdit(fields.path, getText(before, 2 * index), getText(after, 2 * index + 1)),
  }));
}

/**
 * Lines that a patch leaves unchanged can be redacted without affecting a replay. If the text is in
 * a changed line, the patch is deleted, and replays read its commit instead.
 */
function redactPatch(file: PatchFile, { matches, redact }: Redaction): void {
  if (!matches(ignoreMissingFile(() => readFileSync(file.path, "utf8")) ?? "")) return;
  const hasMatchInChangedLine = (content = "", otherContent = ""): boolean => {
    const otherLines = new Set(otherContent.split("\n"));
    const redactedLines = redact(content).split("\n");
    return content
      .split("\n")
      .some((line, index) => line !== redactedLines[index] && !otherLines.has(line));
  };
  const changesText = ({ before, after }: PlanEdit): boolean =>
    hasMatchInChangedLine(before, after) || hasMatchInChangedLine(after, before);
  const edits = readEdits(file);
  if (!edits || edits.some(changesText)) return file.remove();
  const redactEdit = (edit: PlanEdit): PlanEdit => ({
    ...edit,
    before: edit.before && redact(edit.before),
    after: edit.after && redact(edit.after),
  });
  writeEdits(file, edits.map(redactEdit));
}

export const savePatch = (repo: Repo, patchId: string, edits: PlanEdit[]): void =>
  writeEdits(patchStore.getFile(repo, patchId), edits);

export const removePatch = (repo: Repo, patchId: string): void =>
  patchStore.getFile(repo, patchId).remove();

/** Returns the edits saved as `patch`, else those of `commit`, if this clone has either. */
export function readPatch(
  repo: Repo,
  { patch, commit }: PlanChangeLocation,
): PlanEdit[] | undefined {
  const storedEdits = patch ? readEdits(patchStore.getFile(repo, patch)) : undefined;
  return storedEdits ?? (commit ? readCommittedEdits(repo, commit) : undefined);
}

/**
 * Returns the plan edits of the commit `to`, or of the range `from..to`. Returns undefined if a
 * commit is missing.
 */
export function readCommittedEdits(repo: Repo, to: string, from?: string): PlanEdit[] | undefined {
  const changedPaths = listChangedPaths(repo, from, to, PLAN_DIRECTORY);
  if (!changedPaths) return undefined;
  // The commit may come from another clone, and a tree can contain any path name.
  const paths = changedPaths.filter((path) => /^(?!.*\/\.)[^\n]+\.md$/i.test(path));
  const texts = readObjects(
    repo,
    paths.flatMap((path) => [`${from ?? `${to}^`}:${path}`, `${to}:${path}`]),
  ).map((object) => object?.content.toString());
  return paths.map((path, index) =>
    createPlanEdit(path.slice(PLAN_DIRECTORY.length + 1), texts[2 * index], texts[2 * index + 1]),
  );
}

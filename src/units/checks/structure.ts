import type { PlanEdit } from "../../plan/files.ts";
import { normalizePlanId } from "../../plan/ids.ts";
import { getNextTaskId } from "../../plan/inject.ts";
import { getProseLines, splitLines } from "../../plan/markdown.ts";
import type { Milestone, Plan, Slice } from "../../plan/plan.ts";
import { parseAllSliceEntries } from "../../plan/roadmap.ts";
import { parseTasks } from "../../plan/tasks.ts";
import type { Violation } from "../model.ts";
import {
  createViolation,
  findNewDuplicates,
  type BeforeAfterPair,
  type UnitDiff,
} from "./unit-diff.ts";

const CONFLICT_MARKER_PATTERN = /^<{7}( |$)/;
const TASK_LIKE_PATTERN = /^\s*(?:[-*+]|\d+\.) *\[.?\] *\**(T\d+[a-z]?)\b/i;
const SLICE_LIKE_PATTERN = /^\s*(?:[-*+] *\[.?\]|\|) *\**(S\d+[a-z]?)\b/i;

/**
 * Reports structural errors that the unit introduced, such as a line that resembles a slice or task
 * but is not parsed as one.
 */
export const checkPlanStructure = ({ after, edits, milestones, slices }: UnitDiff): Violation[] => [
  ...edits.flatMap(checkConflictMarkers),
  ...milestones.flatMap((pair) => checkMilestoneStructure(pair, after)),
  ...slices.flatMap(checkSlicePlanStructure),
];

function checkConflictMarkers({ path, before = "", after = "" }: PlanEdit): Violation[] {
  if (!after.includes("<<<<<<<") || before.includes("<<<<<<<")) return [];
  return getProseLines(after)
    .filter(({ text }) => CONFLICT_MARKER_PATTERN.test(text))
    .map(({ index }) => createViolation(path, index, "a merge conflict starts here; resolve it"));
}

function checkMilestoneStructure(
  { before, after }: BeforeAfterPair<Milestone>,
  plan: Plan,
): Violation[] {
  if (before && !after) {
    return [{ path: before.directory, message: `milestone ${before.id} is missing; restore it` }];
  }
  if (!after) return [];
  const contextPath = after.path(after.has("CONTEXT") ? "CONTEXT" : "CONTEXT-DRAFT");
  const invalidDependencyIds = after.depends.filter(
    (id) =>
      !before?.depends.includes(id) &&
      (id === after.id || !plan.milestones.some((other) => other.id === id)),
  );
  return [
    ...invalidDependencyIds.map((id) => ({
      path: contextPath,
      message: `${after.id} would wait for ${id} forever; remove it from depends_on`,
    })),
    ...(before && before.id !== after.id ? [createChangedIdViolation(before, after)] : []),
    ...(before?.read("ROADMAP") === after.read("ROADMAP")
      ? []
      : checkRoadmapStructure(before, after)),
  ];
}

/** In the flat layout a milestone takes its id from a heading. */
const createChangedIdViolation = (before: Milestone, after: Milestone): Violation => ({
  path: after.path(after.has("ROADMAP") ? "ROADMAP" : "CONTEXT"),
  message: `the milestone's id became ${after.id}; start the title with "# ${before.id}:"`,
});

function checkRoadmapStructure(before: Milestone | undefined, after: Milestone): Violation[] {
  const path = after.path("ROADMAP");
  const [beforeText, afterText] = [before?.read("ROADMAP") ?? "", after.read("ROADMAP") ?? ""];
  if (before?.slices.length && after.slices.length === 0) {
    return [{ path, message: "no slice is left; restore the slices in their original syntax" }];
  }
  const previouslyUnreachableIds = new Set(
    findUnreachableSlices(before?.slices ?? []).map(({ id }) => id),
  );
  return [
    ...findNewUnparsedLines(
      SLICE_LIKE_PATTERN,
      [beforeText, before?.slices ?? []],
      [afterText, after.slices],
    ).map(({ id, index }) =>
      createViolation(path, index, `${id} is not read as a slice; write all slices in one syntax`),
    ),
    ...findNewDuplicates(
      parseAllSliceEntries(beforeText),
      parseAllSliceEntries(afterText),
      ({ id }) => id,
    ).map(({ id, start }) =>
      createViolation(path, start, `${id} is already in use; give the new slice a unique id`),
    ),
    ...findUnreachableSlices(after.slices)
      .filter(({ id }) => !previouslyUnreachableIds.has(id))
      .map(({ id, start }) =>
        createViolation(
          path,
          start,
          `${id} can never start; make it depend on listed slices, without a cycle`,
        ),
      ),
  ];
}

/** Returns the open slices whose dependencies cannot all complete. */
function findUnreachableSlices(slices: Slice[]): Slice[] {
  const reachableIds = new Set<string>();
  const canStart = ({ done, depends }: Slice): boolean =>
    done || depends.every((id) => reachableIds.has(id));
  let remainingSlices = slices;
  while (remainingSlices.some(canStart)) {
    for (const slice of remainingSlices) if (canStart(slice)) reachableIds.add(slice.id);
    remainingSlices = remainingSlices.filter(({ id }) => !reachableIds.has(id));
  }
  return remainingSlices;
}

function checkSlicePlanStructure({ before, after }: BeforeAfterPair<Slice>): Violation[] {
  if (!after) return [];
  const path = after.path("PLAN");
  const [beforeText, afterText] = [before?.read("PLAN") ?? "", after.read("PLAN") ?? ""];
  if (beforeText === afterText) return [];
  const unparsedViolations = findNewUnparsedLines(
    TASK_LIKE_PATTERN,
    [beforeText, before?.tasks ?? []],
    [afterText, after.tasks],
  ).map(({ id, index }) =>
    createViolation(
      path,
      index,
      `${id} is not read as a task; start the line "- [ ] **${id}: Title**"`,
    ),
  );
  if (unparsedViolations.length === 0 && before?.tasks.length && after.tasks.length === 0) {
    return [
      { path, message: `no task is left in ${after.id}; a planned slice keeps at least one` },
    ];
  }
  const duplicates = findNewDuplicates(
    parseTasks(beforeText),
    parseTasks(afterText),
    ({ id, syntax }) => (syntax === "heading" ? `# ${id}` : id),
  );
  return [
    ...unparsedViolations,
    ...duplicates.map(({ id, start }) =>
      createViolation(
        path,
        start,
        `${id} is already in use; number the new task ${getNextTaskId(after)}`,
      ),
    ),
    ...(hasUnclosedTasksBlock(afterText) && !hasUnclosedTasksBlock(beforeText)
      ? [{ path, message: "the <tasks> block is not closed; add </tasks> after the last task" }]
      : []),
  ];
}

function hasUnclosedTasksBlock(slicePlan: string): boolean {
  const tag = splitLines(slicePlan).findLast((line) => /^<\/?tasks>\s*$/i.test(line));
  return tag !== undefined && !tag.startsWith("</");
}

type ParsedDocument = [text: string, entries: { id: string }[]];

/**
 * Returns the lines of `after` that match `entryPattern` but are not parsed as entries, except for
 * ids already unparsed in `before`.
 */
function findNewUnparsedLines(
  entryPattern: RegExp,
  before: ParsedDocument,
  after: ParsedDocument,
): { id: string; index: number }[] {
  const listUnparsedLines = ([text, entries]: ParsedDocument): { id: string; index: number }[] => {
    const ids = new Set(entries.map(({ id }) => id));
    return getProseLines(text).flatMap(({ index, text: line }) => {
      const id = normalizePlanId(entryPattern.exec(line)?.[1] ?? "");
      return id && !ids.has(id) ? { id, index } : [];
    });
  };
  const previouslyUnparsedIds = new Set(listUnparsedLines(before).map(({ id }) => id));
  return listUnparsedLines(after).filter(({ id }) => !previouslyUnparsedIds.has(id));
}

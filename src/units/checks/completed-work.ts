import { listCompletedFiles, listCompletedTasks } from "../../plan/completed-work.ts";
import { parseHeading, parseTableCells, splitLines } from "../../plan/markdown.ts";
import type { Milestone, Slice } from "../../plan/plan.ts";
import { splitRawLines } from "../../plan/splice.ts";
import { getOwnLines, parseTasks, type TaskEntry } from "../../plan/tasks.ts";
import { formatExcerpt } from "../../system/text.ts";
import type { Violation } from "../model.ts";
import {
  createForbiddenEditViolation,
  createViolation,
  findFirstDifferenceIndex,
  type UnitDiff,
} from "./unit-diff.ts";

const SLICE_SECTION_PATTERN = /^(goal|demo|verification|integration closure|observability \/)/i;
const UNCHECKED_BOX_PATTERN = /^([-*+] +)\[ \]/;

/** Reports edits to CONTEXT files and to the files of completed milestones, slices and tasks. */
export function checkCompletedFilesUnchanged({ edits, milestones }: UnitDiff): Violation[] {
  return milestones.flatMap(({ before: milestone }) => {
    if (!milestone) return [];
    const readOnlyReasons = getReadOnlyReasons(milestone);
    const milestoneReason =
      milestone.state === "complete" ? `${milestone.id} is complete` : undefined;
    return edits
      .filter(
        ({ path, before }) => path.startsWith(`${milestone.directory}/`) && before !== undefined,
      )
      .flatMap((edit) => {
        const reason = milestoneReason ?? readOnlyReasons.get(edit.path);
        return reason ? createForbiddenEditViolation(edit, reason) : [];
      });
  });
}

/** Reports edits to the entries of completed slices and tasks in roadmaps and slice plans. */
export function checkCompletedEntriesUnchanged(
  { slices }: UnitDiff,
  canCheckBox: boolean,
): Violation[] {
  return slices.flatMap(({ before, after }) => {
    if (!before) return [];
    if (before.done) return checkCompletedSliceEntry(before, after);
    const violations = checkCompletedTaskEntries(before, after, canCheckBox);
    return violations.length > 0 || !after ? violations : checkShadowedTasks(before, after);
  });
}

/** Returns a map from each read-only path in `milestone` to the reason that it must not change. */
function getReadOnlyReasons(milestone: Milestone): Map<string, string> {
  const contextReason = "a CONTEXT file is for reference only";
  const readOnlyReasons = new Map([[milestone.path("CONTEXT"), contextReason]]);
  for (const slice of milestone.slices) {
    readOnlyReasons.set(slice.path("CONTEXT"), contextReason);
    for (const kind of ["PLAN", "SUMMARY"] as const) {
      // A completed slice also protects the files of its open tasks.
      for (const task of slice.done ? slice.tasks : [])
        readOnlyReasons.set(task.path(kind), `${slice.id} is complete`);
      for (const { path, itemId } of listCompletedFiles(slice, kind))
        readOnlyReasons.set(path, `${itemId} is complete`);
    }
  }
  return readOnlyReasons;
}

function checkCompletedSliceEntry(before: Slice, after: Slice | undefined): Violation[] {
  const path = before.milestone.path("ROADMAP");
  const beforeLines = getSliceEntryLines(before);
  if (!after) return [{ path, message: formatRemovedMessage(`slice ${before.id}`, beforeLines) }];
  // The checkbox of a slice that is complete only through its SUMMARY may still be checked.
  const isNewlyChecked = !before.isChecked && after.isChecked && before.title === after.title;
  const index = isNewlyChecked
    ? undefined
    : findFirstDifferenceIndex(beforeLines, getSliceEntryLines(after));
  if (index === undefined) return [];
  return [
    createViolation(
      path,
      after.start + index,
      formatChangedMessage(`slice ${before.id}`, beforeLines[index]),
    ),
  ];
}

/**
 * Returns the slice's roadmap line and the lines indented below it, or its normalized table row.
 */
function getSliceEntryLines({ milestone, start }: Slice): string[] {
  const [firstLine = "", ...followingLines] = splitLines(milestone.read("ROADMAP") ?? "").slice(
    start,
  );
  const cells = parseTableCells(firstLine);
  if (cells.length > 0) return [`| ${cells.join(" | ")} |`];
  const endIndex = followingLines.findIndex((line) => !/^\s*>|^\s+(?![-*+] +\[)\S/.test(line));
  return [firstLine, ...followingLines.slice(0, endIndex < 0 ? undefined : endIndex)];
}

function checkCompletedTaskEntries(
  before: Slice,
  after: Slice | undefined,
  canCheckBox: boolean,
): Violation[] {
  const completedTaskIds = new Set(listCompletedTasks(before).map(({ id }) => id));
  if (completedTaskIds.size === 0) return [];
  if (!after) {
    const message = `${before.id} has completed tasks; restore the slice`;
    return [{ path: before.milestone.path("ROADMAP"), message }];
  }
  const path = before.path("PLAN");
  const [beforeText, afterText] = [before.read("PLAN") ?? "", after.read("PLAN") ?? ""];
  if (beforeText === afterText) return [];
  const [beforeFileLines, afterFileLines] = [splitRawLines(beforeText), splitRawLines(afterText)];
  const checkTaskEntry = (beforeTask: TaskEntry, afterTask?: TaskEntry): Violation[] => {
    const name = `task ${beforeTask.id}`;
    if (!afterTask) return [{ path, message: formatRemovedMessage(name, beforeTask.lines) }];
    // An appended task puts the slice's closing sections between two tasks. They belong to neither.
    const lineCount = SLICE_SECTION_PATTERN.test(getFollowingSectionTitle(beforeTask))
      ? countOwnLines(beforeTask)
      : beforeTask.lines.length;
    const afterLineCount = Math.max(lineCount, countOwnLines(afterTask));
    const beforeLines = getEntryLines(beforeFileLines, beforeTask.start, lineCount);
    const afterLines = getEntryLines(afterFileLines, afterTask.start, afterLineCount);
    if (canCheckBox && afterTask.isChecked)
      beforeLines[0] = beforeLines[0]?.replace(UNCHECKED_BOX_PATTERN, "$1[x]") ?? "";
    const index = findFirstDifferenceIndex(beforeLines, afterLines);
    if (index === undefined) return [];
    const contentIndex = findFirstDifferenceIndex(
      beforeLines.map(stripLineEnding),
      afterLines.map(stripLineEnding),
    );
    const message =
      contentIndex === undefined
        ? `completed ${name} changed; restore its line endings`
        : formatChangedMessage(name, beforeLines[contentIndex]);
    return [createViolation(path, afterTask.start + (contentIndex ?? index), message)];
  };
  return pairTaskEntries(completedTaskIds, beforeText, afterText).flatMap((pair) =>
    checkTaskEntry(pair.before, pair.after),
  );
}

/**
 * Reports completed tasks that are shadowed. The first entry with an id wins, so a heading above a
 * checked task reopens it.
 */
const checkShadowedTasks = (before: Slice, after: Slice): Violation[] =>
  after.tasks
    .filter(
      ({ id, isChecked }) =>
        !isChecked &&
        before.tasks.some((beforeTask) => beforeTask.id === id && beforeTask.isChecked),
    )
    .map(({ id, start }) =>
      createViolation(after.path("PLAN"), start, `this hides completed task ${id}; use another id`),
    );

/** Pairs the entries for `ids` by id and syntax: a task may be both a checkbox and a heading. */
function pairTaskEntries(
  ids: Set<string>,
  beforeText: string,
  afterText: string,
): { before: TaskEntry; after?: TaskEntry }[] {
  const unmatchedTasks = parseTasks(afterText);
  return parseTasks(beforeText)
    .filter(({ id }) => ids.has(id))
    .map((before) => {
      const matchIndex = unmatchedTasks.findIndex(
        ({ id, syntax }) => id === before.id && (syntax === "heading") === isHeading(before),
      );
      return {
        before,
        after: matchIndex < 0 ? undefined : unmatchedTasks.splice(matchIndex, 1)[0],
      };
    });
}

const isHeading = ({ syntax }: TaskEntry): boolean => syntax === "heading";

/** Parses the entry in isolation, so that an unclosed code fence above it has no effect. */
const countOwnLines = ({ lines }: TaskEntry): number =>
  parseTasks(lines.join("\n")).flatMap(getOwnLines).length;

const getFollowingSectionTitle = (task: TaskEntry): string =>
  parseHeading(task.lines.slice(countOwnLines(task)).find((line) => line.trim()) ?? "")?.title ??
  "";

/** Returns the entry's lines without the last line ending, which the end of a file may lack. */
const getEntryLines = (lines: string[], start: number, lineCount: number): string[] =>
  lines
    .slice(start, start + lineCount)
    .map((line, index) => (index === lineCount - 1 ? stripLineEnding(line) : line));

const stripLineEnding = (line: string): string => line.replace(/\r?\n$/, "");

const formatRemovedMessage = (name: string, [firstLine = ""]: string[]): string =>
  `completed ${name} is missing; restore all of "${formatExcerpt(firstLine, 120)}"`;

const formatChangedMessage = (name: string, originalLine: string | undefined): string =>
  originalLine === undefined
    ? `completed ${name} changed; remove the added lines`
    : `completed ${name} changed; restore it, from the line that was "${formatExcerpt(originalLine, 120)}"`;

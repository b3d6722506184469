import { GsdError } from "../system/errors.ts";
import { escapeTitleText, formatListItem } from "./escape.ts";
import type { PlanEdit } from "./files.ts";
import { containsId, extractEntryIds, formatNumberedId, getNextIdNumber } from "./ids.ts";
import { getProseLines, parseHeading } from "./markdown.ts";
import type { Plan, Slice, Task } from "./plan.ts";
import { spliceLines, splitRawLines } from "./splice.ts";
import { isBlockEnd, isFilesHeading, type TaskEntry } from "./tasks.ts";

export interface CaptureText {
  id: string;
  text: string;
}

const ORIGIN_LINE_PATTERN = /^\s*[-*] Why: Injected from capture /i;

export const getNextTaskId = (slice: Slice): string =>
  formatNumberedId(
    "T",
    getNextIdNumber([
      ...slice.tasks.map(({ id }) => id),
      ...slice.milestone.listTaskIdsWithFiles(slice.id),
    ]),
    2,
  );

/**
 * Returns the edit that adds a task for `capture` to the slice plan, in that plan's task syntax,
 * and the task's id.
 */
export function injectTask(slice: Slice, capture: CaptureText): { edit: PlanEdit; taskId: string } {
  const before = slice.read("PLAN");
  if (before === undefined) throw createNoSlicePlanError(slice);
  const taskId = getNextTaskId(slice);
  const proseLines = getProseLines(before);
  const blockEndIndex = proseLines.findLast(({ text }) => isBlockEnd(text))?.index;
  const filesHeadingIndex = proseLines.findLast(({ text }) => isFilesHeading(text))?.index;
  const taskLines = [
    formatTaskLine(slice.tasks, blockEndIndex !== undefined, taskId, escapeTitleText(capture.text)),
    `  - Why: Injected from capture ${capture.id} during triage`,
    ...formatListItem("  ", "Do:", capture.text),
    "  - Done when: Capture intent fulfilled",
  ];
  const insertIndex = blockEndIndex ?? filesHeadingIndex ?? splitRawLines(before).length;
  const addedLines =
    blockEndIndex !== undefined
      ? taskLines
      : filesHeadingIndex !== undefined
        ? [...taskLines, ""]
        : ["", ...taskLines];
  const after = spliceLines(before, insertIndex, insertIndex, addedLines);
  return { edit: { path: slice.path("PLAN"), before, after }, taskId };
}

/** Returns the capture ids in the task's `Why: Injected from capture` lines. */
export const getInjectedCaptureIds = ({ lines }: TaskEntry): string[] =>
  extractEntryIds(lines.filter((line) => ORIGIN_LINE_PATTERN.test(line)).join("\n"), "CAP");

/**
 * Returns true if `task` implements `captureId`. A rewritten task may cite the id anywhere. An
 * injected task is matched by its origin line only, because its text may mention other captures.
 */
function isTaskForCapture(task: TaskEntry, captureId: string): boolean {
  const injectedIds = getInjectedCaptureIds(task);
  return containsId((injectedIds.length > 0 ? injectedIds : task.lines).join("\n"), captureId);
}

/** Returns true unless `task` was injected with a text other than `text`. */
export const matchesCaptureText = (task: TaskEntry, text: string): boolean =>
  getInjectedCaptureIds(task).length === 0 ||
  task.lines.some((line) => line.trim() === formatListItem("", "Do:", text)[0]?.trim());

/**
 * Returns the task for capture `id` from any slice. After an id collision two tasks can cite one
 * id; the one that was injected with `text` is preferred.
 */
export function findCaptureTask(
  plan: Plan,
  id: string,
  text = "",
): { slice: Slice; task: Task } | undefined {
  let firstMatch: { slice: Slice; task: Task } | undefined;
  for (const milestone of new Set([plan.milestone ?? [], plan.milestones].flat())) {
    for (const slice of milestone.slices) {
      if (!containsId(slice.read("PLAN"), id)) continue;
      for (const task of slice.tasks.filter((candidate) => isTaskForCapture(candidate, id))) {
        if (matchesCaptureText(task, text)) return { slice, task };
        firstMatch ??= { slice, task };
      }
    }
  }
  return firstMatch;
}

function formatTaskLine(tasks: Task[], isInBlock: boolean, id: string, title: string): string {
  const lastTask = tasks.findLast(({ syntax }) => syntax !== "heading") ?? tasks.at(-1);
  if (isInBlock || lastTask?.syntax === "block") return `- [ ] **${id}**: ${title} _(30m)_`;
  const heading = parseHeading(lastTask?.lines[0] ?? "");
  if (heading) return `${"#".repeat(heading.level)} ${id}: ${title}`;
  return `- [ ] **${id}: ${title}** \`est:30m\``;
}

const createNoSlicePlanError = (slice: Slice): GsdError =>
  new GsdError({
    code: "no-slice-plan",
    message: `${slice.milestone.id}/${slice.id} has no plan to add a task to`,
    hint: "plan the slice first with `git gsd next`, or defer the capture",
  });

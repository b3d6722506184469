import { normalizePlanId } from "./ids.ts";
import { findTrimmedEnd, getProseLines, parseHeading, splitLines, type Line } from "./markdown.ts";

/** A task as its slice plan lists it. Line indexes are zero-based, and ends are exclusive. */
export interface TaskEntry {
  id: string;
  title: string;
  isChecked: boolean;
  syntax: "checkbox" | "block" | "heading";
  start: number;
  /** The end of its body, excluding trailing blank lines. */
  end: number;
  /** The end of its body if it were the last task. Appending a task does not change it. */
  ownEnd: number;
  /** Its first line and body. */
  lines: string[];
}

type TaskLine = Pick<TaskEntry, "id" | "title" | "isChecked" | "syntax">;

const CHECKBOX_PATTERN = /^[-*+] +\[([ x])\] +\*\*(T\d+[a-z]?)(\*\*)?:(.*)/is;
const HEADING_PATTERN = /^(T\d+[a-z]?)(?::| *[—–]| *--| +- )(.*)/is;
const TASK_FIELD_PATTERN = /^ {2}- (estimate|files|verify|done when):/i;
const TASK_SECTION_PATTERN =
  /^(steps|must-haves|why|do|files|verify|done when|description|inputs|expected output|failure modes|load profile|negative tests|observability impact)$/i;

export const isBlockEnd = (line: string): boolean => /^<\/tasks>\s*$/i.test(line);
export const isFilesHeading = (line: string): boolean =>
  /^## +files likely touched\s*$/i.test(line);

/** Returns every task in `slicePlan` in order, including duplicate ids. */
export function parseTasks(slicePlan: string): TaskEntry[] {
  const lines = splitLines(slicePlan);
  // `limit` is the start of the next task, or the end of the task list.
  const spans: { task: TaskLine; prose: Line[]; start: number; limit: number }[] = [];
  let currentSpan: (typeof spans)[number] | undefined;
  for (const line of getProseLines(slicePlan)) {
    const task = parseTaskLine(line.text);
    if (task || isBlockEnd(line.text) || isFilesHeading(line.text)) {
      if (currentSpan) currentSpan.limit = line.index;
      currentSpan = task && { task, prose: [], start: line.index, limit: lines.length };
      if (currentSpan) spans.push(currentSpan);
    } else currentSpan?.prose.push(line);
  }
  return spans.map(({ task, prose, start, limit }, index) => {
    const isLast = spans[index + 1]?.start !== limit && !isBlockEnd(lines[limit] ?? "");
    const ownEnd = findTrimmedEnd(lines, start, findSliceSectionIndex(prose) ?? limit);
    const end = isLast ? ownEnd : findTrimmedEnd(lines, start, limit);
    return { ...task, start, end, ownEnd, lines: lines.slice(start, end) };
  });
}

/** Returns the task's lines up to `ownEnd`, without the slice-level sections that follow it. */
export const getOwnLines = ({ lines, start, ownEnd }: TaskEntry): string[] =>
  lines.slice(0, ownEnd - start);

function parseTaskLine(line: string): TaskLine | undefined {
  const [, checkboxMark, checkboxTaskId, closingBoldMarker, rest = ""] =
    CHECKBOX_PATTERN.exec(line) ?? [];
  if (checkboxTaskId) {
    const title = closingBoldMarker
      ? rest.trimEnd().replace(/_\([^()]*\)_$/, "")
      : (rest.replace(/^\*\*/, "").split(/(?<!\\)\*\*/)[0] ?? "");
    const syntax = closingBoldMarker ? "block" : "checkbox";
    return {
      id: normalizePlanId(checkboxTaskId),
      title: title.trim(),
      isChecked: checkboxMark !== " ",
      syntax,
    };
  }
  const heading = parseHeading(line);
  if (!heading || heading.level < 2 || heading.level > 4) return undefined;
  const [, id, title = ""] = HEADING_PATTERN.exec(heading.title) ?? [];
  if (!id) return undefined;
  return { id: normalizePlanId(id), title: title.trim(), isChecked: false, syntax: "heading" };
}

/**
 * Returns the line index of the first slice-level heading in `prose`. A task body may contain `##`
 * headings, so known task sections and headings before the last task field are skipped.
 */
function findSliceSectionIndex(prose: Line[]): number | undefined {
  return prose
    .slice(prose.findLastIndex(({ text }) => TASK_FIELD_PATTERN.test(text)) + 1)
    .find((line) => {
      const heading = parseHeading(line.text);
      return heading && heading.level <= 2 && !TASK_SECTION_PATTERN.test(heading.title);
    })?.index;
}

import { formatNumberedId, normalizePlanId, parseIdNumber } from "./ids.ts";
import {
  clearCheckbox,
  getProseLines,
  parseHeading,
  parseTableCells,
  type Line,
} from "./markdown.ts";

/** A slice as its roadmap lists it. */
export interface SliceEntry {
  id: string;
  title: string;
  isChecked: boolean;
  depends: string[];
  /** The index of its line in the roadmap. */
  start: number;
}

const CHECKBOX_PATTERN = /^\s*[-*+] +\[([ x])\] +\*\*(S\d+[a-z]?)(\*\*)?:(.*)/is;
const HEADING_PATTERN = /^(?:[✓✅] *)?(?:slice +)?(S\d+[a-z]?)(?::| *[—–]| +--? )(.*)/isu;
const DONE_CELL_PATTERN = /[✅✓✔☑]|\[x\]|^\W*(done|completed?)\b/i;
const STATE_CELL_PATTERN = /^[✅⬜]$/;
const STATE_WORD_PATTERN = /^([✅✓✔☑⬜]\uFE0F?|\[[ x]\]|done|completed?)$/iu;
const DONE_HEADING_PATTERN = /[✓✅]|\(complete\)/giu;
const MAX_RANGE_LENGTH = 100;

export const parseSlices = (roadmap: string): SliceEntry[] =>
  deduplicateById(parseAllSliceEntries(roadmap));

/** Returns every slice in `roadmap` in order, including duplicate ids. */
export function parseAllSliceEntries(roadmap: string): SliceEntry[] {
  const lines = getProseLines(roadmap);
  for (const parseSyntax of [parseCheckboxSlices, parseTableSlices, parseHeadingSlices]) {
    const slices = parseSyntax(lines);
    if (slices.length > 0) return slices;
  }
  return [];
}

export function deduplicateById<T extends { id: string }>(entries: T[]): T[] {
  const seenIds = new Set<string>();
  return entries.filter(({ id }) => !seenIds.has(id) && seenIds.add(id));
}

/** Returns a slice's line without its completion mark, in any syntax. For comparison only. */
export function stripDoneMark(line: string): string {
  if (parseHeading(line)) return line.replace(DONE_HEADING_PATTERN, "").replace(/ +/g, " ");
  const cells = parseTableCells(line).map((cell) => (STATE_WORD_PATTERN.test(cell) ? "" : cell));
  return cells.length > 0 ? cells.join("|") : clearCheckbox(line);
}

function parseCheckboxSlices(lines: Line[]): SliceEntry[] {
  return lines.flatMap(({ index, text }) => {
    const [, checkboxMark, id, , rest = ""] = CHECKBOX_PATTERN.exec(text) ?? [];
    if (!id) return [];
    const depends = /depends: ?\[([^[\]]*)\]/i.exec(rest)?.[1] ?? "";
    return {
      id: normalizePlanId(id),
      title: (rest.replace(/^\*\*/, "").split(/\*\*|`(?:risk|depends):/)[0] ?? "").trim(),
      isChecked: checkboxMark !== " ",
      depends: parseSliceIds(depends),
      start: index,
    };
  });
}

function parseTableSlices(lines: Line[]): SliceEntry[] {
  let isInSliceSection = false;
  let header: string[] = [];
  return lines.flatMap(({ index, text }) => {
    const heading = parseHeading(text);
    if (heading && heading.level <= 2) isInSliceSection = /^slice/i.test(heading.title);
    const cells = isInSliceSection ? parseTableCells(text) : [];
    if (/^(id|#)$/i.test(cells[0] ?? "")) header = cells.map((cell) => cell.toLowerCase());
    const id = /^\**(S\d+[a-z]?)\**$/i.exec(cells[0] ?? "")?.[1];
    return id ? { id: normalizePlanId(id), ...parseSliceCells(cells, header), start: index } : [];
  });
}

function parseSliceCells(cells: string[], header: string[]): Omit<SliceEntry, "id" | "start"> {
  const findColumnIndex = (namePattern: RegExp, defaultIndex: number): number =>
    header.length > 0 ? header.findIndex((cell) => namePattern.test(cell)) : defaultIndex;
  const doneColumnIndex = findColumnIndex(/^(done|status)/, 4);
  // An unescaped `|` in the title or risk cell shifts the following cells to the right.
  const columnOffset =
    doneColumnIndex < 0
      ? 0
      : cells.slice(doneColumnIndex).findIndex((cell) => STATE_CELL_PATTERN.test(cell));
  const getCell = (columnIndex: number): string =>
    columnIndex < 0 ? "" : (cells[columnIndex + Math.max(columnOffset, 0)] ?? "");
  return {
    title: cells[1] ?? "",
    isChecked: DONE_CELL_PATTERN.test(getCell(doneColumnIndex)),
    depends: parseSliceIds(getCell(findColumnIndex(/^depend/, 3))),
  };
}

function parseHeadingSlices(lines: Line[]): SliceEntry[] {
  const slices: SliceEntry[] = [];
  let currentSlice: SliceEntry | undefined;
  let level = 0;
  for (const { index, text } of lines) {
    const heading = parseHeading(text);
    const [, id, rest = ""] =
      (heading && heading.level <= 4 && HEADING_PATTERN.exec(heading.title)) || [];
    if (heading && id) {
      const title = rest.replace(DONE_HEADING_PATTERN, "").trim();
      const isChecked = text.search(DONE_HEADING_PATTERN) >= 0;
      currentSlice = { id: normalizePlanId(id), title, isChecked, depends: [], start: index };
      level = heading.level;
      slices.push(currentSlice);
    } else if (heading && heading.level <= level) currentSlice = undefined;
    else if (currentSlice && /^[\s*_-]*depends on[*_]*:/i.test(text))
      currentSlice.depends = parseSliceIds(text);
  }
  return slices;
}

/** Returns the slice ids in `list`, expanding the ranges `S01-S03` and `S01..S03`. */
function parseSliceIds(list: string): string[] {
  return [...list.matchAll(/\b(S\d+[a-z]?)(?: ?(?:-|–|\.\.) ?(S\d+))?\b/gi)].flatMap(
    ([, first = "", last]) => {
      if (!last) return normalizePlanId(first);
      const length = Math.min(parseIdNumber(last) - parseIdNumber(first) + 1, MAX_RANGE_LENGTH);
      return Array.from({ length }, (_, offset) =>
        formatNumberedId("S", parseIdNumber(first) + offset, 2),
      );
    },
  );
}

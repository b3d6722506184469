import { basename } from "node:path";
import { parseDecisions } from "../decisions.ts";
import { matchDeferredLabel } from "../draft.ts";
import { extractEntryIds } from "../ids.ts";
import { getInjectedCaptureIds } from "../inject.ts";
import { clearCheckbox, getProseLines, splitLines } from "../markdown.ts";
import { parseAllSliceEntries, stripDoneMark } from "../roadmap.ts";
import { parseTasks } from "../tasks.ts";
import { isSourceLine } from "../trigger.ts";

/** A task, slice, decision or capture in a file. Line indexes are zero-based, `end` exclusive. */
export interface MergeItem {
  id: string;
  title: string;
  syntax?: string;
  /** The ids of its source captures or overrides, which identify it after its text changes. */
  origins: string[];
  isChecked: boolean;
  start: number;
  end: number;
}

/** A plan file format, modeled as a list of items with other text around them. */
export interface MergeFormat {
  parseItems(text: string): MergeItem[];
  /** Matches references to item ids in text. If undefined, items are never renumbered. */
  idPattern?: RegExp;
  /** Returns an item's first line without its completion mark. */
  clearDoneMark?(line: string): string;
  /** New items are appended, so their relative order is not significant. */
  isAppendOnly?: true;
}

export const TASKS_FORMAT: MergeFormat = {
  parseItems(text) {
    const tasks = parseTasks(text);
    const checkboxTaskIds = new Set(
      tasks.flatMap(({ id, syntax }) => (syntax === "heading" ? [] : id)),
    );
    // A heading with the id of a checkbox task describes that task and is not a second one.
    return tasks
      .filter(({ id, syntax }) => syntax !== "heading" || !checkboxTaskIds.has(id))
      .map((task) => ({ ...task, origins: getInjectedCaptureIds(task), end: task.ownEnd }));
  },
  idPattern: /(?<!S\d\d[/ -])\bT\d+[a-z]?\b/g,
  clearDoneMark: clearCheckbox,
};

export const DECISIONS_FORMAT = {
  parseItems: (text) =>
    parseDecisions(text).map((decision) => ({
      id: decision.id,
      // Lazy: collision detection reads these only for duplicate ids.
      get title() {
        return decision.getSummary();
      },
      get origins() {
        return extractEntryIds(decision.text, "OVR");
      },
      isChecked: false,
      start: decision.start,
      end: decision.end,
    })),
  idPattern: /\bD-?\d+\b/g,
  isAppendOnly: true,
} satisfies MergeFormat;

export const SLICES_FORMAT: MergeFormat = {
  parseItems(text) {
    const lines = splitLines(text);
    const slices = parseAllSliceEntries(text);
    return slices.map((slice, index) => {
      const end = findContinuationEnd(lines, slice.start, /^\s+\S/);
      return { ...slice, origins: [], end: Math.min(end, slices[index + 1]?.start ?? end) };
    });
  },
  clearDoneMark: stripDoneMark,
};

export const TRIGGER_FORMAT = createCaptureListFormat(isSourceLine, /^\*\*(?!source:)/i);
export const DRAFT_FORMAT = createCaptureListFormat(
  (line) => matchDeferredLabel(line) !== undefined,
  /^\s+\S/,
);

const PLAIN_FORMAT: MergeFormat = { parseItems: () => [] };

const FORMATS_BY_FILE_NAME: [RegExp, MergeFormat][] = [
  [/^DECISIONS\.md$/i, DECISIONS_FORMAT],
  [/^(S|\d+-)\d+[a-z]?-PLAN\.md$/i, TASKS_FORMAT],
  [/-ROADMAP\.md$/i, SLICES_FORMAT],
  [/-REPLAN-TRIGGER\.md$/i, TRIGGER_FORMAT],
  [/-CONTEXT-DRAFT\.md$/i, DRAFT_FORMAT],
];

export function getMergeFormat(path: string): MergeFormat {
  const name = basename(path);
  return FORMATS_BY_FILE_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? PLAIN_FORMAT;
}

/** Returns a comparison key that is equal for variants of one id, such as `D-045` and `D45`. */
export const getIdKey = (id: string): string => id.toLowerCase().replace(/^(d-?)?0*/, "");

function createCaptureListFormat(
  isFirstLine: (line: string) => boolean,
  continuationPattern: RegExp,
): MergeFormat {
  const parseItems = (text: string): MergeItem[] => {
    const lines = splitLines(text);
    return getProseLines(text).flatMap(({ index, text: line }) => {
      const [id] = isFirstLine(line) ? extractEntryIds(line, "CAP") : [];
      if (id === undefined) return [];
      const end = findContinuationEnd(lines, index, continuationPattern);
      return { id, title: id, origins: [id], isChecked: false, start: index, end };
    });
  };
  return { parseItems, isAppendOnly: true };
}

/** Returns the index of the first line after `start` that does not match `pattern`. */
function findContinuationEnd(lines: string[], start: number, pattern: RegExp): number {
  let end = start + 1;
  while (pattern.test(lines[end] ?? "")) end++;
  return end;
}

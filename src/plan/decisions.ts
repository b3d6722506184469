import type { PlanFiles } from "./files.ts";
import { containsId, createIdAllocator, extractEntryIds, parseIdNumber } from "./ids.ts";
import { getRootDocumentPath } from "./layout.ts";
import {
  findTrimmedEnd,
  getProseLines,
  parseHeading,
  parseTableCells,
  splitLines,
} from "./markdown.ts";

/** A row of the table in DECISIONS.md, or a section whose heading starts with an id. */
export interface DecisionRecord {
  /** As written: `D001`, `D-001` or `1`. */
  id: string;
  syntax: "row" | "heading";
  /** Returns the decision and the choice on one line. */
  getSummary(): string;
  /** The full source text. */
  text: string;
  /** Zero-based line indexes; `end` is exclusive. */
  start: number;
  end: number;
}

const ROW_ID_PATTERN = /^\s*\|\s*[*~]*(D-?\d+\b|\d+(?=[*~.]*[\s|]))/i;
const HEADING_ID_PATTERN = /^[*~]*(D-?\d+)\b[\s:—–-]*/i;
const DEFAULT_COLUMNS = ["#", "when", "scope", "decision", "choice"];

export const readDecisions = (files: PlanFiles): DecisionRecord[] =>
  parseDecisions(files.read(getRootDocumentPath(files, "DECISIONS")) ?? "");

export function parseDecisions(text: string): DecisionRecord[] {
  const decisions: DecisionRecord[] = [];
  let lines: string[] | undefined;
  let columns = DEFAULT_COLUMNS;
  let section: { decision: DecisionRecord; level: number } | undefined;
  const closeSection = (index?: number): void => {
    if (!section) return;
    const { decision } = section;
    lines ??= splitLines(text);
    decision.end = findTrimmedEnd(lines, 0, index ?? lines.length);
    decision.text = lines.slice(decision.start, decision.end).join("\n");
    section = undefined;
  };
  for (const { index, text: line } of getProseLines(text)) {
    const heading = parseHeading(line);
    const idMatch = heading && HEADING_ID_PATTERN.exec(heading.title);
    const id = idMatch?.[1];
    const rowId = ROW_ID_PATTERN.exec(line)?.[1];
    if (heading && (id || heading.level <= (section?.level ?? 0))) closeSection(index);
    if (heading && id) {
      const getSummary = (): string => heading.title.slice(idMatch[0].length);
      const span = { text: line, start: index, end: index + 1 };
      section = { decision: { id, syntax: "heading", getSummary, ...span }, level: heading.level };
      decisions.push(section.decision);
    } else if (rowId && (/^D/i.test(rowId) || (!section && isFullRow(line, columns)))) {
      closeSection(index);
      decisions.push(createRowDecision(rowId, line, index, columns));
    } else if (isHeaderRow(line)) {
      closeSection(index);
      columns = parseTableCells(line).map((cell) => cell.toLowerCase());
    }
  }
  closeSection();
  return decisions;
}

/** Returns the id after the highest one, with the prefix and padding of the last table row. */
export function getNextDecisionId(decisions: DecisionRecord[]): string {
  const templateDecision = decisions.findLast(({ syntax }) => syntax === "row") ?? decisions.at(-1);
  return createIdAllocator(decisions.map(({ id }) => id))(templateDecision?.id ?? "D000");
}

/** Returns the decisions that cite `overrideId`, or any override if it is omitted. */
export const filterOverrideDecisions = (
  decisions: DecisionRecord[],
  overrideId?: string,
): DecisionRecord[] =>
  decisions.filter(({ text }) =>
    overrideId ? containsId(text, overrideId) : extractEntryIds(text, "OVR").length > 0,
  );

/**
 * Returns the decisions that cite an override, except those that are withdrawn or superseded by a
 * decision that is not withdrawn.
 */
export function filterActiveDecisions(
  decisions: DecisionRecord[],
  withdrawnOverrideIds: string[],
): DecisionRecord[] {
  const isWithdrawn = ({ text }: DecisionRecord): boolean =>
    extractEntryIds(text, "OVR").every((id) => withdrawnOverrideIds.includes(id));
  const candidates = filterOverrideDecisions(decisions);
  const withdrawnNumbers = new Set(
    candidates.filter(isWithdrawn).map(({ id }) => parseIdNumber(id)),
  );
  // The superseding decision may also say "superseded by", but never with a higher id than its own.
  const isSuperseded = ({ id, text }: DecisionRecord): boolean =>
    (text.match(/superseded by (D-?)?\d+\b/gi) ?? [])
      .map(parseIdNumber)
      .some((successor) => successor > parseIdNumber(id) && !withdrawnNumbers.has(successor));
  return candidates.filter((decision) => !isWithdrawn(decision) && !isSuperseded(decision));
}

/** Returns the column names of the last decision table, or an empty array if there is no table. */
export const parseDecisionColumns = (text: string): string[] =>
  parseTableCells(splitLines(text).findLast(isHeaderRow) ?? "");

const isHeaderRow = (line: string): boolean =>
  /^\s*\|\s*(#|id)\s*\|/i.test(line) &&
  parseTableCells(line).some((cell) => /^decision$/i.test(cell));

const isFullRow = (line: string, columns: string[]): boolean =>
  parseTableCells(line).length >= columns.length;

/** Splits the row into cells lazily, because DECISIONS.md can have hundreds of long rows. */
const createRowDecision = (
  id: string,
  text: string,
  start: number,
  columns: string[],
): DecisionRecord => ({
  id,
  syntax: "row",
  getSummary: () => formatRowSummary(parseTableCells(text), columns),
  text,
  start,
  end: start + 1,
});

function formatRowSummary(cells: string[], columns: string[]): string {
  const summaryCells = ["decision", "choice"].flatMap((name) => cells[columns.indexOf(name)] || []);
  return (summaryCells.length > 0 ? summaryCells : cells.slice(1))
    .join(": ")
    .replaceAll("\\|", "|");
}

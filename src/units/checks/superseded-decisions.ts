import type { DecisionRecord } from "../../plan/decisions.ts";
import { parseTableCells } from "../../plan/markdown.ts";

const SUPERSEDED_NOTE_PATTERN = /^[\s\p{P}>→]*(status\W+)?(now |partly |partially )?superseded\b/iu;
const SUPERSEDED_PREFIX_PATTERN = /^\W*superseded( by [a-z]*-?[0-9a-f]+)?[\s*_)\]:.—–-]*$/i;
const STATUS_LINE_PATTERN = /^\W*(status|revisable)\W/i;
const RULE_OR_BLANK_PATTERN = /^\s*(-{3,}\s*)?$/;

/**
 * Returns true if `after` retains all the content of `before`. It may gain a "superseded" note,
 * replacing its status or next to its text, and may then be struck through.
 */
export function isDecisionPreserved(
  before: DecisionRecord,
  after: DecisionRecord,
  columns: string[],
): boolean {
  if (before.syntax !== after.syntax) return false;
  const normalizeText = /superseded/i.test(after.text)
    ? stripStrikethrough
    : (text: string) => text;
  const [beforeText, afterText] = [normalizeText(before.text), normalizeText(after.text)];
  return before.syntax === "row"
    ? areCellsPreserved(parseTableCells(beforeText), parseTableCells(afterText), columns)
    : areLinesPreserved(getContentLines(beforeText), getContentLines(afterText));
}

const areCellsPreserved = (
  beforeCells: string[],
  afterCells: string[],
  columns: string[],
): boolean =>
  afterCells.length >= beforeCells.length &&
  afterCells.every((cell, index) =>
    isTextPreserved(
      beforeCells[index] ?? "",
      cell,
      /^(revisable|status)/i.test(columns[index] ?? ""),
    ),
  );

function areLinesPreserved(beforeLines: string[], afterLines: string[]): boolean {
  let matchedCount = 0;
  for (const line of afterLines) {
    const expectedLine = beforeLines[matchedCount];
    const isStatus = [expectedLine ?? "", line].every((text) => STATUS_LINE_PATTERN.test(text));
    if (expectedLine !== undefined && isTextPreserved(expectedLine, line, isStatus)) matchedCount++;
    else if (!SUPERSEDED_NOTE_PATTERN.test(line)) return false;
  }
  return matchedCount === beforeLines.length;
}

const isTextPreserved = (before: string, after: string, isStatus: boolean): boolean =>
  after === before ||
  (isStatus && /superseded/i.test(after)) ||
  (after.startsWith(before) && SUPERSEDED_NOTE_PATTERN.test(after.slice(before.length))) ||
  (after.endsWith(before) &&
    SUPERSEDED_PREFIX_PATTERN.test(after.slice(0, after.length - before.length)));

const getContentLines = (text: string): string[] =>
  text
    .split("\n")
    .filter((line) => !RULE_OR_BLANK_PATTERN.test(line))
    .map((line) => line.trimEnd());

const stripStrikethrough = (text: string): string => text.replaceAll("~~", "");

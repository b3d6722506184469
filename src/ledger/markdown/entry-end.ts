import { getProseLines } from "../../plan/markdown.ts";
import {
  COMMENT_START_PATTERN,
  getFieldName,
  HEADING_PATTERN,
  isBlank,
  listStandardNames,
  RULE_PATTERN,
  SINGLE_LINE_FIELD_PATTERN,
  type FileType,
} from "./grammar.ts";

/** A deeper heading is a subsection of the entry above it. */
const MAX_SECTION_LEVEL = 3;

const isSectionHeading = (line: string): boolean =>
  HEADING_PATTERN.test(line) && (/#+/.exec(line)?.[0].length ?? 0) <= MAX_SECTION_LEVEL;

const isDelimiter = (line: string): boolean =>
  isSectionHeading(line) || RULE_PATTERN.test(line) || COMMENT_START_PATTERN.test(line);

/**
 * Returns the index of the line in `body` at which the entry ends and the user's own text starts: a
 * heading, rule or HTML comment outside fenced code, at or after `minIndex`. Returns `body.length`
 * if there is none. `body` holds the lines between two entry headings.
 */
export function findEntryEnd(type: FileType, body: string[], minIndex: number): number {
  if (!body.some(isDelimiter)) return body.length;
  const names = body.map(getFieldName);
  const standardNames = listStandardNames(type);
  // A value can contain a delimiter, so the entry continues up to the first use of each standard field.
  const lastStandardIndex = Math.max(...standardNames.map((name) => names.indexOf(name)));
  const delimiter = getProseLines(body.join("\n")).find(({ index, text }) => {
    if (index < minIndex || !isDelimiter(text)) return false;
    const previousName = names[findPreviousNonBlank(body, index)] ?? "";
    const followsSingleLineField =
      standardNames.includes(previousName) && SINGLE_LINE_FIELD_PATTERN.test(previousName);
    if (isSectionHeading(text) && followsSingleLineField) return true;
    if (index < lastStandardIndex) return false;
    if (COMMENT_START_PATTERN.test(text)) return !isCommentBetweenFields(body, index);
    return followsSingleLineField || isBlank(body[index - 1]);
  });
  return delimiter?.index ?? body.length;
}

function findPreviousNonBlank(lines: string[], index: number): number {
  let previousIndex = index - 1;
  while (isBlank(lines[previousIndex])) previousIndex--;
  return previousIndex;
}

/** Returns true if a field starts on the line after the comment that opens at `startIndex`. */
function isCommentBetweenFields(lines: string[], startIndex: number): boolean {
  let index = startIndex;
  while (lines[index]?.includes("-->") === false) index++;
  return getFieldName(lines[index + 1]) !== undefined;
}

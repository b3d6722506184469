/** One line of a file, without its line ending. */
export interface Line {
  /** Zero-based. */
  index: number;
  text: string;
}

interface Heading {
  level: number;
  title: string;
}

const BOM = "\uFEFF";
const FENCE_PATTERN = /^[ \t]*(`{3,}|~{3,})(.*)/s;

export const stripBom = (text: string): string => (text.startsWith(BOM) ? text.slice(1) : text);

export const splitLines = (text: string): string[] =>
  stripBom(text).replaceAll("\r\n", "\n").split("\n");

/**
 * Returns the lines outside fenced code blocks that match `filter`, if given. An unclosed fence
 * excludes no lines.
 */
export function getProseLines(text: string, filter?: RegExp): Line[] {
  const hasFences = text.includes("```") || text.includes("~~~");
  const lines: Line[] = [];
  let openFence: { marker: string; startIndex: number } | undefined;
  splitLines(text).forEach((line, index) => {
    const startIndex = lines.length;
    if (filter?.test(line) ?? true) lines.push({ index, text: line });
    const fence = hasFences && FENCE_PATTERN.exec(line);
    if (!fence) return;
    const [, marker = "", rest = ""] = fence;
    if (!openFence) {
      if (!rest.includes("`")) openFence = { marker, startIndex };
    } else if (marker.startsWith(openFence.marker) && rest.trim() === "") {
      lines.length = openFence.startIndex;
      openFence = undefined;
    }
  });
  return lines;
}

export function parseHeading(line: string): Heading | undefined {
  const hashes = /^#{1,6}(?=[ \t])/.exec(line)?.[0];
  return hashes ? { level: hashes.length, title: line.slice(hashes.length).trim() } : undefined;
}

/** Returns the titles of the level-1 headings. Skips front matter, where `#` starts a comment. */
export function extractTitles(text: string): string[] {
  const { start, end } = findFrontMatterSpan(text);
  return getProseLines(text.slice(0, start) + text.slice(end)).flatMap((line) => {
    const heading = parseHeading(line.text);
    return heading?.level === 1 ? heading.title : [];
  });
}

export const clearCheckbox = (line: string): string => line.replace(/^(\s*[-*+] +)\[x\]/i, "$1[ ]");

/** Returns the cells of a table row, or an empty array for any other line. */
export function parseTableCells(line: string): string[] {
  const row = line.trim();
  if (!row.startsWith("|")) return [];
  const cells = row.split(/(?<!\\)\|/).slice(1);
  return (cells.at(-1) === "" ? cells.slice(0, -1) : cells).map((cell) => cell.trim());
}

/** Returns the front matter value of `key`, lowercased and unquoted, with list items joined. */
export function getFrontMatterValue(content: string | undefined, key: string): string | undefined {
  const text = content ?? "";
  const span = findFrontMatterSpan(text);
  const block = text.slice(span.start, span.end);
  const keyOffset = block.search(new RegExp(`\n${key}:`, "i"));
  if (keyOffset < 0) return undefined;
  const rest = block.slice(keyOffset + `\n${key}:`.length);
  // The value continues over blank lines, indented lines and list items.
  return splitLines(rest.slice(0, rest.search(/\n(?!\s|- |\])/)))
    .map((line) => line.replace(/\s#.*/s, ""))
    .join(" ")
    .toLowerCase()
    .replace(/["']/g, "")
    .trim();
}

/** Returns the character offsets of the front matter, which is first or follows the title. */
function findFrontMatterSpan(text: string): { start: number; end: number } {
  const prefixMatch = /^(?:\s*(?=---[ \t]*\r?\n)|\s*# .*[\r\n]\s*(?=---[ \t]*\r?\n\w+:))/.exec(
    text,
  );
  const start = prefixMatch?.[0].length ?? 0;
  const closeOffset = prefixMatch ? text.indexOf("\n---", start) : -1;
  return { start, end: closeOffset < 0 ? start : closeOffset + 4 };
}

/** Returns the index after the last non-blank line in `start..end`. */
export function findTrimmedEnd(lines: string[], start: number, end: number): number {
  while (end > start && lines[end - 1]?.trim() === "") end--;
  return end;
}

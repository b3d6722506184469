import { REDACTED_TEXT } from "../model/tombstone.ts";

const normalizeCheckbox = (line: string): string => line.replace(/\[[xX]\]/, "[ ]");

/**
 * Returns `redactedText` with each `REDACTED_TEXT` replaced by what the same line of `currentText`
 * has at that position. A line that `currentText` no longer has keeps its placeholder.
 */
export function fillRedactedSpans(redactedText: string, currentText: string): string {
  const lines = redactedText.split("\n");
  const unchangedLines = new Set(lines);
  const candidates = currentText.split("\n").filter((line) => !unchangedLines.has(line));
  const fillLine = (line: string): string => {
    const [prefix = "", ...rest] = line.split(REDACTED_TEXT);
    const suffix = rest.at(-1);
    if (suffix === undefined) return line;
    const index = candidates.findIndex(
      (candidate) =>
        candidate.length > prefix.length + suffix.length &&
        normalizeCheckbox(candidate.slice(0, prefix.length)) === normalizeCheckbox(prefix) &&
        candidate.endsWith(suffix),
    );
    const [match] = index < 0 ? [] : candidates.splice(index, 1);
    return match === undefined ? line : prefix + match.slice(prefix.length);
  };
  return lines.map(fillLine).join("\n");
}

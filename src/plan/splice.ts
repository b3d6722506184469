import { stripBom } from "./markdown.ts";

/** Splits `text` into lines that keep their line endings. Drops the BOM. */
export const splitRawLines = (text: string): string[] =>
  stripBom(text).match(/[^\n]*\n|[^\n]+/g) ?? [];

export const getBom = (text: string): string => text.slice(0, text.length - stripBom(text).length);

/** Returns the line ending of the first line, or LF if it has none. */
export const detectLineEnding = (text: string): string =>
  text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";

/** Replaces lines `start..end` with `addedLines` in the file's line ending. Keeps other bytes. */
export function spliceLines(
  text: string,
  start: number,
  end: number,
  addedLines: string[],
): string {
  const lineEnding = detectLineEnding(text);
  const isUnterminated = stripBom(text) !== "" && !text.endsWith("\n");
  const lines = splitRawLines(isUnterminated ? text + lineEnding : text);
  const splicedText = [
    ...lines.slice(0, start),
    ...addedLines.map((line) => line + lineEnding),
    ...lines.slice(end),
  ].join("");
  return getBom(text) + (isUnterminated ? splicedText.replace(/\r?\n$/, "") : splicedText);
}

export function appendLines(text: string, addedLines: string[]): string {
  const lineCount = splitRawLines(text).length;
  return spliceLines(text, lineCount, lineCount, addedLines);
}

import type { Node } from "jsonc-parser";

/*
 * These edits only insert or delete text. The edit functions of a JSON library would reformat
 * adjacent nodes.
 */

/** Appends `value` to `parent`, under `key` if it is an object, formatted like its siblings. */
export function appendJsonChild(text: string, parent: Node, value: unknown, key?: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const indentUnit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const keyPrefix = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const formatOnNewLine = (indent: string): string =>
    `\n${keyPrefix}${JSON.stringify(value, undefined, indentUnit)}`.replaceAll("\n", eol + indent);

  const lastChild = parent.children?.at(-1);
  if (!lastChild) {
    const [contentStart, contentEnd] = [parent.offset + 1, getEndOffset(parent) - 1];
    const indent = getLineIndent(text, parent.offset);
    const closingWhitespace = text.slice(contentStart, contentEnd).includes("\n")
      ? ""
      : eol + indent;
    const insertOffset = contentStart + text.slice(contentStart, contentEnd).trimEnd().length;
    return insertText(text, insertOffset, formatOnNewLine(indent + indentUnit) + closingWhitespace);
  }
  if (!text.slice(parent.offset, lastChild.offset).includes("\n")) {
    return insertText(text, getEndOffset(lastChild), `, ${keyPrefix}${JSON.stringify(value)}`);
  }
  // A comment at the end of the last child's line stays with that child.
  const comment = /^[ \t]*\/\/[^\r\n]*/.exec(text.slice(getEndOffset(lastChild)))?.[0] ?? "";
  const editedText = insertText(
    text,
    getEndOffset(lastChild) + comment.length,
    formatOnNewLine(getLineIndent(text, lastChild.offset)),
  );
  return insertText(editedText, getEndOffset(lastChild), ",");
}

/** Removes an array item or object property, with one comma and the preceding whitespace. */
export function removeJsonChild(text: string, child: Node): string {
  const siblings = child.parent?.children ?? [];
  const start = text.slice(0, child.offset).trimEnd().length;
  const previousSibling = siblings.at(-1) === child ? siblings.at(-2) : undefined;
  const commaOffset = findNextCommaOffset(text, getEndOffset(previousSibling ?? child));
  if (commaOffset === undefined) return deleteRange(text, start, getEndOffset(child));
  const textWithoutComma = text.slice(0, commaOffset) + text.slice(commaOffset + 1);
  const shift = Number(commaOffset < child.offset);
  return deleteRange(textWithoutComma, start - shift, getEndOffset(child) - shift);
}

/** Returns the offset of the next token after whitespace and comments, if it is a comma. */
function findNextCommaOffset(text: string, offset: number): number | undefined {
  const gap = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/.exec(text.slice(offset))?.[0] ?? "";
  return text[offset + gap.length] === "," ? offset + gap.length : undefined;
}

/** Deletes from `start` to `end`, but keeps a line ending that terminates a `//` comment. */
function deleteRange(text: string, start: number, end: number): string {
  const [before, deletedText, after] = [
    text.slice(0, start),
    text.slice(start, end),
    text.slice(end),
  ];
  const lineEnd = /^\r?\n/.exec(deletedText)?.[0] ?? "";
  const shouldKeepLineEnd =
    getLinePrefix(text, start).includes("//") && !/^[ \t]*\r?\n/.test(after);
  return before + (shouldKeepLineEnd ? lineEnd : "") + after;
}

const getEndOffset = ({ offset, length }: Node): number => offset + length;

const insertText = (text: string, offset: number, insertedText: string): string =>
  text.slice(0, offset) + insertedText + text.slice(offset);

/** Returns the text from the start of the line to `offset`. */
const getLinePrefix = (text: string, offset: number): string =>
  text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);

const getLineIndent = (text: string, offset: number): string =>
  /^[ \t]*/.exec(getLinePrefix(text, offset))?.[0] ?? "";

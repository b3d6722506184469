import { splitLines } from "../../plan/markdown.ts";
import type { QuotedLines } from "../managed-files/markdown-quoting.ts";

/** Matches a redirection with its delimiter, or else syntax in which `<<` is no redirection. */
const TOKEN_PATTERN =
  /\\.|'[^']*'|"(?:\\.|\$(?!\()|[^"\\$])*"|(?<!\S)#.*|\(\(.*?\)\)|<<<|<<(-?)\s*((?:'[^']*'|"[^"]*"|[^\s;&|<>()])+)/g;

/** Finds the lines of the shell `script` that lie in a terminated here-document. */
export function findHereDocuments(script: string): QuotedLines {
  const lines = splitLines(script);
  const lineIndexes = new Set<number>();
  for (let index = 0; index < lines.length; index++) {
    for (const [, stripTabsFlag, word] of (lines[index] ?? "").matchAll(TOKEN_PATTERN)) {
      if (word === undefined) continue;
      const delimiter = word.replace(/['"\\]/g, "");
      const endIndex = lines.findIndex(
        (line, lineIndex) =>
          lineIndex > index && (stripTabsFlag ? line.replace(/^\t+/, "") : line) === delimiter,
      );
      while (index < endIndex) lineIndexes.add(++index);
    }
  }
  return { lineIndexes };
}

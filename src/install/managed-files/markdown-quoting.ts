import { fromMarkdown } from "mdast-util-from-markdown";
import { getProseLines, splitLines, stripBom } from "../../plan/markdown.ts";

export interface QuotedLines {
  lineIndexes: Set<number>;
  /** The index of the line that opens a construct, such as a code fence, which is never closed. */
  unclosedIndex?: number;
}

type MarkdownNode = ReturnType<typeof fromMarkdown>["children"][number];

/** Appended after a blank line. It starts a node of its own unless a block above is unclosed. */
const SENTINEL = "end";

/** Finds the lines of a Markdown `text` that are code, or that an unclosed block extends over. */
export function findQuotedMarkdownLines(text: string): QuotedLines {
  // CommonMark also ends a line at a lone CR, which would shift the line numbers.
  const normalizedText = stripBom(text).replace(/\r(?!\n)/g, " ");
  const { children } = fromMarkdown(`${normalizedText}\n\n${SENTINEL}`);
  const lastNode = children.at(-1);
  const isUnclosed = lastNode?.type === "code" || lastNode?.type === "html";
  // Four columns of indentation after a paragraph are a lazy continuation, but are meant as code.
  const indentedIndexes = splitLines(normalizedText).flatMap((line, index) =>
    /^( {4}| {0,3}\t)/.test(line) ? index : [],
  );
  return {
    lineIndexes: new Set([...children.flatMap(getCodeLineIndexes), ...indentedIndexes]),
    unclosedIndex: isUnclosed ? getStartIndex(lastNode) : undefined,
  };
}

const getStartIndex = ({ position }: MarkdownNode): number => (position?.start.line ?? 1) - 1;

function getCodeLineIndexes(node: MarkdownNode): number[] {
  if ("children" in node) return node.children.flatMap(getCodeLineIndexes);
  if (node.type !== "code" && node.type !== "html") return [];
  const startIndex = getStartIndex(node);
  const rows = Array.from({ length: (node.position?.end.line ?? 0) - startIndex }, (_, row) => row);
  // A fence directly below a tag such as `<details>` is parsed as part of the HTML block.
  const proseRows = new Set(
    node.type === "html" ? getProseLines(node.value).map(({ index }) => index) : [],
  );
  if (node.type === "html")
    for (const row of listPreformattedRows(node.value)) proseRows.delete(row);
  return rows.filter((row) => !proseRows.has(row)).map((row) => startIndex + row);
}

/** Returns the indexes of the lines of `html` that lie in a `pre` or `code` element. */
function listPreformattedRows(html: string): number[] {
  const maskedHtml = html.replace(/<(pre|code)\b[^]*?(?:<\/\1>|$)/gi, (element) =>
    element.replace(/[^\n]/g, "\0"),
  );
  return maskedHtml.split("\n").flatMap((line, row) => (line.includes("\0") ? row : []));
}

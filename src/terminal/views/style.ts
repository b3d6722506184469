import truncatedWidth from "fast-string-truncated-width";
import { styleText } from "node:util";
import { escapeUnprintable, toSingleLine } from "../../system/text.ts";
import type { Output } from "../context.ts";

type Colors = Record<
  "bold" | "dim" | "red" | "green" | "yellow" | "cyan",
  (text: string) => string
>;

/** The color functions and the width of the output terminal. */
export interface TerminalStyle {
  colors: Colors;
  /** Undefined if stdout is not a terminal. Text is then not truncated. */
  columnCount?: number;
}

function createColors(hasColor: boolean): Colors {
  // `hasColor` already accounts for the stream and the environment.
  const createStyler =
    (format: keyof Colors) =>
    (text: string): string =>
      hasColor ? styleText(format, text, { validateStream: false }) : text;
  return {
    bold: createStyler("bold"),
    dim: createStyler("dim"),
    red: createStyler("red"),
    green: createStyler("green"),
    yellow: createStyler("yellow"),
    cyan: createStyler("cyan"),
  };
}

export const getTerminalStyle = (out: Output): TerminalStyle => ({
  colors: createColors(out.hasColor()),
  columnCount: out.getColumnCount(),
});

/** Returns `text` as one printable line of at most `width` terminal cells, if `width` is set. */
export function truncateToWidth(text: string, width: number | undefined): string {
  const line = toSingleLine(text);
  if (width === undefined) return line;
  const { index, ellipsed } = truncatedWidth(line, { limit: width, ellipsis: "..." });
  return line.slice(0, index) + (ellipsed ? "..." : "");
}

const getDisplayWidth = (text: string): number => truncatedWidth(text).width;

export const padToWidth = (text: string, width: number): string =>
  text + " ".repeat(Math.max(width - getDisplayWidth(text), 0));

export const getMaxDisplayWidth = (texts: string[]): number =>
  texts.reduce((maxWidth, text) => Math.max(maxWidth, getDisplayWidth(text)), 0);

export function renderColoredDiff(diff: string, { colors }: TerminalStyle): string {
  const colorByPrefix = { "+": colors.green, "-": colors.red, "@": colors.cyan };
  return escapeUnprintable(diff.replaceAll("\r\n", "\n")).replace(/^[+@-].*/gm, (line) =>
    /^(\+\+\+|---) /.test(line)
      ? colors.bold(line)
      : colorByPrefix[line[0] as keyof typeof colorByPrefix](line),
  );
}

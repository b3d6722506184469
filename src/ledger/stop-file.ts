import { escapeUnprintable } from "../system/text.ts";

/**
 * The ledger file that holds each clone's latest stop request as `<clone> <seq> <state as JSON>`.
 * Pass this path to `new Ledger` to read it without another process.
 */
export const STOP_PATH = "stop";

export interface StopState {
  at: string;
  author: string;
  cleared?: true;
  /** Never written. Version 1 ledgers may hold it; see `stop-reasons.ts`. */
  reason?: string;
}

export interface StopLine {
  clone: string;
  seq: number;
  state: StopState;
}

const STOP_LINE_PATTERN = /^([0-9a-f]{16}) (\d{1,9}) (\{.*\})$/s;

/** Returns undefined if `line` is malformed. */
export function parseStopLine(line: string | undefined): StopLine | undefined {
  const [, clone, seq, json = ""] = STOP_LINE_PATTERN.exec(line ?? "") ?? [];
  try {
    return clone ? { clone, seq: Number(seq), state: JSON.parse(json) as StopState } : undefined;
  } catch {
    return undefined;
  }
}

export const formatStopLine = ({ clone, seq, state }: StopLine): string =>
  `${clone} ${seq} ${escapeUnprintable(JSON.stringify(state))}`;

/** Returns the line of `clone` in the stop file `content`. */
export const findStopLine = (clone: string, content = ""): string | undefined =>
  content.split("\n").findLast((line) => line.startsWith(clone));

/** Returns the line with the highest `seq` of each clone. Of equal ones, the last in `lines` wins. */
export function selectLatestStopLines(lines: string[]): string[] {
  const parsedLines = lines
    .map((line) => ({ line, seq: 0, clone: "", ...parseStopLine(line) }))
    .sort((a, b) => a.seq - b.seq);
  return [...new Map(parsedLines.map(({ clone, line }) => [clone, line])).values()];
}

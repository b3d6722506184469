import { listPathsForId } from "../ledger/layout.ts";
import { Ledger } from "../ledger/ledger.ts";
import { readLedgerLog, type LogItem } from "../ledger/log.ts";
import { requireEntry } from "../ledger/read.ts";
import { assertLedgerRefNotBroken, type LedgerSnapshot } from "../ledger/snapshot.ts";
import { toSingleLine } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { parseEntryType } from "../terminal/entry-type.ts";
import { printPaged } from "../terminal/pager.ts";
import { printSyncHint } from "../terminal/sync-hint.ts";
import {
  getMaxDisplayWidth,
  getTerminalStyle,
  truncateToWidth,
  type TerminalStyle,
} from "../terminal/views/style.ts";

const MIN_SUBJECT_WIDTH = 30;
const DEFAULT_EVENT_LIMIT = 1000;

export function runLog(
  context: CommandContext,
  options: JsonOption & { all?: boolean },
  [typeOrId]: string[],
): void {
  const { out } = context;
  const { snapshot } = new Ledger(context);
  assertLedgerRefNotBroken(snapshot);
  const items = readLedgerLog(snapshot, resolveLogPaths(snapshot, typeOrId), {
    limit: options.all ? undefined : DEFAULT_EVENT_LIMIT,
  });
  const style = getTerminalStyle(out);
  if (options.json) out.printJson(items);
  else if (items.length > 0)
    printPaged(context, items.map((item) => formatLogLine(item, style)).join(""));
  else out.printNote("Nothing has been logged yet.");
  if (items.length === 0) printSyncHint(out, snapshot.repo);
  if (!options.all && items.length === DEFAULT_EVENT_LIMIT)
    out.printHint(`these are the last ${DEFAULT_EVENT_LIMIT}; \`--all\` shows the rest`);
}

function resolveLogPaths(snapshot: LedgerSnapshot, typeOrId: string | undefined): string[] {
  if (typeOrId === undefined) return [];
  const type = parseEntryType(typeOrId);
  return type ? [`${type}s`] : listPathsForId(requireEntry(snapshot, typeOrId).id);
}

function formatLogLine(
  { commit, date, author, subject }: LogItem,
  { colors, columnCount }: TerminalStyle,
): string {
  const hash = commit.slice(0, 7);
  const day = date.slice(0, 10);
  const authorLabel = `(${toSingleLine(author)})`;
  const remainingWidth =
    columnCount &&
    Math.max(
      columnCount - getMaxDisplayWidth([`${hash} ${day}  ${authorLabel}`]),
      MIN_SUBJECT_WIDTH,
    );
  return `${colors.yellow(hash)} ${colors.dim(day)} ${truncateToWidth(subject, remainingWidth)} ${colors.dim(authorLabel)}\n`;
}

import type { Repo } from "../git/repo.ts";
import { Ledger } from "../ledger/ledger.ts";
import { requireEntry } from "../ledger/read.ts";
import { assertLedgerRefNotBroken } from "../ledger/snapshot.ts";
import { hasEvent, type Entry } from "../model/entry.ts";
import { formatUnifiedDiff } from "../plan/diff.ts";
import { previewReconciliation } from "../reconcile/index.ts";
import { APPLIED_OVERRIDES_TREE } from "../reconcile/reverted-rewrites.ts";
import { readSpool } from "../spool/index.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { printPaged } from "../terminal/pager.ts";
import { renderEntryDetail } from "../terminal/views/entry-detail.ts";
import { serializeEntry } from "../terminal/views/entry-json.ts";
import { getTerminalStyle, renderColoredDiff } from "../terminal/views/style.ts";
import { readPatch } from "../transaction/patches.ts";

export async function runShow(
  context: CommandContext,
  { json }: JsonOption,
  [id = ""]: string[],
): Promise<void> {
  const ledger = new Ledger(context, [], [APPLIED_OVERRIDES_TREE]);
  assertLedgerRefNotBroken(ledger.snapshot);
  previewReconciliation(ledger);
  const { snapshot, clone, repo } = ledger;
  const { entries } = await readSpool(ledger);
  const entry =
    entries.find((spooledEntry) => spooledEntry.id.toLowerCase() === id.toLowerCase()) ??
    requireEntry(snapshot, id);
  const diff = readEntryDiff(repo, entry);
  const isSpooled = entries.includes(entry) || undefined;
  if (json)
    return context.out.printJson({
      ...serializeEntry(entry, clone),
      spooled: isSpooled,
      history: entry.history,
      diff,
    });
  const style = getTerminalStyle(context.out);
  printPaged(
    context,
    renderEntryDetail(entry, clone, style) + (diff ? `\n${renderColoredDiff(diff, style)}` : ""),
  );
}

/**
 * Returns the plan diff of the entry's latest `executed` or `applied` event, preferring one on the
 * current branch. Returns undefined if there is none or the entry is redacted.
 */
function readEntryDiff(repo: Repo, entry: Entry): string | undefined {
  if (hasEvent(entry, "redacted")) return undefined;
  const planChangeEvents = entry.history.filter(
    (event) => event.type === "executed" || event.type === "applied",
  );
  const latestEvent =
    planChangeEvents.findLast(({ branch }) => branch === repo.branch) ?? planChangeEvents.at(-1);
  return (latestEvent && formatUnifiedDiff(readPatch(repo, latestEvent) ?? [])) || undefined;
}

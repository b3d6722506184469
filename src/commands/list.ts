import { getLifecycleTree } from "../ledger/layout.ts";
import { Ledger } from "../ledger/ledger.ts";
import { prefetchEntryTrees, readEntryTrees } from "../ledger/read.ts";
import { assertLedgerRefNotBroken } from "../ledger/snapshot.ts";
import { ENTRY_TYPES, LIFECYCLE_STATES, type EntryType } from "../model/constants.ts";
import type { Entry } from "../model/entry.ts";
import { isErased } from "../model/tombstone.ts";
import { previewReconciliation } from "../reconcile/index.ts";
import { APPLIED_OVERRIDES_TREE } from "../reconcile/reverted-rewrites.ts";
import { readSpool } from "../spool/index.ts";
import { createUsageError } from "../system/errors.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { parseEntryType } from "../terminal/entry-type.ts";
import { printPaged } from "../terminal/pager.ts";
import { printSyncHint } from "../terminal/sync-hint.ts";
import { serializeEntry } from "../terminal/views/entry-json.ts";
import { renderEntryList } from "../terminal/views/entry-list.ts";
import { getTerminalStyle } from "../terminal/views/style.ts";

interface ListOptions extends JsonOption {
  all?: boolean;
  grep?: string;
}

export async function runList(
  context: CommandContext,
  { all, grep, json }: ListOptions,
  [typeName]: string[],
): Promise<void> {
  const { out } = context;
  const types = selectEntryTypes(typeName, all);
  const lifecycleStates = all ? LIFECYCLE_STATES : (["open"] as const);
  const trees = types.flatMap((type) =>
    lifecycleStates.map((lifecycleState) => getLifecycleTree(type, lifecycleState)),
  );
  const ledger = new Ledger(context, [], [...new Set([...trees, APPLIED_OVERRIDES_TREE])]);
  assertLedgerRefNotBroken(ledger.snapshot);
  prefetchEntryTrees(ledger.snapshot, trees);
  previewReconciliation(ledger);
  const { snapshot, clone } = ledger;
  const { entries, readErrors } = readEntryTrees(snapshot, trees);
  const spool = await readSpool(ledger);
  const spooledEntries = new Set(spool.entries.filter(({ type }) => types.includes(type)));
  entries.push(...spooledEntries);
  const searchText = grep?.toLowerCase();
  const matchingEntries = entries.filter(
    (entry) => !isErased(entry) && (!searchText || entry.text.toLowerCase().includes(searchText)),
  );

  for (const warning of [...readErrors, ...spool.warnings]) out.warn(warning);
  if (readErrors.length > 0) out.printHint("run `git gsd doctor --fix` to restore it");
  if (spooledEntries.size > 0)
    out.printNote(`Spooled, and not in the ledger yet: ${spooledEntries.size}.`);
  const serializeListedEntry = (entry: Entry): object => ({
    ...serializeEntry(entry, clone),
    spooled: spooledEntries.has(entry) || undefined,
  });
  if (json) out.printJson(matchingEntries.map(serializeListedEntry));
  else if (matchingEntries.length > 0)
    printPaged(context, renderEntryList(matchingEntries, clone, getTerminalStyle(out)));
  else out.printNote(all ? "No entries." : "Nothing is open; `--all` lists every entry.");
  if (matchingEntries.length === 0) printSyncHint(out, ledger.repo);
}

/** Records are numerous, so they are included only if `typeName` names them or with `all`. */
function selectEntryTypes(typeName: string | undefined, all = false): readonly EntryType[] {
  if (typeName === undefined) return all ? ENTRY_TYPES : ["capture", "override"];
  const type = parseEntryType(typeName);
  if (type) return [type];
  throw createUsageError(`cannot list '${typeName}'`, "specify captures, overrides or records");
}

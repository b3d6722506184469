import { getRecordScopeTree } from "../ledger/layout.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readEntryTrees } from "../ledger/read.ts";
import { appendEvents, type Entry } from "../model/entry.ts";
import { isGoal } from "../model/record.ts";
import { formatCount } from "../system/text.ts";
import {
  compareRecordsNewestFirst,
  getNextAction,
  isSuccessRecord,
  summarizeRecords,
} from "./summary.ts";

/** A scope with more open records is reduced to `RETAINED_COUNTS`. */
export const MAX_OPEN_RECORDS = 100;
const RETAINED_COUNTS = {
  blockers: 16,
  failures: 32,
  decisions: 24,
  artifacts: 8,
  attempts: 4,
} as const;

/**
 * Archives the lowest-priority records of `scope` if it exceeds `MAX_OPEN_RECORDS`.
 * `passport --full` still reads them.
 */
export function archiveExcessRecords(ledger: Ledger, scope: string): void {
  ledger.transact((snapshot, actor) => {
    const openRecords = readEntryTrees(snapshot, [getRecordScopeTree(scope)]).entries.sort(
      compareRecordsNewestFirst,
    );
    const [newestRecord] = openRecords;
    if (!newestRecord || openRecords.length <= MAX_OPEN_RECORDS) return [];
    const retainedRecords = selectRetainedRecords(openRecords, actor.clone).add(newestRecord);
    const excessRecords = openRecords.filter((record) => !retainedRecords.has(record));
    const archivedTotal = getArchivedRecordCount(openRecords) + excessRecords.length;
    return [
      {
        message: `archive ${formatCount(excessRecords.length, "older record")}`,
        entries: [
          appendEvents(newestRecord, actor, { type: "counted", archived: archivedTotal }),
          ...excessRecords.map((record) => appendEvents(record, actor, { type: "archived" })),
        ],
      },
    ];
  });
}

/** Returns the number of archived records in a scope, from the events of its `openRecords`. */
export const getArchivedRecordCount = (openRecords: Entry[]): number =>
  openRecords
    .flatMap(({ history }) => history)
    .reduce(
      (maxCount, event) => Math.max(maxCount, event.type === "counted" ? event.archived : 0),
      0,
    );

function selectRetainedRecords(openRecords: Entry[], clone: string): Set<Entry> {
  const summary = summarizeRecords(openRecords, clone);
  const sections = Object.keys(RETAINED_COUNTS) as (keyof typeof RETAINED_COUNTS)[];
  return new Set([
    ...summary.goals,
    ...summary.nextActions,
    ...sections.flatMap((section) => summary[section].slice(0, RETAINED_COUNTS[section])),
    // These supersede earlier records, which would otherwise become active again.
    ...openRecords.filter(isGoal).slice(0, 3),
    ...openRecords.filter(isSuccessRecord).slice(0, 3),
    ...openRecords.filter(getNextAction).slice(0, 1),
  ]);
}

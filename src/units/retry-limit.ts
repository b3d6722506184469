import { createEntryChange, type Ledger } from "../ledger/ledger.ts";
import { readEntries } from "../ledger/read.ts";
import { appendEvents } from "../model/entry.ts";
import { getOverrideState, type OverrideState } from "../model/override.ts";
import type { EventData } from "../model/schema.ts";
import { formatExcerpt } from "../system/text.ts";
import { UNIT_DEFINITIONS } from "./definitions/index.ts";
import { listEntryIds, type Unit } from "./model.ts";

const MAX_REASON_LENGTH = 300;

interface FailedAttempt {
  /** True if the attempt reached the retry limit. */
  isStuck: boolean;
  /** Such as `attempt 2 of 3`, or a clause saying that the unit is stuck. */
  summary: string;
  /** The command that makes a stuck unit due again. */
  retryCommand: string;
}

/**
 * Records a failed attempt on the unit's overrides, plus a `tripped` event once its `retryLimit` is
 * reached. Returns undefined if it has no limit. Until the set of overrides has been rewritten on
 * some branch, all branches share one count.
 */
export function recordFailedAttempt(
  ledger: Ledger,
  unit: Unit,
  reason: string,
): FailedAttempt | undefined {
  const { retryLimit } = UNIT_DEFINITIONS[unit.type];
  if (retryLimit === undefined) return undefined;
  const { branch } = ledger.repo;
  const ids = listEntryIds(unit).sort();
  const overrideSetKey = ids.join(" ");
  const countFailures = ({ failures, rewrites }: OverrideState): number =>
    failures.filter(
      (failure) =>
        failure.set === overrideSetKey &&
        failure.clone === ledger.clone &&
        (rewrites.length === 0 || failure.branch === branch),
    ).length;
  let attemptCount = 0;
  ledger.transact((snapshot, actor) => {
    const overrides = readEntries(snapshot, ids);
    attemptCount = 1 + Math.max(0, ...overrides.map(getOverrideState).map(countFailures));
    const events: EventData[] = [
      {
        type: "attempted",
        branch,
        set: overrideSetKey,
        why: formatExcerpt(reason, MAX_REASON_LENGTH),
      },
    ];
    if (attemptCount >= retryLimit) events.push({ type: "tripped", branch });
    return overrides.map((entry) =>
      createEntryChange(
        attemptCount >= retryLimit ? "trip" : "attempt",
        appendEvents(entry, actor, ...events),
      ),
    );
  });
  const isStuck = attemptCount >= retryLimit;
  return {
    isStuck,
    summary: isStuck
      ? `after ${retryLimit} attempts it is stuck, and no longer blocks other work`
      : `attempt ${attemptCount} of ${retryLimit}`,
    retryCommand: `git gsd steer --retry ${unit.entries[0]?.id}`,
  };
}

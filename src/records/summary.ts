import { compareByCaptureTime, isOwnedByClone, type Entry } from "../model/entry.ts";
import { getRecordFields, type RecordKind } from "../model/record.ts";

/** The active records of a scope. Each list is sorted by descending priority. */
export interface RecordSummary {
  /** The active goal, then the newest goal if that one has a lower-priority source. */
  goals: Entry[];
  /** Selected like `goals`. */
  nextActions: Entry[];
  blockers: Entry[];
  failures: Entry[];
  decisions: Entry[];
  artifacts: Entry[];
  /** The attempts that did not fail. */
  attempts: Entry[];
}

/**
 * Summarizes `records` for `clone`. Records of other clones rank last, and never supersede a record
 * of `clone`.
 */
export function summarizeRecords(records: Entry[], clone: string | undefined): RecordSummary {
  const sortedRecords = records.toSorted(compareRecordsNewestFirst);
  const getPriority = (record: Entry): number =>
    isOwnedByClone(record, clone)
      ? 1 + Number(getRecordFields(record).basis === "user_message")
      : 0;
  const sortByPriority = (candidates: Entry[]): Entry[] =>
    candidates.toSorted((a, b) => getPriority(b) - getPriority(a));
  const selectTopAndNewest = (candidates: Entry[]): Entry[] => [
    ...new Set([...sortByPriority(candidates).slice(0, 1), ...candidates.slice(0, 1)]),
  ];
  const filterByKind = (kind: RecordKind): Entry[] =>
    sortedRecords.filter((record) => getRecordFields(record).kind === kind);
  const canSupersede = (laterRecord: Entry, record: Entry): boolean =>
    compareRecordsNewestFirst(laterRecord, record) < 0 &&
    (isOwnedByClone(laterRecord, clone) || !isOwnedByClone(record, clone));

  const successes = sortedRecords.filter(isSuccessRecord);
  const isResolvedBySuccess = (record: Entry): boolean =>
    successes.some((success) => canSupersede(success, record) && canShareArtifact(success, record));
  const goals = selectTopAndNewest(filterByKind("goal"));
  const goalChange = findLastGoalChange(filterByKind("goal"), goals[0]);
  const actionRecords = sortedRecords.filter(getNextAction);
  // A later success completes an action, except the newest if it came with no failure or blocker.
  const isCompleted = (action: Entry): boolean =>
    (isFailureOrBlocker(action) || action !== actionRecords[0]) && isResolvedBySuccess(action);
  const isPending = (action: Entry): boolean =>
    !(goalChange && canSupersede(goalChange, action)) && !isCompleted(action);

  return {
    goals,
    nextActions: selectTopAndNewest(actionRecords).filter(isPending),
    blockers: deduplicateRecords(
      sortByPriority(filterByKind("blocker").filter((record) => !isResolvedBySuccess(record))),
    ),
    failures: deduplicateRecords(sortByPriority(sortedRecords.filter(isFailureRecord))),
    decisions: deduplicateRecords(sortByPriority(filterByKind("decision"))),
    artifacts: deduplicateRecords(sortedRecords.filter(getArtifact), getArtifact),
    attempts: filterByKind("attempt").filter((record) => !isFailureRecord(record)),
  };
}

export function compareRecordsNewestFirst(a: Entry, b: Entry): number {
  return (
    Number(getRecordFields(b).order) - Number(getRecordFields(a).order) ||
    compareByCaptureTime(b, a)
  );
}

export function getNextAction(record: Entry): string | undefined {
  const { kind, nextAction } = getRecordFields(record);
  return nextAction ?? (kind === "next_action" ? record.text : undefined);
}

export function getArtifact(record: Entry): string | undefined {
  const { kind, artifact } = getRecordFields(record);
  return artifact ?? (kind === "artifact_ref" ? record.text : undefined);
}

export const isSuccessRecord = (record: Entry): boolean =>
  getRecordFields(record).outcome === "succeeded";

function isFailureRecord(record: Entry): boolean {
  const { kind, outcome } = getRecordFields(record);
  return kind === "failure" || outcome === "failed";
}

const isFailureOrBlocker = (record: Entry): boolean =>
  isFailureRecord(record) || getRecordFields(record).kind === "blocker";

function canShareArtifact(a: Entry, b: Entry): boolean {
  const [firstArtifact, secondArtifact] = [
    getRecordFields(a).artifact,
    getRecordFields(b).artifact,
  ];
  return !firstArtifact || !secondArtifact || firstArtifact === secondArtifact;
}

/** Returns the record with which `currentGoal` replaced a different goal, ignoring repeats. */
function findLastGoalChange(goals: Entry[], currentGoal: Entry | undefined): Entry | undefined {
  const goalHistory = goals.slice(currentGoal ? goals.indexOf(currentGoal) : 0);
  return goalHistory[goalHistory.findIndex(({ text }) => text !== currentGoal?.text) - 1];
}

function deduplicateRecords(
  records: Entry[],
  getKey: (record: Entry) => unknown = ({ text }) => text.toLowerCase(),
): Entry[] {
  const seenKeys = new Set<unknown>();
  return records.filter((record) => !seenKeys.has(getKey(record)) && seenKeys.add(getKey(record)));
}

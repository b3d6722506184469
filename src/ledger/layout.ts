import { getCaptureLifecycleState, getCaptureState } from "../model/capture.ts";
import {
  ENTRY_TYPES,
  LIFECYCLE_STATES,
  type EntryType,
  type LifecycleState,
} from "../model/constants.ts";
import { hasEvent, type Entry } from "../model/entry.ts";
import { getEntryTypeFromId, hashHex, isId } from "../model/ids.ts";
import { getOverrideLifecycleState, getOverrideState } from "../model/override.ts";
import { getRecordScope, isGoal } from "../model/record.ts";

export const LEDGER_REF = "refs/gsd/ledger";
export const VERSION_PATH = "version";
export const FORMAT_VERSION = 1;

export const ENTRY_TREES = ENTRY_TYPES.map((type) => `${type}s`);

export const getLifecycleTree = (type: EntryType, lifecycleState: LifecycleState): string =>
  `${type}s/${lifecycleState}`;

/** Returns the first two hex digits of `id`, which name its fan-out tree. */
export const getFanOutPrefix = (id: string): string => id.slice(4, 6);

const getPathInState = (lifecycleState: LifecycleState, id: string): string =>
  `${getLifecycleTree(getEntryTypeFromId(id), lifecycleState)}/${getFanOutPrefix(id)}/${id}.md`;

export const OPEN_RECORDS_TREE = getLifecycleTree("record", "open");

/** Open records are grouped by scope, not id prefix, so that a passport reads only its own. */
export const getRecordScopeTree = (scope: string): string =>
  `${OPEN_RECORDS_TREE}/${hashHex(scope)}`;

/** A passport reads only this tree of another worktree's scope. */
export const getGoalTree = (scope: string): string => `${getRecordScopeTree(scope)}/goals`;

/** Returns every path that `id` alone determines, which excludes that of an open record. */
export const listPathsForId = (id: string): string[] =>
  getEntryTypeFromId(id) === "record"
    ? [getPathInState("closed", id)]
    : LIFECYCLE_STATES.map((lifecycleState) => getPathInState(lifecycleState, id));

function getOpenEntryPath(entry: Entry): string {
  if (entry.type !== "record") return getPathInState("open", entry.id);
  return `${(isGoal(entry) ? getGoalTree : getRecordScopeTree)(getRecordScope(entry))}/${entry.id}.md`;
}

/** Returns the path of `entry` in every lifecycle state. */
export const listPathsForEntry = (entry: Entry): string[] => [
  getOpenEntryPath(entry),
  ...listPathsForId(entry.id),
];

export function getEntryPath(entry: Entry): string {
  const lifecycleState = getLifecycleState(entry);
  return lifecycleState === "open"
    ? getOpenEntryPath(entry)
    : getPathInState(lifecycleState, entry.id);
}

/** Returns the id of the entry file at `path`, or undefined for any other file. */
export function parseIdFromPath(path: string): string | undefined {
  const name = /\/([^/]+)\.md$/.exec(path)?.[1] ?? "";
  return isId(name) ? name : undefined;
}

export function getLifecycleState(entry: Entry): LifecycleState {
  switch (entry.type) {
    case "capture":
      return getCaptureLifecycleState(getCaptureState(entry));
    case "override":
      return getOverrideLifecycleState(getOverrideState(entry));
    case "record":
      return hasEvent(entry, "archived", "dropped", "redacted") ? "closed" : "open";
  }
}

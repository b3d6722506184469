import { basename } from "node:path";
import { listBranchRenames } from "../../git/branch-renames.ts";
import { listOtherWorktrees, type WorktreeInfo } from "../../git/worktrees.ts";
import { getGoalTree, getRecordScopeTree } from "../../ledger/layout.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { prefetchEntryTrees, readEntryTrees } from "../../ledger/read.ts";
import { getCaptureLifecycleState, toCapture, type Capture } from "../../model/capture.ts";
import { isOwnedByClone, type Entry } from "../../model/entry.ts";
import { formatRecordScope, getRecordFields, getRecordScope, isGoal } from "../../model/record.ts";
import { readStopRequest } from "../../overrides/stop-request.ts";
import { getArchivedRecordCount } from "../../records/archive.ts";
import { getCurrentScopeFields, getWorktreeScope } from "../../records/record-scope.ts";
import { getArtifact, getNextAction, summarizeRecords } from "../../records/summary.ts";
import { readSpool } from "../../spool/index.ts";
import type { WorkspaceView } from "../../transaction/workspace.ts";
import { readDispatchInput, readVerifiedOverrideStatuses } from "../../units/dispatch-input.ts";
import { dispatchUnit } from "../../units/dispatch.ts";
import { buildOverrideItems } from "./override-items.ts";
import type { Passport, PassportItem } from "./passport.ts";
import { readArchivedRecords, readInheritedRecords, readOpenRecords } from "./read-records.ts";

/**
 * Returns the passport of this worktree, without truncation. With `isFull`, it includes the archived
 * records. Writes nothing.
 */
export async function buildPassport(workspace: WorkspaceView, isFull: boolean): Promise<Passport> {
  const { ledger, repo } = workspace;
  const { snapshot, clone } = ledger;
  const { branch, worktree } = getCurrentScopeFields(repo);
  const scope = formatRecordScope(branch, worktree);
  const otherWorktrees = listOtherWorktrees(repo);
  const renames = listBranchRenames(repo);
  const ownScopes = [...new Set([scope, ...renames.map(({ formerName }) => formerName)])];
  const ownTrees = ownScopes.map(getRecordScopeTree);
  prefetchEntryTrees(snapshot, [
    ...ownTrees,
    ...otherWorktrees.map(getWorktreeScope).map(getGoalTree),
  ]);

  const spool = await readSpool(ledger);
  const { entries, readErrors } = readEntryTrees(snapshot, ownTrees);
  // Another branch may have reused a former name since the rename.
  const isOwnRecord = (record: Entry): boolean =>
    getRecordScope(record) === scope ||
    renames.some(
      ({ formerName, untilMs }) =>
        formerName === record.branch && Date.parse(record.captured) <= untilMs,
    );
  const ownRecords = [...entries, ...spool.entries].filter(
    (entry) => entry.type === "record" && isOwnRecord(entry),
  );
  const ancestorRecords = ownRecords.some(isGoal)
    ? []
    : readInheritedRecords(snapshot, branch).filter((record) => !isOwnRecord(record));
  const records = [...ownRecords, ...ancestorRecords];
  const scopes = [...new Set(records.map(getRecordScope))];
  const archivedCount = scopes
    .map((recordScope) =>
      getArchivedRecordCount(records.filter((record) => getRecordScope(record) === recordScope)),
    )
    .reduce((sum, count) => sum + count, 0);
  if (isFull) records.push(...readArchivedRecords(snapshot, [scope, ...scopes]));

  const overrideStatuses = readVerifiedOverrideStatuses(workspace);
  const stop = readStopRequest(ledger);
  const nextUnit = stop ? undefined : dispatchUnit(readDispatchInput(workspace)).unit;
  const summary = summarizeRecords(records, clone);
  const createItem = (entry: Entry, text = entry.text): PassportItem => ({
    ...createEntryItem(entry, clone),
    text,
    branch: entry.type === "record" && !isOwnRecord(entry) ? entry.branch : undefined,
    spooled: spool.entries.some(({ id }) => id === entry.id) || undefined,
  });
  const createArtifactItem = (record: Entry): PassportItem => {
    const artifact = getArtifact(record);
    return createItem(
      record,
      artifact && artifact !== record.text ? `${artifact}: ${record.text}` : undefined,
    );
  };
  const spooledCaptures = spool.entries.filter(({ type }) => type === "capture").map(toCapture);
  return {
    branch,
    inheritedFrom: ancestorRecords.at(-1)?.branch,
    stop,
    position: workspace.plan.position,
    phase: workspace.plan.phase,
    next: nextUnit?.type ?? "none",
    sections: {
      overrides: buildOverrideItems(workspace, overrideStatuses),
      goals: summary.goals.map((record) => createItem(record)),
      nextActions: summary.nextActions.map((record) => createItem(record, getNextAction(record))),
      blockers: summary.blockers.map((record) => createItem(record)),
      doNotRepeat: summary.failures.map((record) => createItem(record)),
      decisions: summary.decisions.map((record) => createItem(record)),
      artifacts: summary.artifacts.map(createArtifactItem),
      attempts: summary.attempts.map((record) => createItem(record)),
      captures: listOpenCapturesByPriority([
        ...workspace.liveEntries.captures,
        ...spooledCaptures,
      ]).map((capture) => ({
        ...createItem(capture),
        status: capture.state.classification ?? "pending",
      })),
      worktrees: buildWorktreeItems(ledger, otherWorktrees),
    },
    omitted: { archived: isFull ? undefined : archivedCount || undefined },
    warnings: [...workspace.liveEntries.readErrors, ...readErrors, ...spool.warnings],
  };
}

function createEntryItem(entry: Entry, clone: string | undefined): PassportItem {
  const { id, text, captured, author } = entry;
  const { agent, basis, confidence, outcome } = getRecordFields(entry);
  const foreign = !isOwnedByClone(entry, clone) || undefined;
  return { id, text, captured, author, agent, basis, confidence, status: outcome, foreign };
}

/** Order: confirmed but unexecuted, then pending, then deferred; each newest first. */
function listOpenCapturesByPriority(captures: Capture[]): Capture[] {
  const getRank = ({ state }: Capture): number =>
    state.status === "pending" ? 1 : state.executed ? 2 : 0;
  return captures
    .filter(({ state }) => getCaptureLifecycleState(state) === "open")
    .reverse()
    .sort((a, b) => getRank(a) - getRank(b));
}

function buildWorktreeItems(
  { snapshot, clone }: Ledger,
  otherWorktrees: WorktreeInfo[],
): PassportItem[] {
  const items = otherWorktrees.map((worktree): PassportItem => {
    const goals = readOpenRecords(snapshot, getWorktreeScope(worktree), getGoalTree);
    const [goal] = summarizeRecords(goals, clone).goals;
    const branch = worktree.branch ?? basename(worktree.path);
    return goal ? { ...createEntryItem(goal, clone), branch } : { text: "", branch };
  });
  return items.sort((a, b) => Number(b.text !== "") - Number(a.text !== ""));
}

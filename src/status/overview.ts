import { isOwnedByClone } from "../model/entry.ts";
import type { Override } from "../model/override.ts";
import { hasAgent } from "../model/settings.ts";
import { listBoundBranches } from "../overrides/branch-binding.ts";
import type { OverrideStatusEntry } from "../overrides/status.ts";
import { readStopRequest, type StopRequest } from "../overrides/stop-request.ts";
import { findIdCollisions } from "../plan/merge/id-collisions.ts";
import type { Plan } from "../plan/plan.ts";
import { readSpool } from "../spool/index.ts";
import { readJournal } from "../transaction/journal.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { getMergeStatus, listExecutedCaptures } from "../triage/merge-status.ts";
import { findCurrentProposal, listPendingCaptures } from "../triage/proposals.ts";
import { listQuickTasks } from "../triage/quick-tasks.ts";
import { listExecutableCaptures, listUnexecutedCaptures } from "../triage/unexecuted.ts";
import { readDispatchInput, readVerifiedOverrideStatuses } from "../units/dispatch-input.ts";
import { dispatchUnit } from "../units/dispatch.ts";
import {
  describeClaimLocation,
  getIdleReason,
  type MessageWithHint,
} from "../units/idle-reason.ts";
import type { Unit } from "../units/model.ts";
import { isSameUnit } from "../units/unit.ts";
import type { JobStatus } from "./job-status.ts";

/**
 * `foreign` is from another clone and not accepted yet. `unbound` is active, but for another branch
 * or milestone.
 */
export type OverrideDisplayStatus = OverrideStatusEntry["status"] | "foreign" | "unbound";

/** The pending work in one worktree. It is cheap enough to read for a shell prompt. */
export interface PendingWork {
  stop?: StopRequest;
  overrides: { override: Override; status: OverrideDisplayStatus }[];
  pendingCount: number;
  /** Captures that are confirmed but not executed yet. */
  confirmedCount: number;
}

export interface StatusNotice extends MessageWithHint {
  kind: "ready" | "stale" | "unmerged" | "lost" | "clash" | "damaged" | "interrupted" | "claimed";
  id?: string;
  /** The text of the capture that the notice refers to. */
  text?: string;
}

export interface StatusOverview extends PendingWork {
  branch?: string;
  plan: Plan;
  proposedCount: number;
  deferredCount: number;
  nextUnit?: Unit;
  isClaimed: boolean;
  idleReason?: MessageWithHint;
  notices: StatusNotice[];
  jobStatuses: JobStatus[];
}

export async function readPendingWork(workspace: WorkspaceView): Promise<PendingWork> {
  const { ledger, liveEntries } = workspace;
  const spooledCaptures = (await readSpool(ledger)).entries.filter(
    ({ type }) => type === "capture",
  );
  const statusById = new Map(
    readVerifiedOverrideStatuses(workspace).map(({ override, status }) => [override.id, status]),
  );
  const overrides = liveEntries.overrides.flatMap((override) => {
    const { outcome } = override.state;
    const fallbackStatus: OverrideDisplayStatus = isOwnedByClone(override, ledger.clone)
      ? "unbound"
      : "foreign";
    const status = statusById.get(override.id) ?? fallbackStatus;
    const isHistorical =
      outcome === "applied" &&
      (status === "unbound" || !isInOpenMilestone(override, workspace.plan));
    const [branch = override.branch] = override.here
      ? listBoundBranches(ledger.repo, override.id)
      : [];
    return isHistorical && status !== "due" ? [] : { override: { ...override, branch }, status };
  });
  return {
    stop: readStopRequest(ledger),
    overrides,
    pendingCount: listPendingCaptures(workspace.liveEntries).length + spooledCaptures.length,
    confirmedCount: listUnexecutedCaptures(workspace).length,
  };
}

export async function readStatusOverview(workspace: WorkspaceView): Promise<StatusOverview> {
  const { repo, plan, liveEntries } = workspace;
  const pendingWork = await readPendingWork(workspace);
  const input = readDispatchInput(workspace);
  const { unit, skippedUnits } = dispatchUnit(input);
  const nextUnit = pendingWork.stop ? undefined : unit;
  return {
    ...pendingWork,
    branch: repo.branch,
    plan,
    proposedCount: listPendingCaptures(workspace.liveEntries).filter(
      (capture) => findCurrentProposal(workspace, capture)?.classification,
    ).length,
    deferredCount: liveEntries.captures.filter(
      ({ state }) => state.classification === "defer" && !state.execution,
    ).length,
    nextUnit,
    isClaimed: nextUnit !== undefined && isSameUnit(nextUnit, input.claimedUnit),
    idleReason: unit ? undefined : getIdleReason(repo, plan, skippedUnits),
    notices: [
      ...(unit ? skippedUnits : []).map((skippedUnit): StatusNotice => ({
        kind: "claimed",
        message: describeClaimLocation(repo, skippedUnit),
        hint: "git gsd next --take",
      })),
      ...buildUnexecutedCaptureNotices(workspace),
      ...buildMergeStatusNotices(workspace),
      ...buildIntegrityNotices(workspace),
    ],
    jobStatuses: hasAgent(repo.config)
      ? await (await import("./job-status.ts")).readJobStatuses(workspace)
      : [],
  };
}

const isInOpenMilestone = ({ position = "" }: Override, { milestones }: Plan): boolean =>
  milestones.some(({ id, state }) => position.startsWith(`${id}/`) && state === "open");

function buildUnexecutedCaptureNotices(
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
): StatusNotice[] {
  const { current: currentQuickTasks, stale: staleQuickTasks } = listQuickTasks(workspace);
  const readyCaptures = listExecutableCaptures(workspace);
  return listUnexecutedCaptures(workspace).map((capture): StatusNotice => {
    const { id, text, state } = capture;
    const { classification, resolution, slice } = state.decision;
    if (currentQuickTasks.includes(capture))
      return {
        kind: "ready",
        id,
        text,
        message: `${id} is ${resolution}`,
        hint: "git gsd next",
      };
    if (readyCaptures.includes(capture))
      return {
        kind: "ready",
        id,
        text,
        message: `${id} is ready: ${resolution}`,
        hint: "git gsd apply",
      };
    const description = staleQuickTasks.includes(capture)
      ? "a stale quick task"
      : `waiting to ${classification} in ${slice}`;
    return {
      kind: "stale",
      id,
      text,
      message: `${id} is ${description}`,
      hint: `git gsd triage ${id} --as ${classification}, or drop it`,
    };
  });
}

function buildMergeStatusNotices(workspace: WorkspaceView): StatusNotice[] {
  return listExecutedCaptures(workspace).flatMap((capture): StatusNotice | [] => {
    const { id, text, state } = capture;
    const mergeStatus = getMergeStatus(workspace, capture);
    if (mergeStatus.kind === "here") return [];
    return mergeStatus.kind === "unmerged"
      ? {
          kind: "unmerged",
          id,
          text,
          message: `${id} is not merged yet: it is on ${mergeStatus.location}`,
          hint: "",
        }
      : {
          kind: "lost",
          id,
          text,
          message: `${id} is lost: it was ${state.resolution}`,
          hint: `git gsd triage ${id} --as ${state.classification}`,
        };
  });
}

function buildIntegrityNotices({
  repo,
  plan,
  liveEntries,
}: Pick<Workspace, "liveEntries" | "plan" | "repo">): StatusNotice[] {
  const journal = readJournal(repo);
  return [
    ...findIdCollisions(plan).map(({ path, id, lines, repair }): StatusNotice => ({
      kind: "clash",
      id,
      message: `ids clash in .gsd/${path}: ${id} is on lines ${lines.join(", ")}`,
      hint: repair,
    })),
    ...liveEntries.readErrors.map((message): StatusNotice => ({
      kind: "damaged",
      message,
      hint: "git gsd doctor --fix",
    })),
    ...(journal
      ? [
          {
            kind: "interrupted",
            message: `'${journal.subject}' is in progress, or was interrupted`,
            hint: "git gsd apply",
          } as const,
        ]
      : []),
  ];
}

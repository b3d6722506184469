import { drainTriagedCaptures } from "../jobs/triaged-captures.ts";
import type { Capture } from "../model/capture.ts";
import type { Override } from "../model/override.ts";
import { hasAgent } from "../model/settings.ts";
import { isAutoApplyEnabled } from "../model/workflow-settings.ts";
import { filterDueOverrides } from "../overrides/status.ts";
import { reconcileLedger } from "../reconcile/index.ts";
import { drainSpool } from "../spool/index.ts";
import { formatCount, formatExcerpt } from "../system/text.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { closeFinishedCaptures } from "../triage/close-finished.ts";
import { formatTriageLine } from "../triage/format-triage-line.ts";
import {
  BUILT_IN_CLASSIFIER,
  isTriageThresholdReached,
  listUnclassifiedCaptures,
  recordProposals,
} from "../triage/proposals.ts";
import { listExecutableCaptures } from "../triage/unexecuted.ts";
import { readVerifiedOverrideStatuses } from "../units/dispatch-input.ts";
import { hasPreparedRevision, startJobsFromHook } from "./background-jobs.ts";
import { closeCapturesByTrailers } from "./closes-trailer.ts";

export const HOOK_EVENTS = ["commit", "amend", "checkout", "merge"] as const;

interface GitHookInput {
  event: (typeof HOOK_EVENTS)[number];
  /** Whether a recent commit may have a `Closes:` trailer. */
  trailers?: boolean;
  bin: string;
}

interface GitHookReport {
  lines: string[];
  /** True if a hook run has nothing to report or do until the ledger or the plan changes. */
  isIdle: boolean;
}

const MAX_CAPTURE_LINE_COUNT = 5;

/**
 * Handles a git hook event: triages captures and reports unapplied overrides. Modifies the plan
 * only if `gsd.autoApply` is set.
 */
export async function runGitHook(
  workspace: Workspace,
  { event, trailers, bin }: GitHookInput,
): Promise<GitHookReport> {
  await drainSpool(workspace.ledger);
  const closedCaptures = trailers
    ? closeCapturesByTrailers(workspace.ledger, event === "amend")
    : [];
  const corrections = reconcileLedger(workspace.ledger);
  closeFinishedCaptures(workspace);
  const isAgentConfigured = hasAgent(workspace.repo.config);
  const triagedCaptures = isAgentConfigured
    ? drainTriagedCaptures(workspace.ledger)
    : await runBuiltInTriage(workspace);

  const shouldAutoApply = isAutoApplyEnabled(workspace.repo.config);
  const hasUnappliedChanges = (): boolean =>
    listUnappliedOverrides(workspace).length + listExecutableCaptures(workspace).length > 0;
  const autoApplyLines =
    shouldAutoApply &&
    event === "commit" &&
    (hasUnappliedChanges() || (isAgentConfigured && (await hasPreparedRevision(workspace))))
      ? await (await import("./auto-apply.ts")).runAutoApply(workspace)
      : [];
  const jobReport = isAgentConfigured ? await startJobsFromHook(workspace, bin) : undefined;
  const overrideLines = listUnappliedOverrides(workspace).map((override) =>
    formatUnappliedOverride(override, jobReport?.overrideHint),
  );
  const isBusy = jobReport?.isBusy ?? listCapturesToClassify(workspace).length > 0;
  return {
    lines: [
      ...overrideLines,
      ...corrections.slice(0, MAX_CAPTURE_LINE_COUNT),
      ...formatCaptureLines([...closedCaptures, ...triagedCaptures]),
      ...autoApplyLines,
      ...formatNextSteps(workspace, triagedCaptures),
      ...(jobReport?.lines ?? []),
    ],
    isIdle: overrideLines.length === 0 && !(shouldAutoApply && hasUnappliedChanges()) && !isBusy,
  };
}

const listUnappliedOverrides = (workspace: WorkspaceView): Override[] =>
  filterDueOverrides(readVerifiedOverrideStatuses(workspace));

const listCapturesToClassify = (workspace: WorkspaceView): Capture[] =>
  isTriageThresholdReached(workspace) ? listUnclassifiedCaptures(workspace) : [];

async function runBuiltInTriage(workspace: WorkspaceView): Promise<Capture[]> {
  const captures = listCapturesToClassify(workspace);
  if (captures.length === 0) return [];
  const { runBuiltInClassifier } = await import("../triage/built-in.ts");
  return recordProposals(workspace, runBuiltInClassifier(workspace, captures), BUILT_IN_CLASSIFIER);
}

function formatUnappliedOverride(
  { id, text, state }: Override,
  jobHint: string | undefined,
): string {
  const hint =
    state.rewrites.length > 0 ? "run `git gsd apply`" : (jobHint ?? "run `git gsd next`");
  return `${id} "${formatExcerpt(text, 30)}" is not in this plan: ${hint}`;
}

function formatCaptureLines(captures: Capture[]): string[] {
  const omittedCount = captures.length - MAX_CAPTURE_LINE_COUNT;
  const lines = captures
    .slice(0, MAX_CAPTURE_LINE_COUNT)
    .map((capture) => formatTriageLine(capture));
  return omittedCount > 0
    ? [...lines, `and ${omittedCount} more; see \`git gsd list --all\``]
    : lines;
}

function formatNextSteps(
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
  triagedCaptures: Capture[],
): string[] {
  const pendingCount = triagedCaptures.filter(({ state }) => state.status === "pending").length;
  const hasDraft = listExecutableCaptures(workspace).some(({ id }) =>
    triagedCaptures.some((capture) => capture.id === id),
  );
  return [
    ...(pendingCount > 0
      ? [
          `${formatCount(pendingCount, "capture needs", "captures need")} your decision: run \`git gsd triage\``,
        ]
      : []),
    ...(hasDraft ? ["a draft milestone is ready: run `git gsd apply`"] : []),
  ];
}

import { canEditFiles, getCallableAgent } from "../agents/select-agent.ts";
import type { Agent } from "../agents/settings.ts";
import type { Repo } from "../git/repo.ts";
import { AutoRun, type AutoRunListener, type AutoRunResult } from "../jobs/auto-run.ts";
import { withAutoLease } from "../jobs/with-auto-lease.ts";
import type { Capture } from "../model/capture.ts";
import { clearStopRequest } from "../overrides/stop-request.ts";
import { createUsageError, GsdError } from "../system/errors.ts";
import { createInterruptedError, withInterruptSignal } from "../system/signals.ts";
import { formatCount, toSingleLine } from "../system/text.ts";
import { AutoFileReport } from "../terminal/auto-file-report.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { createForegroundRunner } from "../terminal/live-display.ts";
import { createPlanChangeReporter } from "../terminal/plan-change-reporter.ts";
import { getStoredProposals, toChoiceMap } from "../terminal/triage/choices.ts";
import { TriageRun } from "../terminal/triage/triage-run.ts";
import { assertCanChangePlan } from "../transaction/preconditions.ts";
import { Workspace } from "../transaction/workspace.ts";
import { formatTriageLine } from "../triage/format-triage-line.ts";
import {
  findCurrentProposal,
  listOwnPendingCaptures,
  listPendingCaptures,
} from "../triage/proposals.ts";
import { assertNotHeadless } from "../units/claims.ts";

interface AutoOptions extends JsonOption {
  step?: boolean;
  yes?: boolean;
  "max-units"?: string;
}

const STOP_REASON_LABELS: Record<AutoRunResult["reason"], string> = {
  finished: "Finished",
  blocked: "Blocked",
  stopped: "Stopped",
  "needs-person": "Paused",
  limit: "Paused",
};

export async function runAuto(context: CommandContext, options: AutoOptions): Promise<void> {
  const { out } = context;
  const limits = { maxUnits: parseMaxUnits(options), isStep: options.step ?? false };
  const workspace = new Workspace(context);
  const { repo } = workspace;
  assertNotHeadless(repo);
  assertCanChangePlan(repo);
  const agent = requireEditingAgent(repo);
  const fileReport = new AutoFileReport(context, options.json);

  const { result, finishedUnits } = await withInterruptSignal((interruptSignal) =>
    withAutoLease(repo, interruptSignal, async (signal) => {
      workspace.refresh();
      clearStopRequest(workspace.ledger);
      if (out.isInteractive())
        out.printHint(
          "a task's commit includes every change in this worktree, so make your own edits in another one",
        );
      const runner = createForegroundRunner(context, agent, signal);
      const listener = createAutoRunListener(context, options, workspace.planDir, fileReport);
      const autoRun = new AutoRun(context, runner, listener, limits);
      try {
        return { result: await autoRun.run(), finishedUnits: autoRun.finishedUnits };
      } finally {
        if (autoRun.hasRunCodeUnit) fileReport.addRemainingFiles(repo);
      }
    }),
  );

  workspace.refresh();
  const { reason, message, hint } = result;
  const pendingCount = listPendingCaptures(workspace.liveEntries).length;
  if (options.json) {
    const units = finishedUnits.map(({ type, target }) => ({ type, target }));
    const { position } = workspace.plan;
    return out.printJson({
      reason,
      message,
      units,
      position,
      pending: pendingCount,
      ...fileReport.toJSON(),
    });
  }
  out.print(`${STOP_REASON_LABELS[reason]}: ${toSingleLine(message)}.`);
  out.printHint(hint);
  if (pendingCount > 0)
    out.printHint(
      `${formatCount(pendingCount, "capture is", "captures are")} pending; run \`git gsd triage\``,
    );
}

function parseMaxUnits({ step, "max-units": input }: AutoOptions): number {
  if (input !== undefined && !/^[1-9]\d*$/.test(input)) {
    throw createUsageError(
      `--max-units is '${input}', but must be a positive integer`,
      "git gsd auto --max-units 5",
    );
  }
  return step ? 1 : Number(input ?? Infinity);
}

function requireEditingAgent(repo: Repo): Agent {
  const agent = getCallableAgent(repo);
  if (agent && canEditFiles(agent)) return agent;
  const cause = agent ? "an endpoint can only triage" : "gsd.agent is not set";
  throw new GsdError({
    code: "no-agent",
    message: `auto needs an agent that edits files, and ${cause}`,
    hint: "set one with `git config gsd.agent claude`, or run each unit yourself with `git gsd next`",
  });
}

function createAutoRunListener(
  context: CommandContext,
  options: AutoOptions,
  planDir: string | undefined,
  fileReport: AutoFileReport,
): AutoRunListener {
  const { out } = context;
  const printLine = options.json ? out.printNote : out.print;
  const promptedIds = new Set<string>();
  const { reportChange } = createPlanChangeReporter(out, planDir, options.json);
  const { onCodeCommitted, onAgentCommitsFound, onFilesWithheld, onEditsReverted } = fileReport;
  return {
    onCodeCommitted,
    onAgentCommitsFound,
    onFilesWithheld,
    onEditsReverted,
    onPlanChangeCommitted(change) {
      reportChange(change);
      fileReport.addPlanChange(change);
    },
    onLedgerReconciled: out.printNote,
    onCapturesTriaged: (captures) =>
      captures.forEach((capture) => printLine(formatTriageLine(capture))),
    onAttemptFailed({ message, details }) {
      out.warn(toSingleLine(message));
      for (const detail of details) out.printNote(`  ${detail}`);
    },
    async confirmProposals(workspace) {
      if (!options.yes && (options.json || !out.isInteractive())) return false;
      const proposedCaptures = listOwnPendingCaptures(workspace).filter(
        (capture) =>
          !promptedIds.has(capture.id) && findCurrentProposal(workspace, capture)?.classification,
      );
      for (const { id } of proposedCaptures) promptedIds.add(id);
      if (proposedCaptures.length > 0)
        await confirmProposals(context, options, workspace, proposedCaptures);
      return proposedCaptures.length > 0;
    },
  };
}

async function confirmProposals(
  context: CommandContext,
  { yes, json }: AutoOptions,
  workspace: Workspace,
  captures: Capture[],
): Promise<void> {
  const triage = new TriageRun(context, { json }, workspace, captures);
  if (yes) return triage.applyChoices(toChoiceMap(getStoredProposals(triage)));
  const { triageInteractively } = await import("../terminal/triage/interactive.ts");
  if ((await triageInteractively(triage)) === "quit") throw createInterruptedError();
}

import { commitReadyChanges, listReplayableRewrites } from "../jobs/commit-ready-changes.ts";
import { hasAgent } from "../model/settings.ts";
import { formatUnifiedDiff } from "../plan/diff.ts";
import { overlayEdits } from "../plan/files.ts";
import { readPlan } from "../plan/plan.ts";
import { previewReconciliation } from "../reconcile/index.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { createPlanChangeReporter } from "../terminal/plan-change-reporter.ts";
import { prepareLedger } from "../terminal/prepare-ledger.ts";
import { serializePlanChange } from "../terminal/views/plan-change-json.ts";
import { getTerminalStyle, renderColoredDiff } from "../terminal/views/style.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { assertCanChangePlan } from "../transaction/preconditions.ts";
import { Workspace, type WorkspaceView } from "../transaction/workspace.ts";
import { previewResolutionEdits } from "../triage/resolutions.ts";
import { listExecutableCaptures } from "../triage/unexecuted.ts";
import { readDispatchInput } from "../units/dispatch-input.ts";
import { dispatchUnit } from "../units/dispatch.ts";
import { describeUnit, isPlanRevision } from "../units/unit.ts";

interface ApplyOptions extends JsonOption {
  "dry-run"?: boolean;
}

export async function runApply(context: CommandContext, options: ApplyOptions): Promise<void> {
  const { out } = context;
  const workspace = new Workspace(context);
  if (options["dry-run"]) return previewApply(context, options, workspace);
  await prepareLedger(out, workspace.ledger);
  assertCanChangePlan(workspace.repo);
  const { reportChange, reportedChanges } = createPlanChangeReporter(
    out,
    workspace.planDir,
    options.json,
  );
  await withPlanLock(workspace, () => commitReadyChanges(workspace, reportChange));
  if (hasAgent(workspace.repo.config)) {
    const { applyWithAgent } = await import("../terminal/apply-with-agent.ts");
    await applyWithAgent(context, workspace, reportChange);
  }

  const { unit } = dispatchUnit(readDispatchInput(workspace));
  const remainingRevision = unit && isPlanRevision(unit) ? unit : undefined;
  if (options.json)
    return out.printJson({
      landed: reportedChanges.map(serializePlanChange),
      remaining: remainingRevision?.type,
    });
  if (remainingRevision) {
    out.print(`Still to do: ${describeUnit(remainingRevision)}.`);
    const agentHint = hasAgent(workspace.repo.config)
      ? ""
      : "; with gsd.agent set, `apply` runs it for you";
    out.printHint(`\`git gsd next\` claims it${agentHint}`);
  } else if (reportedChanges.length === 0) out.print("The plan is up to date.");
}

async function previewApply(
  { out }: CommandContext,
  { json }: ApplyOptions,
  workspace: WorkspaceView,
): Promise<void> {
  previewReconciliation(workspace.ledger);
  const changes = await listReplayableRewrites(workspace);
  if (changes.length === 0 && hasAgent(workspace.repo.config)) {
    const { listPreparedRevisions } = await import("../jobs/prepared-revision.ts");
    changes.push(...listPreparedRevisions(workspace));
  }
  const rewriteEdits = changes.flatMap(({ edits }) => edits);
  const plan = readPlan(overlayEdits(workspace.plan.files, rewriteEdits));
  const resolutions = listExecutableCaptures(workspace).map((capture) => ({
    capture,
    decision: capture.state.decision,
  }));
  const diff = formatUnifiedDiff([
    ...rewriteEdits,
    ...previewResolutionEdits(plan, resolutions, new Date().toISOString()),
  ]);
  if (json) out.printJson({ diff });
  else if (diff) out.writeRaw(renderColoredDiff(diff, getTerminalStyle(out)));
  else out.printNote("No plan change is ready to commit.");
}

import { requireWorkTreeRoot, type Repo } from "../git/repo.ts";
import { commitReadyChanges } from "../jobs/commit-ready-changes.ts";
import { STOP_PATH } from "../ledger/stop-file.ts";
import { formatStopRequest, readStopRequest } from "../overrides/stop-request.ts";
import { toSingleLine } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { createPlanChangeReporter } from "../terminal/plan-change-reporter.ts";
import { prepareLedger } from "../terminal/prepare-ledger.ts";
import { readBaseline } from "../transaction/baseline.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { findPlanChangeBlocker } from "../transaction/preconditions.ts";
import { Workspace } from "../transaction/workspace.ts";
import { buildPromptInput } from "../units/build-prompt-input.ts";
import { listUnitFiles } from "../units/checks/scope.ts";
import { claimNextUnit } from "../units/claim-next-unit.ts";
import { assertNotHeadless, moveClaimToNewBranch } from "../units/claims.ts";
import {
  describeClaimLocation,
  getIdleReason,
  type MessageWithHint,
} from "../units/idle-reason.ts";
import { getUnitInProgress } from "../units/in-progress.ts";
import { buildPrompt } from "../units/prompt/index.ts";
import { describeUnit, isSameUnit } from "../units/unit.ts";

interface NextOptions extends JsonOption {
  take?: boolean;
  restart?: boolean;
}

export async function runNext(context: CommandContext, options: NextOptions): Promise<void> {
  const { out, packageDir } = context;
  const workspace = new Workspace(context, [STOP_PATH]);
  const { repo, ledger } = workspace;
  requireWorkTreeRoot(repo);
  assertNotHeadless(repo);
  await prepareLedger(out, ledger);
  const stopRequest = readStopRequest(ledger);
  if (stopRequest) {
    const message = formatStopRequest(stopRequest);
    return reportNoUnit(context, options, {
      message,
      hint: "run `git gsd stop --clear` only if the user who requested the stop asks you to",
    });
  }

  const blocker = findPlanChangeBlocker(repo);
  if (blocker) out.warn(`${blocker.message}: before \`git gsd done\`, ${blocker.hint}`);
  const { unit, skippedUnits } = await withPlanLock(workspace, async () => {
    if (!blocker) moveClaimToNewBranch(repo);
    if (options.restart) await updateBaselineForMerges(workspace.repo);
    if (!blocker)
      await commitReadyChanges(
        workspace,
        createPlanChangeReporter(out, workspace.planDir, true).reportChange,
      );
    const unitInProgress = getUnitInProgress(workspace);
    const claimResult = claimNextUnit(workspace, { take: options.take });
    if (unitInProgress && !isSameUnit(unitInProgress, claimResult.unit)) {
      out.warn(
        `${describeUnit(unitInProgress)} never passed \`git gsd done\`: its plan edits are not validated, and you must commit them yourself`,
      );
    }
    return claimResult;
  });
  if (!unit)
    return reportNoUnit(context, options, getIdleReason(repo, workspace.plan, skippedUnits));

  for (const skippedClaim of skippedUnits)
    out.printNote(`${describeClaimLocation(repo, skippedClaim)}, so another unit was selected.`);
  const prompt = buildPrompt(buildPromptInput(workspace, unit, packageDir, "conversation"));
  if (!options.json) return out.print(prompt.trimEnd());
  const { type, target, entries } = unit;
  out.printJson({
    type,
    prompt,
    files: listUnitFiles(unit, workspace.plan),
    target,
    entries: entries.map(({ id }) => id),
  });
}

async function updateBaselineForMerges(repo: Repo): Promise<void> {
  const baseline = readBaseline(repo);
  if (baseline)
    (await import("../transaction/merged-edits.ts")).applyMergesToBaseline(repo, baseline);
}

function reportNoUnit(
  { out }: CommandContext,
  { json }: JsonOption,
  { message, hint }: MessageWithHint,
): void {
  if (json) return out.printJson({ type: "none", reason: message });
  out.print(`No unit to claim: ${toSingleLine(message)}.`);
  out.printHint(hint);
}

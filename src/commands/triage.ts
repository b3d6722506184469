import type { Capture } from "../model/capture.ts";
import { hasAgent } from "../model/settings.ts";
import { previewReconciliation } from "../reconcile/index.ts";
import { createUsageError, type GsdError } from "../system/errors.ts";
import type { CommandContext } from "../terminal/context.ts";
import { prepareLedger } from "../terminal/prepare-ledger.ts";
import { sanitizeInputText } from "../terminal/text-input.ts";
import { getStoredProposals, toChoiceMap } from "../terminal/triage/choices.ts";
import { TriageRun, type TriageOptions } from "../terminal/triage/triage-run.ts";
import { Workspace } from "../transaction/workspace.ts";
import { runBuiltInClassifier } from "../triage/built-in.ts";
import { findCapture } from "../triage/confirm.ts";
import { parseTriageChoice, type TriageChoice } from "../triage/decision.ts";
import {
  adaptProposalToPlan,
  BUILT_IN_CLASSIFIER,
  listUnclassifiedCaptures,
  recordProposals,
  type Proposal,
} from "../triage/proposals.ts";

export async function runTriage(
  context: CommandContext,
  options: TriageOptions,
  ids: string[],
): Promise<void> {
  assertValidOptions(options, ids);
  const workspace = new Workspace(context);
  if (options["dry-run"]) previewReconciliation(workspace.ledger);
  else await prepareLedger(context.out, workspace.ledger);
  const requestedCaptures = ids.map((id) => findCapture(workspace.ledger.snapshot, id));
  const triage = new TriageRun(context, options, workspace, requestedCaptures);

  if (options.prompt)
    return (await import("../terminal/triage/prompt-answer.ts")).printTriagePrompt(triage);
  if (options.as !== undefined) await classifyManually(triage, requestedCaptures, options.as);
  else if (options["dry-run"]) triage.previewChoices(getDryRunChoices(triage));
  else await classifyAndConfirm(triage);
}

function assertValidOptions(
  { as, to, why, yes, prompt, answer, "dry-run": isDryRun }: TriageOptions,
  ids: string[],
): void {
  const throwUsageError = (message: string): never => {
    throw createUsageError(message, "see `git gsd triage -h`");
  };
  if (as !== undefined && ids.length === 0) throwUsageError("--as needs the ids of the captures");
  if (as === undefined && (to ?? why) !== undefined) throwUsageError("--to and --why require --as");
  if (as !== undefined && (prompt || answer !== undefined))
    throwUsageError("--as cannot be used with --prompt or --answer");
  if (prompt && (yes || answer !== undefined))
    throwUsageError("--prompt cannot be used with --yes or --answer");
  if (answer !== undefined && isDryRun) throwUsageError("--dry-run cannot be used with --answer");
  if (as !== undefined) parseTriageChoice(as, to);
}

async function classifyManually(
  triage: TriageRun,
  captures: Capture[],
  className: string,
): Promise<void> {
  const { context, options } = triage;
  const choice = parseTriageChoice(
    className,
    options.to,
    options.why && (await sanitizeInputText(context, options.why)),
  );
  const choices = new Map(captures.map(({ id }) => [id, choice]));
  if (options["dry-run"]) return triage.previewChoices(choices);
  await triage.applyChoices(choices);
  triage.finishRun();
}

async function classifyAndConfirm(triage: TriageRun): Promise<void> {
  const { context, options, workspace } = triage;
  let agentError: GsdError | undefined;
  if (options.answer !== undefined) {
    const { recordTriageAnswer } = await import("../terminal/triage/prompt-answer.ts");
    await recordTriageAnswer(triage, options.answer);
  } else if (hasAgent(workspace.repo.config)) {
    const { classifyWithAgent } = await import("../terminal/triage/with-agent.ts");
    agentError = await classifyWithAgent(triage);
  } else {
    const proposals = computeBuiltInProposals(triage);
    triage.reportResolved(recordProposals(workspace, proposals, BUILT_IN_CLASSIFIER));
  }

  const canPrompt = context.out.isInteractive() && !options.json && options.answer === undefined;
  await triage.applyChoices(options.yes ? toChoiceMap(getStoredProposals(triage)) : new Map());
  if (canPrompt && !options.yes && triage.getPendingCaptures().length > 0) {
    if (agentError) context.out.printError(agentError);
    await (await import("../terminal/triage/interactive.ts")).triageInteractively(triage);
    return;
  }
  triage.finishRun();
  if (agentError) throw agentError;
}

function computeBuiltInProposals(triage: TriageRun): Proposal[] {
  if (hasAgent(triage.workspace.repo.config)) return [];
  const captures = triage.filterRequested(listUnclassifiedCaptures(triage.workspace));
  return captures.length > 0 ? runBuiltInClassifier(triage.workspace, captures) : [];
}

const getDryRunChoices = (triage: TriageRun): Map<string, TriageChoice> =>
  toChoiceMap([
    ...getStoredProposals(triage),
    ...computeBuiltInProposals(triage).map((proposal) =>
      adaptProposalToPlan(proposal, triage.workspace.plan),
    ),
  ]);

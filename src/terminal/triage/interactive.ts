import { isCancel, log, select, text } from "@clack/prompts";
import type { Capture } from "../../model/capture.ts";
import { CLASSIFICATIONS, type Classification } from "../../model/constants.ts";
import { isOwnedByClone } from "../../model/entry.ts";
import { isMilestoneId } from "../../plan/ids.ts";
import { escapeUnprintable, toSingleLine } from "../../system/text.ts";
import { findChoiceError, parseTriageChoice, type TriageChoice } from "../../triage/decision.ts";
import { findCurrentProposal } from "../../triage/proposals.ts";
import { getTerminalStyle, renderColoredDiff } from "../views/style.ts";
import type { TriageRun } from "./triage-run.ts";

const CLASS_DESCRIPTIONS: Record<Classification, string> = {
  note: "nothing to do",
  defer: "for a later slice or milestone",
  "quick-task": "a small job, outside the plan",
  inject: "one more task in this slice",
  replan: "this slice's open tasks must change",
};

type PromptResult = TriageChoice | "skip" | "quit";

/** Prompts for a decision on each pending capture, and stores it at once: quitting loses none. */
export async function triageInteractively(triage: TriageRun): Promise<"quit" | "done"> {
  const captures = triage.getPendingCaptures();
  let answer: PromptResult | undefined;
  for (const [index, capture] of captures.entries()) {
    if (!triage.getPendingCaptures().some(({ id }) => id === capture.id)) continue;
    const author = isOwnedByClone(capture, triage.workspace.ledger.clone)
      ? ""
      : `, from ${toSingleLine(capture.author)} in another clone`;
    log.step(
      `${capture.id} (${index + 1} of ${captures.length}${author})\n${escapeUnprintable(capture.text)}`,
    );
    answer = await promptForDecision(triage, capture);
    if (answer === "quit") break;
    if (answer !== "skip") await triage.applyChoices(new Map([[capture.id, answer]]));
  }
  triage.finishRun();
  return answer === "quit" ? answer : "done";
}

async function promptForDecision(triage: TriageRun, capture: Capture): Promise<PromptResult> {
  const { classification, rationale, target } =
    findCurrentProposal(triage.workspace, capture) ?? {};
  if (rationale)
    log.info(
      `${classification ? `Proposed: ${classification}` : "No proposal"} — ${toSingleLine(rationale)}`,
    );
  const proposal = classification && { classification, rationale, target };
  let choice: PromptResult | undefined =
    proposal && !findChoiceError(proposal, triage.workspace.plan) ? proposal : undefined;
  for (let isProposal = choice !== undefined; ; isProposal = false) {
    choice ??= await promptForClassification(triage);
    if (typeof choice === "string") return choice;
    const diff = triage.computeDiff(new Map([[capture.id, choice]]));
    if (!diff && !isProposal) return choice;
    if (diff) log.message(renderColoredDiff(diff, getTerminalStyle(triage.context.out)).trimEnd());
    const action = await select({
      message: `Triage it as ${choice.classification}?`,
      options: [
        { value: "confirm", label: "Confirm" },
        { value: "change", label: "Change the class" },
        { value: "skip", label: "Skip", hint: "it stays pending" },
      ] as const,
    });
    if (isCancel(action)) return "quit";
    if (action !== "change") return action === "confirm" ? choice : action;
    choice = undefined;
  }
}

async function promptForClassification({ workspace: { plan } }: TriageRun): Promise<PromptResult> {
  const allowedClasses = CLASSIFICATIONS.filter(
    (classification) => !findChoiceError({ classification }, plan),
  );
  const selection = await select<Classification | "skip">({
    message: "What is it?",
    options: [
      { value: "skip", label: "Skip", hint: "it stays pending" },
      ...allowedClasses.map((value) => ({ value, label: value, hint: CLASS_DESCRIPTIONS[value] })),
    ],
  });
  if (isCancel(selection)) return "quit";
  if (selection !== "defer") return selection === "skip" ? selection : parseTriageChoice(selection);
  const target = await text({
    message: "To which milestone? Leave it empty for none in particular.",
    validate(input = "") {
      const id = input.trim();
      if (id === "") return undefined;
      return isMilestoneId(id)
        ? findChoiceError(parseTriageChoice(selection, id), plan)?.message
        : "Name one such as M004.";
    },
  });
  return isCancel(target) ? "quit" : parseTriageChoice(selection, target.trim() || undefined);
}

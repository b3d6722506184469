import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import type { Capture } from "../../model/capture.ts";
import { GsdError, isSystemError } from "../../system/errors.ts";
import { MAX_ANSWER_BYTES, parseTriageAnswer } from "../../triage/answer.ts";
import { listOwnPendingCaptures, recordProposals } from "../../triage/proposals.ts";
import { buildPromptInput } from "../../units/build-prompt-input.ts";
import { createTriageUnit } from "../../units/definitions/triage-captures.ts";
import { buildTriagePrompt } from "../../units/prompt/triage.ts";
import { readTextStream } from "../text-input.ts";
import type { TriageRun } from "./triage-run.ts";

/* `triage --prompt` and `triage --answer`: the calling agent acts as the classifier. */

const CLASSIFIER_NAME = "agent";
const MAX_CAPTURE_COUNT = 50;

export function printTriagePrompt(triage: TriageRun): void {
  const { workspace, context, options } = triage;
  const { out, packageDir } = context;
  // Captures that an earlier answer classified come last, so repeated prompts reach all of them.
  const getPromptPriority = ({ state }: Capture): number =>
    Number(state.proposals.at(-1)?.by !== CLASSIFIER_NAME);
  const captures = triage
    .filterRequested(listOwnPendingCaptures(workspace))
    .toSorted((a, b) => getPromptPriority(b) - getPromptPriority(a));
  if (captures.length === 0)
    return options.json ? out.printJson({ type: "none" }) : out.print("No captures are pending.");
  const unit = createTriageUnit(workspace.plan, captures.slice(0, MAX_CAPTURE_COUNT));
  const prompt = buildTriagePrompt(buildPromptInput(workspace, unit, packageDir, "conversation"));
  if (options.json) out.printJson({ type: unit.type, prompt, files: [] });
  else out.print(prompt.trimEnd());
  if (captures.length > MAX_CAPTURE_COUNT)
    out.printHint(
      `the prompt has ${MAX_CAPTURE_COUNT} of ${captures.length} captures; after --answer, run --prompt again for the rest`,
    );
}

export async function recordTriageAnswer(triage: TriageRun, file: string): Promise<void> {
  const { workspace, context } = triage;
  const text = await readAnswer(file === "-" ? undefined : resolve(context.cwd, file));
  const { proposals, problems } = await parseTriageAnswer(
    text,
    triage.filterRequested(listOwnPendingCaptures(workspace)),
  );
  if (proposals.length === 0 && problems.length > 0) {
    throw new GsdError({
      code: "bad-answer",
      data: {},
      message: "no part of the answer could be used",
      details: problems.map(({ message }) => message),
      hint: "`git gsd triage --prompt` shows the captures and the format",
    });
  }
  for (const { message } of problems) context.out.warn(`ignored in the answer: ${message}`);
  triage.reportResolved(recordProposals(workspace, proposals, CLASSIFIER_NAME));
}

async function readAnswer(path: string | undefined): Promise<string> {
  const createBadAnswerError = (message: string): GsdError =>
    new GsdError({
      code: "bad-answer",
      data: {},
      message,
      hint: "specify a file that contains the JSON answer, or `-` for standard input",
    });
  const createAnswerTooLongError = (): GsdError =>
    createBadAnswerError(`the answer is over the limit of ${MAX_ANSWER_BYTES / 2 ** 20} MiB`);
  try {
    return await readTextStream(
      path ? createReadStream(path) : process.stdin,
      MAX_ANSWER_BYTES,
      createAnswerTooLongError,
    );
  } catch (error) {
    throw isSystemError(error, "ENOENT", "EISDIR", "EACCES")
      ? createBadAnswerError(`cannot read the file ${path}`)
      : error;
  }
}

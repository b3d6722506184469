import { runAgent } from "../agents/run.ts";
import type { Capture } from "../model/capture.ts";
import { CLASSIFICATIONS } from "../model/constants.ts";
import { GsdError, isGsdError } from "../system/errors.ts";
import { withTempDirectory } from "../system/temp-directory.ts";
import { formatCount } from "../system/text.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { parseTriageAnswer, type AnswerProblem } from "../triage/answer.ts";
import { listCapturesWithoutModelProposal, recordProposals } from "../triage/proposals.ts";
import { buildPromptInput } from "../units/build-prompt-input.ts";
import { createTriageUnit } from "../units/definitions/triage-captures.ts";
import { listEntryIds, type Unit } from "../units/model.ts";
import { SECTION_BUDGETS } from "../units/prompt/sections.ts";
import { buildTriagePrompt } from "../units/prompt/triage.ts";
import { Job } from "./job.ts";
import { runJobExclusively, type JobRunner } from "./run-exclusive.ts";
import { recordTriagedCaptures } from "./triaged-captures.ts";

const MAX_BATCH_SIZE = 25;
const MAX_DETAIL_COUNT = 20;

/** Creates a strict JSON Schema object: every property is required, and no other is allowed. */
const createStrictObjectSchema = (properties: object): object => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const ANSWER_SCHEMA = createStrictObjectSchema({
  captures: {
    type: "array",
    items: createStrictObjectSchema({
      id: { type: "string" },
      classification: { type: "string", enum: [...CLASSIFICATIONS, "unsure"] },
      rationale: { type: "string" },
      target: { type: ["string", "null"] },
    }),
  },
});

/**
 * Classifies the unit's captures that have no model proposal, and records their ids for
 * `drainTriagedCaptures`. Throws `bad-answer` if any remain unclassified.
 */
export function runModelTriage(
  workspace: Workspace,
  runner: JobRunner,
  unit: Unit,
): Promise<boolean> {
  const job = new Job(workspace.repo, unit);
  const requestedIds = new Set(listEntryIds(unit));
  const listUntriagedCaptures = (): Capture[] =>
    listCapturesWithoutModelProposal(workspace).filter(({ id }) => requestedIds.has(id));
  return runJobExclusively(workspace, runner, job, async () => {
    const problems: AnswerProblem[] = [];
    for (const batch of splitIntoBatches(listUntriagedCaptures())) {
      problems.push(...(await classifyBatch(workspace, runner, job, batch)));
    }
    const untriagedIds = listUntriagedCaptures().map(({ id }) => id);
    if (untriagedIds.length === 0) return job.clearFailure();
    const unreportedIds = untriagedIds.filter(
      (id) => !problems.some((problem) => problem.captureId === id),
    );
    throw new GsdError({
      code: "bad-answer",
      data: { failedIds: untriagedIds.length < requestedIds.size ? untriagedIds : undefined },
      message: `the agent's answer leaves ${formatCount(untriagedIds.length, "capture")} pending`,
      details: [
        ...problems.map(({ message }) => message),
        ...unreportedIds.map((id) => `${id} is missing from it`),
      ].slice(0, MAX_DETAIL_COUNT),
      hint: formatRetryHint(job),
    });
  });
}

/** Splits `captures` into batches small enough that no text is truncated in the prompt. */
function splitIntoBatches(captures: Capture[]): Capture[][] {
  const batches: Capture[][] = [];
  let remainingLength = 0;
  for (const capture of captures) {
    const lastBatch = batches.at(-1);
    const fitsLastBatch =
      lastBatch && lastBatch.length < MAX_BATCH_SIZE && capture.text.length <= remainingLength;
    if (fitsLastBatch) lastBatch.push(capture);
    else batches.push([capture]);
    remainingLength =
      (fitsLastBatch ? remainingLength : SECTION_BUDGETS.instructions) - capture.text.length;
  }
  return batches;
}

/** Stores the model's proposals for `batch`, and returns the problems in its answer. */
async function classifyBatch(
  workspace: WorkspaceView,
  runner: JobRunner,
  job: Job,
  batch: Capture[],
): Promise<AnswerProblem[]> {
  const { agent, packageDir, signal } = runner;
  const unit = createTriageUnit(workspace.plan, batch);
  const request = {
    env: workspace.repo.env,
    unit: unit.type,
    prompt: buildTriagePrompt(buildPromptInput(workspace, unit, packageDir, "headless")),
    answerSchema: ANSWER_SCHEMA,
    logFile: job.logFile,
    signal,
  };
  const answer = await runner.showProgress(
    { unit },
    withTempDirectory((cwd) => runAgent(agent, { ...request, cwd, access: "answer" })),
  );
  const { proposals, problems } = await parseTriageAnswer(answer, batch).catch((error: unknown) => {
    if (!isGsdError(error)) throw error;
    const message = `agent '${agent.name}' failed: ${error.message}`;
    throw error.withText({ message, hint: formatRetryHint(job) });
  });
  // Refresh only the ledger, so that each proposal is recorded for the slice that the model saw.
  workspace.ledger.refresh();
  const pendingIds = new Set(listCapturesWithoutModelProposal(workspace).map(({ id }) => id));
  const pendingProposals = proposals.filter(({ id }) => pendingIds.has(id));
  recordTriagedCaptures(workspace.repo, recordProposals(workspace, pendingProposals, agent.name));
  return problems;
}

const formatRetryHint = ({ logFile }: Job): string =>
  `\`git gsd triage\` asks again; its output is in ${logFile}`;

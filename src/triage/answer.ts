import * as z from "zod/mini";
import type { Capture } from "../model/capture.ts";
import { CLASSIFICATIONS } from "../model/constants.ts";
import { isMilestoneId, normalizePlanId } from "../plan/ids.ts";
import { maskSecrets } from "../secrets/mask.ts";
import { GsdError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import { STOP_RATIONALE } from "./built-in.ts";
import { isStopRequest } from "./classifier/stop.ts";
import type { Proposal } from "./proposals.ts";

export const MAX_ANSWER_BYTES = 4 * 1024 * 1024;
const MAX_RATIONALE_LENGTH = 300;

const lowerCaseSchema = z.pipe(
  z.string(),
  z.transform((text) => text.trim().toLowerCase()),
);
const answerSchema = z.object({ captures: z.array(z.unknown()) });
const idSchema = z.object({ id: lowerCaseSchema });
const itemSchema = z.object({
  classification: z.pipe(lowerCaseSchema, z.enum([...CLASSIFICATIONS, "unsure"])),
  rationale: z.string(),
  target: z.nullish(z.string().check(z.refine((text) => text === "" || isMilestoneId(text)))),
});

/** A part of an answer that was ignored. */
export interface AnswerProblem {
  /** The capture that stays pending because of it. */
  captureId?: string;
  message: string;
}

export interface TriageAnswer {
  proposals: Proposal[];
  problems: AnswerProblem[];
}

/**
 * Parses a model's answer about `requestedCaptures`. Throws `bad-answer` if `text` has no JSON
 * object with a `captures` array.
 */
export async function parseTriageAnswer(
  text: string,
  requestedCaptures: Capture[],
): Promise<TriageAnswer> {
  const capturesById = new Map(
    requestedCaptures.map((capture) => [capture.id.toLowerCase(), capture]),
  );
  const proposalsById = new Map<string, Proposal[]>();
  const problems: AnswerProblem[] = [];
  for (const item of parseAnswerItems(text)) {
    const id = idSchema.safeParse(item).data?.id;
    const capture = capturesById.get(id ?? "");
    const parseResult = itemSchema.safeParse(item);
    if (!capture)
      problems.push({
        message: id ? `'${formatExcerpt(id, 30)}' is not a pending capture` : "an item has no id",
      });
    else if (!parseResult.success)
      problems.push({
        captureId: capture.id,
        message: `${capture.id} has no valid ${String(parseResult.error.issues[0]?.path[0])}`,
      });
    else
      proposalsById
        .getOrInsert(capture.id, [])
        .push(await createProposal(capture, parseResult.data));
  }
  const proposals: Proposal[] = [];
  for (const [id, candidates] of proposalsById) {
    const classifications = new Set(candidates.map(({ classification }) => classification));
    if (classifications.size === 1) proposals.push(...candidates.slice(0, 1));
    else problems.push({ captureId: id, message: `${id} has more than one class` });
  }
  return { proposals, problems };
}

async function createProposal(
  { id, text }: Capture,
  item: z.infer<typeof itemSchema>,
): Promise<Proposal> {
  const { classification, target } = item;
  if (isStopRequest(text)) return { id, rationale: STOP_RATIONALE };
  const rationale = formatExcerpt((await maskSecrets(item.rationale)).text, MAX_RATIONALE_LENGTH);
  return classification === "unsure"
    ? { id, rationale }
    : { id, classification, rationale, target: target ? normalizePlanId(target) : undefined };
}

/** Returns the `captures` array in `text`. Models often wrap the JSON in a code fence or prose. */
function parseAnswerItems(text: string): unknown[] {
  const startOffset = text.search(/\{\s*"captures"/);
  const json = text.slice(
    startOffset < 0 ? text.indexOf("{") : startOffset,
    text.lastIndexOf("}") + 1,
  );
  try {
    return answerSchema.parse(JSON.parse(json)).captures;
  } catch {
    throw new GsdError({
      code: "bad-answer",
      data: {},
      message: `the answer is not JSON with a list of "captures": ${text.trim() ? `'${formatExcerpt(text)}'` : "it is empty"}`,
      hint: "`git gsd triage --prompt` shows the format",
    });
  }
}

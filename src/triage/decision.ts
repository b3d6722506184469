import { CLASSIFICATIONS, type Classification } from "../model/constants.ts";
import type { EventData } from "../model/schema.ts";
import { parseDraftCaptureIds } from "../plan/draft.ts";
import { assertMilestoneId, normalizePlanId } from "../plan/ids.ts";
import { findMilestone, isDraft, type Plan } from "../plan/plan.ts";
import { createUsageError, GsdError } from "../system/errors.ts";
import { formatRoadmapProgress, getSliceKey } from "./plan-context.ts";

/** The resolution that the user or a classifier requests for a capture. */
export interface TriageChoice {
  classification: Classification;
  rationale?: string;
  /** The milestone to defer it to. */
  target?: string;
}

export type TriageDecision = Extract<EventData, { type: "confirmed" }>;

export const HUMAN_DECIDER = "a person";

/** Returns false for `note` and `defer`, which do not change work in progress. */
export const needsConfirmation = (classification: Classification): boolean =>
  classification !== "note" && classification !== "defer";

export function parseTriageChoice(
  className: string,
  target?: string,
  rationale?: string,
): TriageChoice {
  const classification = CLASSIFICATIONS.find((name) => name === className.toLowerCase());
  if (!classification)
    throw createUsageError(
      `'${className}' is not a class`,
      `choose one of ${CLASSIFICATIONS.join(", ")}`,
    );
  if (target !== undefined && classification !== "defer") {
    throw createUsageError("--to requires --as defer", "use `--as defer --to M004`");
  }
  if (target !== undefined) assertMilestoneId(target);
  return { classification, rationale, target: target && normalizePlanId(target) };
}

/** Returns a `cannot-resolve` error if the choice cannot be applied to `plan`. */
export function findChoiceError(
  { classification, target }: TriageChoice,
  plan: Plan,
): GsdError | undefined {
  const createError = (cause: string, hint: string): GsdError =>
    new GsdError({ code: "cannot-resolve", message: `cannot ${classification}: ${cause}`, hint });
  if (classification === "inject" || classification === "replan") {
    if (!plan.slice)
      return createError(
        "no slice is active",
        "triage it as quick-task or defer, or start a plan with `git gsd queue`",
      );
    if (plan.slice.has("PLAN")) return undefined;
    return createError(
      `${getSliceKey(plan)} has no plan yet`,
      "defer it, and it will be included when that slice is planned",
    );
  }
  const milestone = target === undefined ? undefined : findMilestone(plan, target);
  return milestone?.state === "complete"
    ? createError(`${milestone.id} is complete`, "name a later milestone")
    : undefined;
}

/**
 * Returns the `confirmed` event for `choice` without executing it. Throws `cannot-resolve` if it
 * cannot be applied to `plan`.
 */
export function createTriageDecision(
  choice: TriageChoice,
  plan: Plan,
  decidedBy: string,
): TriageDecision {
  const error = findChoiceError(choice, plan);
  if (error) throw error;
  const { classification, rationale } = choice;
  const slice = getSliceKey(plan);
  const commonFields = {
    type: "confirmed",
    classification,
    rationale,
    slice,
    by: decidedBy,
  } as const;
  switch (classification) {
    case "note":
      return { ...commonFields, resolution: "kept as a note" };
    case "quick-task":
      return { ...commonFields, resolution: "queued as a quick task" };
    case "inject":
      return { ...commonFields, resolution: `to be injected into ${slice}` };
    case "replan":
      return { ...commonFields, resolution: `to trigger a replan of ${slice}` };
    case "defer":
      return {
        ...commonFields,
        ...createDeferralFields(choice.target, plan),
        progress: formatRoadmapProgress(plan),
      };
  }
}

function createDeferralFields(
  requestedTarget: string | undefined,
  plan: Plan,
): Pick<TriageDecision, "resolution" | "target" | "needsDraft"> {
  if (requestedTarget === undefined) return { resolution: "deferred to a future slice" };
  const milestone = findMilestone(plan, requestedTarget);
  const target = milestone?.id ?? requestedTarget;
  // Append only to a draft that already lists deferred captures, never to a handwritten one.
  const isOpenDraft = milestone?.state === "open" && isDraft(milestone);
  const needsDraft =
    !milestone || (isOpenDraft && parseDraftCaptureIds(milestone.read("CONTEXT-DRAFT")).length > 0);
  return { resolution: `deferred to ${target}`, target, needsDraft: needsDraft || undefined };
}

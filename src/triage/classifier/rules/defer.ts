import { extractMilestoneIds, normalizePlanId, parseIdNumber } from "../../../plan/ids.ts";
import {
  findFeature,
  findRequestPhrase,
  type ClauseFeatures,
  type FeatureName,
} from "../features.ts";
import { createWordSet } from "../phrases.ts";
import { listUpcomingItems, TITLE_WORD_WEIGHT } from "../topics.ts";
import type { PlanContext } from "../types.ts";
import { formatTopicMatch, quotePhrase, type RuleInput, type RuleResult } from "./rule.ts";

/** Words that add no subject to a deferral: "worth a look later". */
const FILLER_WORDS = createWordSet(`
  save keep mind leave put move push revisit look think consider come back tackle handle deal add try
  idea thought note nice good cool fun great worth need want fine belongs fits goes wait feature fix
  totally certainly strictly purely obviously perhaps possibly far way
`);

/** Features that prevent a deferral unless the author defers explicitly. */
const URGENT_FEATURES: FeatureName[] = [
  "urgency",
  "requirement",
  "defect",
  "security",
  "smallEdit",
  "complaint",
  "symptom",
];

const STORAGE_VERBS = createWordSet("save store keep cache");

const isFillerOnly = ({ contentWords }: ClauseFeatures): boolean =>
  contentWords.every((word) => FILLER_WORDS.has(word));

function isUpcomingId(id: string, plan: PlanContext): boolean {
  if (listUpcomingItems(plan).some((item) => item.id.split("-")[0] === id)) return true;
  const activeItem = id.startsWith("M") ? plan.milestone : plan.slice;
  return parseIdNumber(id) > parseIdNumber(activeItem?.id ?? "");
}

/**
 * Returns the slice or milestone id that a clause defers to. An earlier id is only a reference,
 * unless the clause defers explicitly.
 */
function findTargetId({ getFeature }: ClauseFeatures, plan: PlanContext): string | undefined {
  const id = normalizePlanId(/[ms]\d+/.exec(getFeature("targetId") ?? "")?.[0] ?? "");
  return id && (getFeature("deferral") ?? isUpcomingId(id, plan)) ? id : undefined;
}

/** Returns true for "could", "maybe" and "we should". A plain "should" counts as an imperative. */
const isTentative = ({ getFeature, words }: ClauseFeatures): boolean =>
  getFeature("suggestion") !== undefined &&
  (getFeature("suggestion") !== "should" || words.includes("we"));

/**
 * Returns the phrase with which `clause` defers work. Ignores phrases that only state when
 * something happens.
 */
function findDeferralPhrase(clause: ClauseFeatures, plan: PlanContext): string | undefined {
  const { getFeature, words, isStatement, imperative, isInSubject, isAtEnd } = clause;
  const explicitDeferral =
    getFeature("deferral") ?? getFeature("lowPriority") ?? findTargetId(clause, plan);
  if (explicitDeferral) return explicitDeferral;
  if (isFillerOnly(clause))
    return getFeature("later") ?? getFeature("distantFuture") ?? getFeature("condition");
  if (getFeature("defect") ?? getFeature("complaint")) return undefined;
  const hasRequest = findRequestPhrase([clause]) !== undefined;
  if (isTentative(clause) || (hasRequest && words.includes("we"))) {
    return getFeature("later") ?? getFeature("distantFuture") ?? getFeature("condition");
  }
  const isLaterApplicable = isAtEnd("later")
    ? hasRequest || !isStatement
    : isInSubject("later") && imperative;
  return isLaterApplicable ? getFeature("later") : getFeature("condition");
}

const isUrgent = (clause: ClauseFeatures): boolean =>
  !!(clause.getFeature("defect") ?? clause.getFeature("complaint")) ||
  (!!findRequestPhrase([clause]) && !isTentative(clause));

/**
 * Returns true if `otherClauses` may contain work that the deferral does not cover. "Dark mode,
 * someday" has one subject; "fix the totals, the styling can wait" has two.
 */
function hasUndeferredWork(
  deferringClauses: ClauseFeatures[],
  otherClauses: ClauseFeatures[],
): boolean {
  const subjectClauses = otherClauses.filter(
    (clause) => !isFillerOnly(clause) && !clause.getFeature("positiveOutcome"),
  );
  const hasOwnSubject = deferringClauses.every(
    (clause) => !isFillerOnly(clause) && !clause.getFeature("condition"),
  );
  return hasOwnSubject
    ? subjectClauses.length > 0
    : subjectClauses.length > 1 && subjectClauses.some(isUrgent);
}

/**
 * Returns `defer` if the author defers the whole capture, or `unsure` if part of it may be current
 * work.
 */
export function matchDeferRule({ text, clauses, plan, current }: RuleInput): RuleResult {
  const deferringClauses = clauses.filter((clause) => findDeferralPhrase(clause, plan));
  const [firstClause] = deferringClauses;
  if (!firstClause || findFeature(clauses, "urgency")) return undefined;

  const targetId = deferringClauses.map((clause) => findTargetId(clause, plan)).findLast(Boolean);
  const explicitDeferral = targetId ?? findFeature(deferringClauses, "deferral");
  if (!explicitDeferral && findFeature(clauses, "defect", "security", "smallEdit"))
    return undefined;

  const otherClauses = clauses.filter((clause) => !findDeferralPhrase(clause, plan));
  // A defect next to the deferral phrase may make it urgent: "it fails in a later release".
  const descriptiveClauses = deferringClauses.filter(
    ({ getFeature, imperative }) =>
      !(getFeature("targetId") && (imperative ?? getFeature("deferral"))),
  );
  const defectPhrase =
    findFeature(clauses, "security") ??
    findFeature(descriptiveClauses, "defect") ??
    (explicitDeferral ? undefined : findFeature(otherClauses, "complaint"));
  // "Save the card for later" may describe product behavior in this slice.
  const isProductBehavior =
    !explicitDeferral &&
    clauses.length === 1 &&
    STORAGE_VERBS.has(firstClause.imperative ?? "") &&
    current;
  if (hasUndeferredWork(deferringClauses, otherClauses) || defectPhrase || isProductBehavior)
    return "unsure";

  const target = targetId && extractMilestoneIds(text).find((id) => id.startsWith(targetId));
  const rationale = targetId
    ? `names ${target ?? targetId} as its place`
    : `puts it off: ${quotePhrase(findDeferralPhrase(firstClause, plan) ?? "")}`;
  return { classification: "defer", rationale, ...(target && { target }) };
}

/**
 * Returns `defer` for a suggestion unrelated to the active slice: a speculative one, or one that
 * matches an upcoming slice or milestone.
 */
export function matchOutOfScopeRule({ clauses, current, ahead }: RuleInput): RuleResult {
  const isSuggestion =
    findRequestPhrase(clauses) ?? clauses.every(({ isStatement }) => !isStatement);
  const weight = current?.weight ?? 0;
  if (!isSuggestion || findFeature(clauses, ...URGENT_FEATURES)) return undefined;
  if (ahead && ahead.weight > TITLE_WORD_WEIGHT + weight) {
    return {
      classification: "defer",
      rationale: `belongs with ${formatTopicMatch(ahead)}, which comes later`,
    };
  }
  const speculativePhrase = findFeature(clauses, "speculative");
  if (!speculativePhrase || weight >= TITLE_WORD_WEIGHT) return undefined;
  return {
    classification: "defer",
    rationale: `only toys with an idea: ${quotePhrase(speculativePhrase)}`,
  };
}

import { findFeature, findRequestPhrase, type FeatureName } from "../features.ts";
import { isNounPhrase } from "../grammar.ts";
import { createWordSet } from "../phrases.ts";
import { TITLE_WORD_WEIGHT } from "../topics.ts";
import {
  formatTopicMatch,
  isAboutProduct,
  quotePhrase,
  type RuleInput,
  type RuleResult,
} from "./rule.ts";

const EDIT_VERBS = createWordSet("change make set swap use replace move");
const FILE_NAME_PATTERN = /\w\.[a-z]+$/;
const MAX_FILE_EDIT_WORD_COUNT = 5;

/** Features that indicate a statement is not about a product defect. */
const NOTE_FEATURES: FeatureName[] = [
  "reference",
  "positiveOutcome",
  "noAction",
  "workplace",
  "staticFact",
];
const EXTERNAL_FEATURES: FeatureName[] = [...NOTE_FEATURES, "infrastructure", "neutralStatement"];

/**
 * Features that earlier rules matched without returning a result. A suggestion with one of them may
 * be meant for later.
 */
const UNRESOLVED_FEATURES: FeatureName[] = [
  "timing",
  "later",
  "distantFuture",
  "condition",
  "abandon",
];

/**
 * Returns the phrase that makes a statement a complaint, unless its subject is external to the
 * product.
 */
function findComplaintPhrase(input: RuleInput): string | undefined {
  const { clauses } = input;
  if (!isAboutProduct(input) && findFeature(clauses, "opener", ...EXTERNAL_FEATURES))
    return undefined;
  const positivePhrase = findFeature(clauses, "positiveOutcome", "noAction");
  return (
    findFeature(clauses, "complaint") ??
    (positivePhrase ? undefined : findFeature(clauses, "symptom"))
  );
}

/** Returns the reason why a capture with no request and no defect may still be work. */
function findImplicitWorkReason(input: RuleInput): string | undefined {
  const { clauses, subject } = input;
  const [firstClause] = clauses;
  const questions = clauses.filter(({ isQuestion }) => isQuestion);
  if (questions.length > 0) {
    const gapPhrase = findFeature(questions, "gapQuestion");
    return gapPhrase
      ? `points at a gap (${quotePhrase(gapPhrase)})`
      : subject && "questions work in progress";
  }
  if (!firstClause || (firstClause.isInSubject("infrastructure") && !subject)) return undefined;
  const complaint = findComplaintPhrase(input);
  if (complaint) return `reads like a complaint (${quotePhrase(complaint)})`;
  if (findFeature(clauses, "calendar", ...EXTERNAL_FEATURES)) return undefined;
  if (subject ?? clauses.some(({ isInSubject }) => isInSubject("product"))) {
    return "tells how the product behaves";
  }
  const isListItem =
    clauses.length === 1 &&
    firstClause.words.length > 2 &&
    firstClause.contentWords.length > 1 &&
    isNounPhrase(firstClause.words);
  return isListItem && !firstClause.getFeature("opener") ? "names something to build" : undefined;
}

function findWorkReason(input: RuleInput): string | undefined {
  const { clauses } = input;
  const request = findRequestPhrase(clauses);
  if (request) return `asks for work (${quotePhrase(request)})`;
  // "Thanks for fixing the crash" does not report a defect.
  const defectPhrase = findFeature(
    clauses.filter(({ getFeature }) => !getFeature("positiveOutcome")),
    "security",
    "defect",
  );
  if (defectPhrase) return `reports a fault (${quotePhrase(defectPhrase)})`;
  const urgencyPhrase =
    !findFeature(clauses, ...EXTERNAL_FEATURES) && findFeature(clauses, "urgency");
  return urgencyPhrase
    ? `is wanted now (${quotePhrase(urgencyPhrase)})`
    : findImplicitWorkReason(input);
}

/** Returns true if non-urgent work may be meant for later. */
function isPossiblyDeferred({ clauses, current, ahead }: RuleInput): boolean {
  if (findFeature(clauses, "urgency", "security", "defect", "requirement")) return false;
  const isCloserToUpcoming =
    !!ahead && ahead.weight >= TITLE_WORD_WEIGHT && ahead.weight > (current?.weight ?? 0);
  return (
    !!findFeature(clauses, ...UNRESOLVED_FEATURES) ||
    (isCloserToUpcoming && !findFeature(clauses, "complaint", "symptom"))
  );
}

/** Returns the phrase that marks the work as cosmetic, limited to one file, or maintenance. */
function findMaintenancePhrase({ clauses, current }: RuleInput): string | undefined {
  if (findFeature(clauses, "largeScope", "security", "urgency")) return undefined;
  const imperativeClauses = clauses.filter(({ imperative }) => imperative);
  const editClauses = imperativeClauses.filter(({ imperative = "" }) => EDIT_VERBS.has(imperative));
  const maintenancePhrase =
    findFeature(imperativeClauses, "maintenance") ?? findFeature(editClauses, "detail");
  if (maintenancePhrase && (current?.weight ?? 0) <= TITLE_WORD_WEIGHT) return maintenancePhrase;
  const contentWords = clauses.flatMap((clause) => clause.contentWords);
  const fileName =
    contentWords.length <= MAX_FILE_EDIT_WORD_COUNT
      ? contentWords.find((word) => FILE_NAME_PATTERN.test(word))
      : undefined;
  const rewordingVerb = editClauses.find(({ words }) => words.includes("_"))?.imperative;
  return clauses.length > 2
    ? undefined
    : (findFeature(clauses, "cosmetic") ?? rewordingVerb ?? fileName);
}

const createQuickTaskResult = (rationale: string): RuleResult => ({
  classification: "quick-task",
  rationale,
});

/** Returns `quick-task` for a small edit, and `inject` for other work in the active slice. */
export function matchWorkRule(input: RuleInput): RuleResult {
  const { clauses, plan, current } = input;
  const largeScopePhrase = findFeature(clauses, "largeScope");
  const workReason = findWorkReason(input);
  const smallEditPhrase = findFeature(clauses, "smallEdit");
  const notePhrase = !workReason && findFeature(clauses, ...NOTE_FEATURES);
  if (smallEditPhrase && !largeScopePhrase && !notePhrase)
    return createQuickTaskResult(`a small edit (${quotePhrase(smallEditPhrase)})`);
  if (!workReason || isPossiblyDeferred(input)) return undefined;
  if (!plan.slice)
    return largeScopePhrase
      ? undefined
      : createQuickTaskResult(`${workReason}, and no slice is active`);
  const maintenancePhrase = findMaintenancePhrase(input);
  if (maintenancePhrase)
    return createQuickTaskResult(
      `a chore (${quotePhrase(maintenancePhrase)}) that needs no change of plan`,
    );
  const locationSuffix = current
    ? `, close to ${formatTopicMatch(current)}`
    : ` while ${plan.slice.id} is active`;
  return { classification: "inject", rationale: workReason + locationSuffix };
}

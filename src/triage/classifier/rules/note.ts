import {
  findFeature,
  findRequestPhrase,
  type ClauseFeatures,
  type FeatureName,
} from "../features.ts";
import { isAboutProduct, quotePhrase, type RuleInput, type RuleResult } from "./rule.ts";

/** The weight of each feature as a note signal. A weight of 1 is not sufficient alone. */
const FEATURE_WEIGHTS: [FeatureName, number][] = [
  ["noAction", 4],
  ["reference", 2],
  ["positiveOutcome", 2],
  ["opener", 1],
  ["workplace", 1],
  ["calendar", 1],
  ["infrastructure", 1],
  ["staticFact", 1],
  ["neutralStatement", 1],
];

/** The minimum score of a note. Each penalty raises the threshold by the same amount. */
const BASE_SCORE_THRESHOLD = 2;

const hasExternalSubject = ({ isInSubject }: ClauseFeatures): boolean =>
  isInSubject("infrastructure") || isInSubject("workplace");

/**
 * Returns true if feature `name` signals a note in `clause`. `matterOfFact` counts only with an
 * external subject.
 */
const isNoteSignal = (name: FeatureName, clause: ClauseFeatures): boolean =>
  !!clause.getFeature(name) && (name !== "neutralStatement" || hasExternalSubject(clause));

const isUnexplained = (clause: ClauseFeatures): boolean =>
  clause.contentWords.length > 1 &&
  !FEATURE_WEIGHTS.some(([name]) => name !== "infrastructure" && isNoteSignal(name, clause));

const isContrastClause = ({ words }: ClauseFeatures): boolean =>
  words[0] === "but" || words[0] === "except";

function hasWorkSignal(clauses: ClauseFeatures[]): boolean {
  if (findRequestPhrase(clauses) ?? findFeature(clauses, "security", "urgency")) return true;
  if (clauses.some((clause) => clause.isQuestion || isContrastClause(clause))) return true;
  return (
    !findFeature(clauses, "noAction") &&
    !!findFeature(
      clauses,
      "defect",
      "complaint",
      "symptom",
      "finding",
      "smallEdit",
      "abandon",
      "replanning",
    )
  );
}

/**
 * Returns true if a product mention is not penalized: praise may name the product, and a fact about
 * staging may use the plan's words.
 */
function isProductMentionAllowed({ clauses, subject }: RuleInput): boolean {
  const contentClauses = clauses.filter(({ contentWords }) => contentWords.length > 0);
  if (
    findFeature(clauses, "noAction") ??
    contentClauses.every(({ getFeature }) => getFeature("positiveOutcome"))
  )
    return true;
  // "API" refers to a third-party API as often as to the product's own.
  const isThirdParty = clauses.every(
    ({ getFeature }) => (getFeature("product") ?? "api") === "api",
  );
  const isExternal = !subject && isThirdParty && contentClauses.every(hasExternalSubject);
  return isExternal && !!findFeature(clauses, "opener", "reference");
}

/** Returns `note` only on positive note signals, never just because work signals are absent. */
export function matchNoteRule(input: RuleInput): RuleResult {
  const { clauses } = input;
  if (hasWorkSignal(clauses)) return undefined;
  const signals = FEATURE_WEIGHTS.filter(([name]) =>
    clauses.some((clause) => isNoteSignal(name, clause)),
  );
  // "FYI staging…" and "FYI on Monday…" begin a bug report as often as a fact.
  const hasOnlySignal = (weakFeature: FeatureName): boolean =>
    signals.every(([name]) => name === "opener" || name === weakFeature);
  if (hasOnlySignal("infrastructure") || hasOnlySignal("calendar")) return undefined;

  const score = signals.reduce((sum, [, weight]) => sum + weight, 0);
  const hasProductMention = isAboutProduct(input) && !isProductMentionAllowed(input);
  const penaltyCount = clauses.filter(isUnexplained).length + Number(hasProductMention);
  if (score < BASE_SCORE_THRESHOLD * (1 + penaltyCount)) return undefined;

  const quotedPhrases = signals
    .slice(0, 2)
    .map(([name]) => quotePhrase(findFeature(clauses, name) ?? ""));
  return {
    classification: "note",
    rationale: `a remark (${quotedPhrases.join(", ")}) that asks for nothing`,
  };
}

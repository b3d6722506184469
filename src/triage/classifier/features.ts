import { splitClauses, type Clause } from "./clauses.ts";
import {
  findImperativeVerb,
  hasFiniteVerb,
  hasQuestionPrefix,
  hasTrailingNegation,
  isFunctionWord,
} from "./grammar.ts";
import {
  ABANDON_PHRASES,
  DETAIL_PHRASES,
  REPLACEMENT_PHRASES,
  REPLAN_PHRASES,
} from "./phrase-tables/direction.ts";
import { NON_ENGLISH_PHRASES } from "./phrase-tables/languages.ts";
import * as remarks from "./phrase-tables/remarks.ts";
import * as time from "./phrase-tables/time.ts";
import * as work from "./phrase-tables/work.ts";
import type { PhraseMatch, PhraseMatcher } from "./phrases.ts";

/**
 * Matched in this order, and each match is removed from the clause: "not urgent" does not also
 * match "not" or "urgent".
 */
const CONSUMING_FEATURES = {
  noAction: [remarks.NO_ACTION_PHRASES],
  reference: [remarks.REFERENCE_PHRASES],
  opener: [remarks.OPENER_PHRASES, NON_ENGLISH_PHRASES.opener],
  lowPriority: [time.LOW_PRIORITY_PHRASES],
  deferral: [time.DEFERRAL_PHRASES, NON_ENGLISH_PHRASES.deferral],
  urgency: [time.URGENCY_PHRASES, NON_ENGLISH_PHRASES.urgency],
  targetId: [time.TARGET_ID_PHRASES],
  later: [time.LATER_PHRASES],
  distantFuture: [time.DISTANT_FUTURE_PHRASES],
};

/** Matched against the remaining words, without removing them. */
const NON_CONSUMING_FEATURES = {
  timing: [time.TIMING_PHRASES],
  condition: [time.CONDITION_PHRASES],
  requirement: [work.REQUIREMENT_PHRASES, NON_ENGLISH_PHRASES.requirement],
  suggestion: [work.SUGGESTION_PHRASES, work.SPECULATIVE_PHRASES],
  speculative: [work.SPECULATIVE_PHRASES],
  defect: [work.DEFECT_PHRASES, NON_ENGLISH_PHRASES.defect],
  security: [work.SECURITY_PHRASES],
  complaint: [work.COMPLAINT_PHRASES, NON_ENGLISH_PHRASES.complaint],
  symptom: [work.SYMPTOM_PHRASES],
  finding: [work.FINDING_PHRASES],
  gapQuestion: [work.GAP_QUESTION_PHRASES],
  smallEdit: [work.SMALL_EDIT_PHRASES, NON_ENGLISH_PHRASES.smallEdit],
  cosmetic: [work.COSMETIC_PHRASES],
  maintenance: [work.MAINTENANCE_PHRASES],
  largeScope: [work.LARGE_SCOPE_PHRASES],
  replanning: [REPLAN_PHRASES],
  abandon: [ABANDON_PHRASES],
  replacement: [REPLACEMENT_PHRASES],
  detail: [DETAIL_PHRASES],
  positiveOutcome: [remarks.POSITIVE_OUTCOME_PHRASES],
  calendar: [remarks.CALENDAR_PHRASES],
  workplace: [remarks.WORKPLACE_PHRASES, NON_ENGLISH_PHRASES.workplace],
  infrastructure: [remarks.INFRASTRUCTURE_PHRASES],
  staticFact: [remarks.STATIC_FACT_PHRASES],
  neutralStatement: [remarks.NEUTRAL_STATEMENT_PHRASES],
  product: [remarks.PRODUCT_PHRASES],
};

export type FeatureName = keyof typeof CONSUMING_FEATURES | keyof typeof NON_CONSUMING_FEATURES;

const FEATURE_MATCHERS = Object.entries({ ...CONSUMING_FEATURES, ...NON_CONSUMING_FEATURES }) as [
  FeatureName,
  PhraseMatcher[],
][];

/** A clause's subject is approximated by this many leading content words. */
export const SUBJECT_WORD_COUNT = 2;

/**
 * The feature that each one becomes when negated: "not a someday thing" means `urgency`. Other features
 * are unaffected.
 */
const NEGATED_FEATURES: Partial<Record<FeatureName, FeatureName>> = {
  lowPriority: "urgency",
  deferral: "urgency",
  targetId: "urgency",
  later: "urgency",
  distantFuture: "urgency",
  noAction: "complaint",
  reference: "complaint",
  opener: "complaint",
  positiveOutcome: "complaint",
  replanning: "complaint",
  replacement: "complaint",
  smallEdit: "largeScope",
};

/** Features whose phrases may instead describe the product. */
const AMBIGUOUS_FEATURES: FeatureName[] = [
  "later",
  "distantFuture",
  "timing",
  "lowPriority",
  "noAction",
];

/**
 * Returns true if the match qualifies a noun ("low priority jobs") or a behavior ("let people pay
 * later").
 */
function isDescriptive({ before, after }: PhraseMatch): boolean {
  if (time.EMBEDDING_PHRASES(before)) return true;
  const [nextWord] = after;
  return (
    !!nextWord &&
    !isFunctionWord(nextWord) &&
    !findImperativeVerb(after) &&
    !after.some((word) => word === "would" || word === "could")
  );
}

export interface ClauseFeatures {
  /** Returns the phrase that matched feature `name`, if any. */
  getFeature(name: FeatureName): string | undefined;
  /** Returns true if feature `name` matched within the subject. */
  isInSubject(name: FeatureName): boolean;
  /** Returns true if no content word follows the match of feature `name`. */
  isAtEnd(name: FeatureName): boolean;
  /** The words that no feature has consumed. */
  words: string[];
  /** `words` without function words. */
  contentWords: string[];
  imperative?: string;
  isQuestion: boolean;
  isStatement: boolean;
}

const filterContentWords = (words: string[]): string[] =>
  words.filter((word) => !isFunctionWord(word));

function extractClauseFeatures(clause: Clause): ClauseFeatures {
  const matches = new Map<FeatureName, PhraseMatch>();
  let { words } = clause;
  for (const [featureName, matchers] of FEATURE_MATCHERS) {
    const match = matchers.reduce<PhraseMatch | undefined>(
      (firstMatch, matcher) => firstMatch ?? matcher(words),
      undefined,
    );
    if (!match) continue;
    const negatedFeature = NEGATED_FEATURES[featureName];
    if (negatedFeature && hasTrailingNegation(match.before)) {
      matches.set(negatedFeature, { ...match, phrase: `not ${match.phrase}` });
    } else if (!(AMBIGUOUS_FEATURES.includes(featureName) && isDescriptive(match))) {
      matches.set(featureName, match);
      if (featureName in CONSUMING_FEATURES) words = [...match.before, ...match.after];
    }
  }
  return {
    getFeature: (name) => matches.get(name)?.phrase,
    isInSubject: (name) =>
      matches.has(name) &&
      filterContentWords(matches.get(name)?.before ?? []).length < SUBJECT_WORD_COUNT,
    isAtEnd: (name) =>
      matches.has(name) && filterContentWords(matches.get(name)?.after ?? []).length === 0,
    words,
    contentWords: filterContentWords(words),
    imperative: findImperativeVerb(words),
    isQuestion: clause.hasQuestionMark || hasQuestionPrefix(words),
    isStatement: hasFiniteVerb(words),
  };
}

/** Returns the features of each clause of `captureText`. */
export const extractFeatures = (captureText: string): ClauseFeatures[] =>
  splitClauses(captureText).map(extractClauseFeatures);

/** Returns the matched phrase of the first of `names` that any clause has. */
export function findFeature(
  clauses: ClauseFeatures[],
  ...names: FeatureName[]
): string | undefined {
  for (const name of names) {
    const clause = clauses.find(({ getFeature }) => getFeature(name));
    if (clause) return clause.getFeature(name);
  }
  return undefined;
}

/** Returns the first requirement phrase, imperative verb or suggestion phrase in `clauses`. */
export const findRequestPhrase = (clauses: ClauseFeatures[]): string | undefined =>
  findFeature(clauses, "requirement") ??
  clauses.find(({ imperative }) => imperative)?.imperative ??
  findFeature(clauses, "suggestion");

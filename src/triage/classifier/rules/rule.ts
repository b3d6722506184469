import { formatExcerpt } from "../../../system/text.ts";
import { findFeature, type ClauseFeatures } from "../features.ts";
import { TITLE_WORD_WEIGHT, type TopicMatch, type Topics } from "../topics.ts";
import type { ClassifierResult, PlanContext } from "../types.ts";

/** The input of a classifier rule. */
export interface RuleInput extends Topics {
  text: string;
  clauses: ClauseFeatures[];
  plan: PlanContext;
  /** The active slice or task that matches the clauses' subject words. */
  subject?: TopicMatch;
}

/**
 * A classification, `unsure` to leave the capture to the user, or undefined to try the next rule.
 */
export type RuleResult = ClassifierResult | "unsure" | undefined;

/**
 * Returns true if the capture names a product component, or matches the active slice with at least
 * the weight of a title word.
 */
export const isAboutProduct = ({ clauses, current }: RuleInput): boolean =>
  findFeature(clauses, "product") !== undefined || (current?.weight ?? 0) >= TITLE_WORD_WEIGHT;

export const quotePhrase = (phrase: string): string => `"${formatExcerpt(phrase, 40)}"`;

export const formatTopicMatch = ({ item }: TopicMatch): string =>
  `${item.id} (${formatExcerpt(item.title, 40)})`;

import { extractFeatures, SUBJECT_WORD_COUNT } from "./features.ts";
import { matchDeferRule, matchOutOfScopeRule } from "./rules/defer.ts";
import { matchNoteRule } from "./rules/note.ts";
import { matchReplanRule } from "./rules/replan.ts";
import { matchWorkRule } from "./rules/work.ts";
import { isStopRequest } from "./stop.ts";
import { createTopicFinder } from "./topics.ts";
import type { ClassifierResult, PlanContext } from "./types.ts";

/** In priority order: the first rule that returns a result decides. */
const RULES = [matchDeferRule, matchReplanRule, matchNoteRule, matchOutOfScopeRule, matchWorkRule];

/**
 * Only this many characters are classified. The intent is in the first lines, and a pasted log
 * would only slow the classifier.
 */
const MAX_TEXT_LENGTH = 1000;

const isNoteOrDefer = ({ classification }: ClassifierResult): boolean =>
  classification === "note" || classification === "defer";

/**
 * Returns a function that classifies a capture's text, or returns undefined if no rule is
 * confident.
 */
export function createClassifier(
  plan: PlanContext,
): (text: string) => ClassifierResult | undefined {
  const findTopics = createTopicFinder(plan);
  return (captureText) => {
    const text = captureText.trim().slice(0, MAX_TEXT_LENGTH);
    const isFullText = text === captureText.trim();
    if (isStopRequest(text)) return undefined;
    const clauses = extractFeatures(text);
    const topics = findTopics(clauses.flatMap(({ contentWords }) => contentWords));
    const subjectTopics = findTopics(
      clauses.flatMap(({ contentWords }) => contentWords.slice(0, SUBJECT_WORD_COUNT)),
    );
    const input = { text, clauses, plan, ...topics, subject: subjectTopics.current };
    for (const rule of RULES) {
      const ruleResult = rule(input);
      if (!ruleResult) continue;
      // The truncated part may contain a request for work.
      return ruleResult === "unsure" || (!isFullText && isNoteOrDefer(ruleResult))
        ? undefined
        : ruleResult;
    }
    return undefined;
  };
}

import { findFeature, findRequestPhrase } from "../features.ts";
import { formatTopicMatch, quotePhrase, type RuleInput, type RuleResult } from "./rule.ts";

/** A name in mid-sentence, as in "use GraphQL instead of REST". */
const PROPER_NAME_PATTERN = /[a-z] [a-z]?[A-Z][A-Za-z]/;

/** Returns `replan` if the capture abandons the plan or an approach that the slice depends on. */
export function matchReplanRule({ text, clauses, plan, current }: RuleInput): RuleResult {
  const replanPhrase = findFeature(clauses, "replanning");
  if (!plan.slice) return replanPhrase ? "unsure" : undefined;
  if (replanPhrase) {
    return {
      classification: "replan",
      rationale: `questions the plan of ${plan.slice.id}: ${quotePhrase(replanPhrase)}`,
    };
  }
  if (findFeature(clauses, "smallEdit")) return undefined;

  const nonDetailClauses = clauses.filter((clause) => !findFeature([clause], "detail", "cosmetic"));
  // Without an imperative or a suggestion, "instead of" describes a bug's behavior.
  const replacementClauses = nonDetailClauses.filter(
    (clause) =>
      findRequestPhrase(clause.words[0] === "instead" ? clauses : [clause]) ??
      !clause.getFeature("replacement")?.includes("instead"),
  );
  const replacementPhrase = findFeature(replacementClauses, "replacement");
  const changePhrase = replacementPhrase ?? findFeature(nonDetailClauses, "abandon");
  if (!changePhrase || !(current ?? PROPER_NAME_PATTERN.test(text))) return undefined;
  const subject = current ? formatTopicMatch(current) : plan.slice.id;
  return {
    classification: "replan",
    rationale: `changes the approach of ${subject}: ${quotePhrase(changePhrase)}`,
  };
}

import { stemmer } from "stemmer";
import { expandContractions, tokenizeWords } from "./clauses.ts";
import { isFunctionWord } from "./grammar.ts";
import { createWordSet } from "./phrases.ts";

/** Interchangeable request words, ignored in comparisons. */
const REQUEST_WORDS = createWordSet(`
  add adding implement need needs needed want wants consider fix ought nice todo fyi btw remember support
`);

/** Function words that invert the meaning, so they are kept. */
const POLARITY_WORDS = createWordSet(`not no without before after off`);

/** Two texts differ if only one has such a stem: a number, a negation, a removal or a failure. */
const DISTINGUISHING_STEM_PATTERN =
  /\d|^(?:not|no|never|without|remov|delet|disabl|drop|test|document|fail|crash)$/;

/** The minimum fraction of their stems that two duplicates share. */
const MIN_SIMILARITY = 0.7;

/** A near-duplicate lacks few stems, so it contains at least one of a text's rarest stems. */
const RAREST_STEM_COUNT = 3;
const MAX_CANDIDATES_PER_STEM = 50;

function extractStems(text: string): Set<string> {
  const words = [...new Set(tokenizeWords(expandContractions(text)))];
  const significantWords = words.filter(
    (word) => POLARITY_WORDS.has(word) || !(isFunctionWord(word) || REQUEST_WORDS.has(word)),
  );
  return new Set(significantWords.map(stemmer));
}

function computeSimilarity(left: Set<string>, right: Set<string>): number {
  if (Math.min(left.size, right.size) < MIN_SIMILARITY * Math.max(left.size, right.size)) return 0;
  const [leftOnly, rightOnly] = [left.difference(right), right.difference(left)];
  if ([...leftOnly, ...rightOnly].some((stem) => DISTINGUISHING_STEM_PATTERN.test(stem))) return 0;
  // A substituted word ("login page", "signup page") is penalized twice.
  const substitutionCount = Math.min(leftOnly.size, rightOnly.size);
  return (left.size - leftOnly.size) / (left.size + rightOnly.size + substitutionCount);
}

/**
 * Returns a function that finds the id of a near-duplicate of `text` in `documents`, excluding
 * `ownId`.
 */
export function createDuplicateFinder(
  documents: { id: string; text: string }[],
): (text: string, ownId: string) => string | undefined {
  const documentsByStem = new Map<string, { id: string; stems: Set<string> }[]>();
  for (const { id, text } of documents) {
    const entry = { id, stems: extractStems(text) };
    for (const stem of entry.stems) documentsByStem.getOrInsert(stem, []).push(entry);
  }

  return (text, ownId) => {
    const stems = extractStems(text);
    const candidates = [...stems]
      .map((stem) => documentsByStem.get(stem) ?? [])
      .filter((postings) => postings.length > 1 || postings.some(({ id }) => id !== ownId))
      .sort((a, b) => a.length - b.length)
      .slice(0, RAREST_STEM_COUNT)
      .flatMap((postings) => postings.slice(0, MAX_CANDIDATES_PER_STEM))
      .filter(({ id }) => id !== ownId);
    const [bestMatch] = [...new Set(candidates)]
      .map((entry) => ({ id: entry.id, score: computeSimilarity(stems, entry.stems) }))
      .filter(({ score }) => score >= MIN_SIMILARITY)
      .sort((a, b) => b.score - a.score);
    return bestMatch?.id;
  };
}

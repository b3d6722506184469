/**
 * Tables of phrases, matched word by word. They are not regular expressions because compiling
 * that many would take longer than the rest of a hook. Phrases are separated by commas.
 *
 *     bug          the word, or (from three letters) the word with an s
 *     crash*  *ing any word with that prefix or suffix  m###   # is a digit
 *     is|are       either word                          [not]  an optional word
 *     ~            a gap of up to four words            ^  $   the start and end of the clause
 *     !us          the next word is not this one; at the start of a phrase, the word before it
 */
export type PhraseMatcher = (words: string[]) => PhraseMatch | undefined;

export interface PhraseMatch {
  phrase: string;
  before: string[];
  after: string[];
}

const MAX_GAP_WORD_COUNT = 4;

function matchesWord(pattern: string, word: string): boolean {
  if (pattern.includes("#"))
    return matchesWord(pattern.replaceAll("#", "0"), word.replace(/\d/g, "0"));
  if (pattern.endsWith("*")) return word.startsWith(pattern.slice(0, -1));
  if (pattern.startsWith("*")) return word.endsWith(pattern.slice(1));
  return pattern === word || (pattern.length > 2 && `${pattern}s` === word);
}

const matchesAnyAlternative = (alternatives: string, word: string | undefined): boolean =>
  word !== undefined && alternatives.split("|").some((pattern) => matchesWord(pattern, word));

/**
 * Returns the word index after the match of the slots at `wordIndex`, or -1 if they do not match.
 */
function matchSlots([slot, ...rest]: string[], words: string[], wordIndex: number): number {
  if (slot === undefined) return wordIndex;
  const matchRest = (count: number): number => matchSlots(rest, words, wordIndex + count);
  switch (slot.charAt(0)) {
    case "$":
      return wordIndex === words.length ? wordIndex : -1;
    case "!":
      return matchesAnyAlternative(slot.slice(1), words[wordIndex]) ? -1 : matchRest(0);
    case "[":
      return Math.max(
        matchesAnyAlternative(slot.slice(1, -1), words[wordIndex]) ? matchRest(1) : -1,
        matchRest(0),
      );
    case "~":
      return (
        Array.from({ length: MAX_GAP_WORD_COUNT + 1 }, (_, count) => matchRest(count)).find(
          (end) => end >= 0,
        ) ?? -1
      );
    default:
      return matchesAnyAlternative(slot, words[wordIndex]) ? matchRest(1) : -1;
  }
}

const isLookbehind = (slot: string): boolean => slot === "^" || slot.startsWith("!");

function matchPhraseAt(slots: string[], words: string[], wordIndex: number): number {
  const [firstSlot = ""] = slots;
  if (!isLookbehind(firstSlot)) return matchSlots(slots, words, wordIndex);
  const isLookbehindFailed =
    firstSlot === "^"
      ? wordIndex > 0
      : matchesAnyAlternative(firstSlot.slice(1), words[wordIndex - 1]);
  return isLookbehindFailed ? -1 : matchSlots(slots.slice(1), words, wordIndex);
}

/**
 * Returns the index key of `word`: its first three letters, or its first character in other
 * scripts.
 */
const getIndexKey = (word: string): string => /^[a-z]{1,3}/.exec(word)?.[0] ?? word.charAt(0);

function parsePhrasesWithKey(key: string, table: string): string[][] {
  const phrases: string[][] = [];
  for (let offset = table.indexOf(key); offset >= 0;) {
    const commaOffset = table.indexOf(",", offset);
    const end = commaOffset < 0 ? table.length : commaOffset;
    const slots = table
      .slice(table.lastIndexOf(",", offset) + 1, end)
      .trim()
      .split(" ");
    const firstSlot = slots.find((slot) => !isLookbehind(slot)) ?? "";
    if (firstSlot.split("|").some((word) => getIndexKey(word) === key)) phrases.push(slots);
    offset = table.indexOf(key, end);
  }
  return phrases;
}

const findCandidates = (key: string, table: string): string[][] =>
  (/\d/.test(key) ? [key, "#"] : [key]).flatMap((indexKey) => parsePhrasesWithKey(indexKey, table));

/** Returns a function that finds the leftmost, longest match of a phrase from `table`. */
export function createPhraseMatcher(table: string): PhraseMatcher {
  // Built lazily: a short capture needs few keys, and indexing every phrase takes milliseconds.
  const index = new Map<string, string[][]>();
  return (words) => {
    for (let wordIndex = 0; wordIndex < words.length; wordIndex++) {
      const key = getIndexKey(words[wordIndex] ?? "");
      const candidates = index.getOrInsertComputed(key, () => findCandidates(key, table));
      const end = candidates.reduce(
        (longestEnd, slots) => Math.max(longestEnd, matchPhraseAt(slots, words, wordIndex)),
        -1,
      );
      if (end < 0) continue;
      return {
        phrase: words.slice(wordIndex, end).join(" "),
        before: words.slice(0, wordIndex),
        after: words.slice(end),
      };
    }
    return undefined;
  };
}

export const createWordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

import { LETTER_PAIR_COSTS } from "./letter-pairs.ts";

const BOUNDARY_INDEX = 26;
const SEGMENT_PATTERN = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^]/g;
/** The cost of starting a segment, and the maximum cost of one letter of an acronym. */
const SEGMENT_BITS = 2;
const ACRONYM_LETTER_BITS = 5.5;
const MAX_SCORED_LENGTH = 256;

export const UUID_PATTERN = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

function computeWordCost(word: string): number {
  let [cost, row] = [0, BOUNDARY_INDEX];
  for (let index = 0; index <= word.length; index++) {
    const column = index < word.length ? (word.charCodeAt(index) | 32) - 97 : BOUNDARY_INDEX;
    cost += parseInt(LETTER_PAIR_COSTS[row]?.[column] ?? "0", 16);
    row = column;
  }
  return word.length <= 5 ? Math.min(cost, (word.length + 1) * ACRONYM_LETTER_BITS) : cost;
}

function computeSegmentCost(segment: string): number {
  if (/^[a-z]/i.test(segment)) return SEGMENT_BITS + computeWordCost(segment);
  if (/^\d/.test(segment)) return 2 * SEGMENT_BITS + segment.length * Math.log2(10);
  // A separator replaces the cost of starting the next segment.
  return /[-_./ ]/.test(segment) ? 0 : 10;
}

/**
 * Returns the log-likelihood ratio, in bits, of `token` being uniformly random rather than an
 * identifier made of words. Shannon entropy cannot separate the two at these lengths.
 */
export function scoreRandomness(token: string): number {
  // A repeated character is unlike a word, but is not random either.
  const sample = token.slice(0, MAX_SCORED_LENGTH).replace(/(.)\1{2,}/g, "$1");
  const alphabetSize =
    (/[a-z]/.test(sample) ? 26 : 0) +
    (/[A-Z]/.test(sample) ? 26 : 0) +
    (/\d/.test(sample) ? 10 : 0) +
    (/[^\w./+=-]/.test(sample) ? 20 : 2);
  let cost = 0;
  for (const segment of sample.match(SEGMENT_PATTERN) ?? []) cost += computeSegmentCost(segment);
  return cost - sample.length * Math.log2(alphabetSize);
}

/** Returns true if `value` is or contains generated text. For values that a name introduces. */
export function isRandomValue(value: string): boolean {
  if (value.length < 10 || new Set(value).size < 4 || /[^!-~]/.test(value)) return false;
  if (UUID_PATTERN.test(value) || /(?<![\da-f])(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{16}/i.test(value))
    return true;
  const minScore = /\d/.test(value) ? 6 : 14;
  const segments = value.match(/[a-z\d]{12,}/gi) ?? [];
  return [value, ...segments].some(
    (part) => /[a-z]/i.test(part) && scoreRandomness(part) > minScore,
  );
}

/** Returns the printable ASCII text that `token` encodes in base64, if it does. */
export function decodeBase64Text(token: string): string | undefined {
  const text = Buffer.from(token, "base64").toString("latin1");
  return /^[ -~\n]+$/.test(text) ? text : undefined;
}

export interface Clause {
  /** Lowercased, without accents, and with contractions expanded. */
  words: string[];
  hasQuestionMark: boolean;
}

/**
 * Quotations, code and URLs are excluded from matching: a "maybe later" button is not a deferral.
 */
const QUOTED_SPAN_PATTERN =
  /```[^]*?```|`[^`\n]{1,200}`|["“][^"“”\n]{1,80}["”]|(?<!\w)'[^'\n]{1,80}'(?!\w)|https?:\/\/\S+/g;

const CONTRACTION_REPLACEMENTS: [RegExp, string][] = [
  [/\b(?:can'?t|cannot)\b/g, "can not"],
  [/\bwon'?t\b/g, "will not"],
  [/\b(is|are|was|were|do|does|did|has|have|had|could|should|would|must|need)n'?t\b/g, "$1 not"],
  [/\blet's\b|^lets\b/g, "let us"],
  [/\b(it|that|there|what|here|he|she|who)'s\b|\b(that|there|what)s\b/g, "$1$2 is"],
  [/'re\b/g, " are"],
  [/'ll\b/g, " will"],
  [/'ve\b/g, " have"],
  [/'d\b/g, " would"],
  [/\bi'?m\b/g, "i am"],
  [/'s\b/g, ""],
  [/\bno-(?=\w)/g, "no"],
  [/\b(m\d{3})-[a-z0-9]{6}\b/g, "$1"],
];

const PUNCTUATION_PATTERN = /[.,:;!?](?!\w)|[\n()[\]—–。、]| (?:-{1,2}|[-=]>|→) /;
const CONJUNCTION_PATTERN =
  / (?=(?:but|so|because|although|though|however|except|otherwise|and (?:then|we|i|it|the|they|that|now|also|do|leave)) )/;
const CLAUSE_BOUNDARY_PATTERN = new RegExp(
  `(${PUNCTUATION_PATTERN.source})|${CONJUNCTION_PATTERN.source}`,
);

/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD_PATTERN =
  /[\u3040-\u30ff\u4e00-\u9fff]|(?:[\w\u00c0-\u1fff\uac00-\ud7af]|(?<=\w)\.(?=\w))+/g;

/** Lowercases `text` and strips accents, so that `Más` equals `mas`. */
export const foldText = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");

export const tokenizeWords = (text: string): string[] => foldText(text).match(WORD_PATTERN) ?? [];

export const expandContractions = (text: string): string =>
  CONTRACTION_REPLACEMENTS.reduce(
    (expandedText, [pattern, replacement]) => expandedText.replace(pattern, replacement),
    foldText(text).replaceAll("’", "'"),
  );

export function splitClauses(captureText: string): Clause[] {
  const text = captureText.trim();
  const unquotedText = text.replace(QUOTED_SPAN_PATTERN, (span) => (span === text ? span : " _ "));
  // Because of the capture group, each clause is followed by its punctuation mark in `parts`.
  const parts = expandContractions(unquotedText).split(CLAUSE_BOUNDARY_PATTERN);
  return parts.flatMap((part, index) => {
    const words = index % 2 === 0 ? part.match(WORD_PATTERN) : null;
    return words ? { words, hasQuestionMark: parts[index + 1] === "?" } : [];
  });
}

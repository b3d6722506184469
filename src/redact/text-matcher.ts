import { hasEvent, type Entry } from "../model/entry.ts";
import { getRecordFields } from "../model/record.ts";
import { REDACTED_TEXT } from "../model/tombstone.ts";
import { MAX_TITLE_LENGTH } from "../plan/escape.ts";
import { containsId } from "../plan/ids.ts";
import { formatExcerpt } from "../system/text.ts";

/** Texts to erase, with the id of the entry that contained them. A stop reason has no id. */
export interface RedactedTexts {
  id?: string;
  texts: string[];
}

export interface TextMatcher {
  matches(content: string): boolean;
  /** Returns `content` with each match replaced by `REDACTED_TEXT`. The line count is unchanged. */
  redact(content: string): string;
}

interface Phrase {
  /** The phrase can match only content that includes this string. */
  requiredText: string;
  pattern: RegExp;
}

type Span = [start: number, end: number];

/** Texts are matched in phrases of at least this many letters, so a partial copy matches too. */
const MIN_PHRASE_LENGTH = 24;
/** A shorter line can occur by chance, so it matches only in content that cites the entry's id. */
const MIN_DISTINCTIVE_LENGTH = 12;
const WORD_PATTERN = /[\p{L}\p{N}]{1,100}/gu;
/** Markdown, JSON and diffs each escape, wrap and indent the characters between words differently. */
const SEPARATOR_PATTERN = String.raw`[^\p{L}\p{N}]{0,12}`;

/** Returns the free text of `entry` that other files can contain a copy of. */
export function getEntryTexts(entry: Entry): RedactedTexts {
  const reasons = entry.history.map((event) => {
    if (event.type === "dropped") return event.why;
    return event.type === "executed" ? event.rationale : undefined;
  });
  const texts = [entry.text, getRecordFields(entry).nextAction, ...reasons];
  return {
    id: entry.id,
    texts: hasEvent(entry, "redacted") ? [] : texts.filter((text) => text !== undefined),
  };
}

export function createTextMatcher({ id, texts }: RedactedTexts): TextMatcher {
  const lines = texts
    .flatMap((text) => [...text.split("\n"), formatExcerpt(text, MAX_TITLE_LENGTH)])
    .map((line) => line.trim());
  const { distinctive = [], short = [] } = Object.groupBy(new Set(lines), (line) =>
    splitWords(line).join("").length >= MIN_DISTINCTIVE_LENGTH ? "distinctive" : "short",
  );
  const phrases = distinctive.flatMap((line) => createPhrases(line, false));
  const shortPhrases = short.flatMap((line) => createPhrases(line, true));
  const findSpans = (content: string): Span[] =>
    [...phrases, ...(id && containsId(content, id) ? shortPhrases : [])]
      .filter(({ requiredText }) => content.includes(requiredText))
      .flatMap(({ pattern }) => Array.from(content.matchAll(pattern)))
      .map(({ index, 0: match }) => [index, index + match.length]);
  return {
    matches: (content) => findSpans(content).length > 0,
    redact: (content) => replaceSpans(content, findSpans(content)),
  };
}

const splitWords = (line: string): string[] => line.match(WORD_PATTERN) ?? [];

/** With `isWholeWord`, a phrase does not match inside a longer word. */
function createPhrases(line: string, isWholeWord: boolean): Phrase[] {
  const words = splitWords(line);
  const windows = listWindows(words);
  const trailingSymbols = /[^\p{L}\p{N}]*$/u.exec(line.slice(-20))?.[0] ?? "";
  return windows.map((window, index) => {
    const body = window.join(SEPARATOR_PATTERN);
    const suffix = index === windows.length - 1 ? `(?:${RegExp.escape(trailingSymbols)})?` : "";
    const source = isWholeWord ? String.raw`(?<![\p{L}\p{N}])${body}(?![\p{L}\p{N}])` : body;
    return {
      requiredText: window.toSorted((a, b) => b.length - a.length)[0] ?? "",
      pattern: new RegExp(source + suffix, "gu"),
    };
  });
}

/**
 * Returns the sliding windows of `words` that have at least `MIN_PHRASE_LENGTH` letters: the
 * shortest that starts at each word, and the shortest that ends at the last word.
 */
function listWindows(words: string[]): string[][] {
  const takeWindow = (run: string[]): string[] | undefined => {
    let length = 0;
    const end = run.findIndex((word) => (length += word.length) >= MIN_PHRASE_LENGTH);
    return end < 0 ? undefined : run.slice(0, end + 1);
  };
  const windows = words.map((_, start) =>
    takeWindow(words.slice(start, start + MIN_PHRASE_LENGTH)),
  );
  const lastWindow = takeWindow(words.toReversed())?.reverse() ?? words;
  return [...windows, lastWindow].filter((window): window is string[] => !!window?.length);
}

function replaceSpans(content: string, spans: Span[]): string {
  const mergedSpans: Span[] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const previous = mergedSpans.at(-1);
    if (previous && start <= previous[1] + 1) previous[1] = Math.max(previous[1], end);
    else mergedSpans.push([start, end]);
  }
  const parts = mergedSpans.map(
    ([start, end], index) =>
      content.slice(mergedSpans[index - 1]?.[1] ?? 0, start) +
      content.slice(start, end).replace(/[^\r\n]+/g, REDACTED_TEXT),
  );
  return parts.join("") + content.slice(mergedSpans.at(-1)?.[1] ?? 0);
}

import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { tokenizeWords } from "./clauses.ts";
import { isFunctionWord } from "./grammar.ts";
import { createWordSet } from "./phrases.ts";
import type { PlanContext, PlanItemSummary } from "./types.ts";

/** Words that occur in any plan, regardless of its topic. */
const GENERIC_WORDS = createWordSet(`
  add use make fix need needs want new work works keep show run set handle create update support build write
  check user users time task tasks goal first next way see end real full same own file files
`);

/** Covers the goal and the outline. The rest of a real plan contains nearly every word. */
const MAX_INDEXED_TEXT_LENGTH = 600;

/** The weight of a word in a title. A word in the body has weight 1. */
export const TITLE_WORD_WEIGHT = 2;

export interface TopicMatch {
  item: PlanItemSummary;
  /** The total weight of the words that `item` shares with the capture. */
  weight: number;
}

export interface Topics {
  /** The best match among the active slice and its tasks. */
  current?: TopicMatch;
  /** The best match among the other open slices and milestones. */
  ahead?: TopicMatch;
}

const isTopical = (word: string): boolean =>
  word.length > 1 && !isFunctionWord(word) && !GENERIC_WORDS.has(word);

export const listUpcomingItems = ({ slice, slices, milestones }: PlanContext): PlanItemSummary[] =>
  [...slices.filter(({ id }) => id !== slice?.id), ...milestones].filter(({ done }) => !done);

/** Returns a function that finds the plan items that best match `words`. */
export function createTopicFinder(plan: PlanContext): (words: string[]) => Topics {
  const currentItems = plan.slice ? [plan.slice, ...plan.tasks] : [];
  const items = [...currentItems, ...listUpcomingItems(plan)];
  const index = new MiniSearch({
    fields: ["title", "text"],
    tokenize: (text) => [...new Set(tokenizeWords(text))].filter(isTopical),
    processTerm: stemmer,
    searchOptions: { boost: { title: TITLE_WORD_WEIGHT } },
  });
  index.addAll(
    items.map(({ title, text }, id) => ({
      id,
      title,
      text: text?.slice(0, MAX_INDEXED_TEXT_LENGTH),
    })),
  );

  return (words) => {
    const topics: Topics = {};
    for (const { id, match } of index.search(words.join(" "))) {
      const item = items[id as number];
      const topicKey = id < currentItems.length ? "current" : "ahead";
      const weight = Object.values(match).reduce(
        (sum, fields) => sum + (fields.includes("title") ? TITLE_WORD_WEIGHT : 1),
        0,
      );
      if (item && weight > (topics[topicKey]?.weight ?? 0)) topics[topicKey] = { item, weight };
    }
    return topics;
  };
}

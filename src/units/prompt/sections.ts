import { formatBlockQuote } from "../../model/quote.ts";
import { formatCount } from "../../system/text.ts";

/** The maximum characters quoted per section. One entry of the maximum size fits `instructions`. */
export const SECTION_BUDGETS = {
  instructions: 65_536,
  deferred: 12_000,
  documents: 20_000,
  task: 8_000,
} as const;

/** Keeps a truncated text recognizable, however many texts share the budget. */
const MIN_QUOTE_LENGTH = 120;

/**
 * Quotes the texts of `items` within `budget` characters. The longest are truncated first, each
 * with a note from `getTruncationHint`.
 */
export function quoteWithinBudget<Item extends { text: string }>(
  budget: number,
  items: Item[],
  getTruncationHint: (item: Item) => string,
): (Item & { quote: string })[] {
  const maxLength = Math.max(MIN_QUOTE_LENGTH, computeMaxItemLength(budget, items));
  return items.map((item) => {
    if (item.text.length <= maxLength) return { ...item, quote: formatBlockQuote(item.text) };
    const truncatedText = item.text.slice(0, maxLength).replace(/[\uD800-\uDBFF]$/, "");
    const omittedCountText = formatCount(item.text.length - truncatedText.length, "more character");
    return {
      ...item,
      quote: `${formatBlockQuote(truncatedText)}\n\n(Left out: ${omittedCountText}; ${getTruncationHint(item)}.)`,
    };
  });
}

/** Formats at most `maxCount` items as a Markdown list, followed by the count of omitted items. */
export function formatBoundedList<Item>(
  items: Item[],
  maxCount: number,
  omittedLabel: string,
  formatItem: (item: Item) => string = String,
): string {
  const omissionLines =
    items.length > maxCount ? [`(Left out: ${items.length - maxCount} ${omittedLabel}.)`] : [];
  return [...items.slice(0, maxCount).map(formatItem), ...omissionLines]
    .map((text) => `- ${text}`)
    .join("\n");
}

/** Joins `heading` and the non-empty `paragraphs`. Returns "" if all paragraphs are empty. */
export const formatPromptSection = (heading: string, ...paragraphs: string[]): string =>
  paragraphs.some(Boolean) ? [heading, ...paragraphs].filter(Boolean).join("\n\n") : "";

/** Returns the largest per-item length at which all `items` fit in `budget`. */
function computeMaxItemLength(budget: number, items: { text: string }[]): number {
  const lengths = items.map(({ text }) => text.length).sort((a, b) => a - b);
  let remainingBudget = budget;
  for (const [index, length] of lengths.entries()) {
    const equalShare = Math.floor(remainingBudget / (lengths.length - index));
    if (length > equalShare) return equalShare;
    remainingBudget -= length;
  }
  return budget;
}

import { createUsageError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";

const MILESTONE_ID = "M\\d{3}(-[a-z0-9]{6})?";
const WHOLE_MILESTONE_ID_PATTERN = new RegExp(`^${MILESTONE_ID}$`, "i");
const EMBEDDED_MILESTONE_IDS_PATTERN = new RegExp(`\\b${MILESTONE_ID}\\b`, "gi");
const LEADING_MILESTONE_IDS_PATTERN = new RegExp(`^(${MILESTONE_ID}\\b[\\s:—–-]*)+`, "i");

/** Normalizes letter case: `m002-AB12CD` becomes `M002-ab12cd`, and `s01` becomes `S01`. */
export const normalizePlanId = (id: string): string =>
  id.charAt(0).toUpperCase() + id.slice(1).toLowerCase();

export const parseIdNumber = (id: string): number => Number(/\d+/.exec(id)?.[0] ?? 0);

export const formatNumberedId = (prefix: string, number: number, digitCount: number): string =>
  prefix + String(number).padStart(digitCount, "0");

/** Returns the highest number in `ids` plus one. */
export const getNextIdNumber = (ids: string[]): number =>
  ids.reduce((highest, id) => Math.max(highest, parseIdNumber(id)), 0) + 1;

/**
 * Returns a function that allocates consecutive ids above the highest of `ids`, each with the
 * prefix and padding of `templateId`.
 */
export function createIdAllocator(ids: string[]): (templateId: string) => string {
  let nextNumber = getNextIdNumber(ids);
  return (templateId) => {
    const [, prefix = "", digits = ""] = /^(\D*)(\d+)/.exec(templateId) ?? [];
    return formatNumberedId(prefix, nextNumber++, digits.length);
  };
}

export const isMilestoneId = (text: string): boolean => WHOLE_MILESTONE_ID_PATTERN.test(text);

/** Throws a usage error unless `text` is a milestone id. */
export function assertMilestoneId(text: string): void {
  if (isMilestoneId(text)) return;
  throw createUsageError(
    `'${formatExcerpt(text)}' is not a milestone id`,
    "use an id such as M004",
  );
}

export const extractMilestoneIds = (text: string): string[] =>
  (text.match(EMBEDDED_MILESTONE_IDS_PATTERN) ?? []).map(normalizePlanId);

/** Returns the first of `titles` that starts with a milestone id. */
export const findMilestoneTitle = (titles: string[]): string | undefined =>
  titles.find((title) => LEADING_MILESTONE_IDS_PATTERN.test(title));

/** Returns `title` without its leading milestone ids and their separators. */
export const stripMilestoneIds = (title: string): string =>
  title.replace(LEADING_MILESTONE_IDS_PATTERN, "");

/** Returns the distinct capture (`CAP`) or override (`OVR`) ids in `text`. */
export function extractEntryIds(text: string, prefix: "CAP" | "OVR"): string[] {
  const matches = text.match(new RegExp(`(?<![a-z0-9])${prefix}-[a-z0-9]+`, "gi")) ?? [];
  return [...new Set(matches.map((id) => prefix + id.slice(prefix.length).toLowerCase()))];
}

/** Returns the override ids in `text` that `otherText` does not contain. */
export const listOverrideIdsOnlyIn = (text = "", otherText = ""): string[] =>
  extractEntryIds(text, "OVR").filter((id) => !containsId(otherText, id));

/** Returns true if `text` contains `id`, ignoring case. */
export const containsId = (text: string | undefined, id: string): boolean =>
  text?.toLowerCase().includes(id.toLowerCase()) ?? false;

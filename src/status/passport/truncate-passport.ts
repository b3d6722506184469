import { toSingleLine } from "../../system/text.ts";
import { mapSections, type Passport, type PassportSectionName } from "./passport.ts";

/** Agent hosts truncate a longer start-up text. */
const MAX_PASSPORT_BYTES = 2000;

/** The first item of each of these sections is always included, truncated if necessary. */
const REQUIRED_SECTIONS: PassportSectionName[] = ["overrides", "goals", "nextActions"];
/** Candidate size limits for one item's text, in descending order. */
const TEXT_BYTE_LIMITS = [500, 200, 120, 60];
const MIN_TEXT_BYTES = 20;
/** Sections gain one item at a time in this repeating order, up to `MAX_PASSPORT_BYTES`. */
const ROUND_ROBIN_SECTIONS: PassportSectionName[] = [
  "overrides",
  "overrides",
  "overrides",
  "blockers",
  "doNotRepeat",
  "decisions",
  "goals",
  "nextActions",
  "captures",
  "artifacts",
  "worktrees",
  "doNotRepeat",
  "attempts",
];
/** More items than can fit in `MAX_PASSPORT_BYTES`. */
const MAX_ITEM_COUNT = 64;

/** Truncates `passport` until the output of `render` fits, and counts the omitted items. */
export function truncatePassport(
  passport: Passport,
  render: (passport: Passport) => string,
): Passport {
  const inclusionOrder = getInclusionOrder(passport);
  const buildCandidate = (itemCount: number, maxTextBytes: number): Passport => {
    const includedSections = [...REQUIRED_SECTIONS, ...inclusionOrder.slice(0, itemCount)];
    return truncateSections(
      passport,
      mapSections(
        (section) =>
          includedSections.filter((includedSection) => includedSection === section).length,
      ),
      maxTextBytes,
    );
  };
  const isWithinLimit = (candidate: Passport): boolean =>
    Buffer.byteLength(render(candidate)) <= MAX_PASSPORT_BYTES;
  // Truncate texts to 200 bytes to fit the first round, and further only to fit required items.
  const maxTextBytes =
    TEXT_BYTE_LIMITS.find((maxBytes) =>
      isWithinLimit(buildCandidate(maxBytes < 200 ? 0 : ROUND_ROBIN_SECTIONS.length, maxBytes)),
    ) ?? MIN_TEXT_BYTES;

  let [lowerBound, upperBound] = [0, inclusionOrder.length + 1];
  while (upperBound - lowerBound > 1) {
    const middle = Math.floor((lowerBound + upperBound) / 2);
    if (isWithinLimit(buildCandidate(middle, maxTextBytes))) lowerBound = middle;
    else upperBound = middle;
  }
  return buildCandidate(lowerBound, maxTextBytes);
}

/** Returns the section of each optional item, in order of inclusion. */
function getInclusionOrder({ sections }: Passport): PassportSectionName[] {
  const remainingCounts = mapSections(
    (section) => sections[section].length - Number(REQUIRED_SECTIONS.includes(section)),
  );
  const rounds = Array<PassportSectionName[]>(MAX_ITEM_COUNT).fill(ROUND_ROBIN_SECTIONS).flat();
  return rounds.filter((section) => remainingCounts[section]-- > 0).slice(0, MAX_ITEM_COUNT);
}

function truncateSections(
  passport: Passport,
  itemCounts: Record<PassportSectionName, number>,
  maxBytes: number,
): Passport {
  const { stop, sections, omitted } = passport;
  return {
    ...passport,
    stop: stop?.reason ? { ...stop, reason: truncateToBytes(stop.reason, maxBytes) } : stop,
    sections: mapSections((section) =>
      sections[section]
        .slice(0, itemCounts[section])
        .map((item) => ({ ...item, text: truncateToBytes(item.text, maxBytes) })),
    ),
    omitted: {
      ...mapSections(
        (section) => Math.max(sections[section].length - itemCounts[section], 0) || undefined,
      ),
      archived: omitted.archived,
    },
  };
}

function truncateToBytes(text: string, maxBytes: number): string {
  const line = toSingleLine(text.slice(0, 4 * maxBytes));
  if (text.length <= 4 * maxBytes && Buffer.byteLength(line) <= maxBytes) return line;
  const prefix = Buffer.from(line).toString("utf8", 0, maxBytes - 3);
  return `${prefix.replace(/\uFFFD$/, "")}...`;
}

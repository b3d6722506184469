import { GsdError } from "../system/errors.ts";
import { escapeTitleText, formatListItem } from "./escape.ts";
import { createPlanEdit, type PlanEdit } from "./files.ts";
import {
  assertMilestoneId,
  containsId,
  extractEntryIds,
  formatNumberedId,
  getNextIdNumber,
  isMilestoneId,
  normalizePlanId,
} from "./ids.ts";
import type { CaptureText } from "./inject.ts";
import { createMilestonePaths } from "./layout.ts";
import { findTrimmedEnd, getProseLines, parseHeading, splitLines } from "./markdown.ts";
import { findMilestone, isDraft, type Plan } from "./plan.ts";
import { appendLines, spliceLines } from "./splice.ts";

const DEFERRED_TITLE = "Deferred Work";
const DEFERRED_HEADING = "## Deferred Captures";

export function getNextMilestoneId(plan: Plan): string {
  const id = formatNumberedId(
    "M",
    getNextIdNumber(plan.milestones.map((milestone) => milestone.id)),
    3,
  );
  if (isMilestoneId(id)) return id;
  throw new GsdError({
    code: "no-milestone-id",
    message: "the plan has M999, the highest milestone id",
    hint: "renumber M999 to a lower id",
  });
}

/** Returns the edit that appends a new draft milestone to the plan, and the milestone's id. */
export function queueMilestone(plan: Plan, text: string): { edit: PlanEdit; milestoneId: string } {
  const milestoneId = getNextMilestoneId(plan);
  const path = createMilestonePaths(plan.files, plan.layout, milestoneId, text).path(
    "CONTEXT-DRAFT",
  );
  const requestLines = ["", "## Request", "", ...formatListItem("", "Goal:", text)];
  return {
    edit: { path, after: appendLines(formatNewDraft(milestoneId, text), requestLines) },
    milestoneId,
  };
}

/**
 * Returns the edit that lists `captures` in the draft of milestone `target`, which it creates if
 * necessary. Returns no edit if all are listed or the milestone is no longer a draft.
 */
export function deferToMilestone(plan: Plan, target: string, captures: CaptureText[]): PlanEdit[] {
  assertMilestoneId(target);
  // In the flat layout a draft's id comes from its directory name, which has no id suffix.
  const id = normalizePlanId(plan.layout === "flat" ? target.slice(0, 4) : target);
  const milestone = findMilestone(plan, target) ?? findMilestone(plan, id);
  if (milestone && (milestone.state !== "open" || !isDraft(milestone))) return [];
  const paths = milestone ?? createMilestonePaths(plan.files, plan.layout, id, DEFERRED_TITLE);
  const before = milestone?.read("CONTEXT-DRAFT");
  const listedIds = parseDraftCaptureIds(before).join();
  const items = captures.flatMap(({ id, text }) => {
    const item = formatListItem("", `**${id}:**`, text);
    // Compare the text too: the id may belong to another capture that a sync has since renamed.
    return containsId(listedIds, id) && containsId(before, item[0] ?? "") ? [] : item;
  });
  if (items.length === 0) return [];
  const after = addDeferredItems(before ?? formatNewDraft(paths.id, DEFERRED_TITLE), items);
  return [createPlanEdit(paths.path("CONTEXT-DRAFT"), before, after)];
}

/** Returns the `- **CAP-...` prefix of `line` if it starts a deferred capture item. */
export const matchDeferredLabel = (line: string): string | undefined =>
  /^[-*] \*\*CAP-[a-z0-9]+/i.exec(line)?.[0];

/** Returns the ids of the captures that `draft` lists. */
export const parseDraftCaptureIds = (draft: string | undefined): string[] =>
  extractEntryIds(
    splitLines(draft ?? "")
      .flatMap((line) => matchDeferredLabel(line) ?? [])
      .join("\n"),
    "CAP",
  );

const formatNewDraft = (id: string, title: string): string => `# ${id}: ${escapeTitleText(title)}

This milestone is a draft. Its scope is settled in a discussion before it is planned.
`;

function addDeferredItems(draft: string, items: string[]): string {
  const headings = getProseLines(draft).filter(({ text }) => parseHeading(text));
  const headingIndex = headings.findIndex(
    ({ text }) => text.trim().toLowerCase() === DEFERRED_HEADING.toLowerCase(),
  );
  if (headingIndex < 0) return appendLines(draft, ["", DEFERRED_HEADING, "", ...items]);
  const lines = splitLines(draft);
  const end = findTrimmedEnd(lines, 0, headings[headingIndex + 1]?.index ?? lines.length);
  return spliceLines(draft, end, end, items);
}

import { escapeInlineText } from "./escape.ts";
import { createPlanEdit, type PlanEdit } from "./files.ts";
import { containsId, extractEntryIds } from "./ids.ts";
import type { CaptureText } from "./inject.ts";
import { splitLines } from "./markdown.ts";
import type { Slice } from "./plan.ts";
import { appendLines } from "./splice.ts";

interface ReplanRequest extends CaptureText {
  rationale: string;
  /** An ISO 8601 timestamp. */
  triggeredAt: string;
}

const TRIGGER_HEADER = `# Replan Trigger

The open tasks of this slice must be planned again in the light of each capture below.
Run \`git gsd next\` for the instructions; the replan removes this file.
`;

export const isSourceLine = (line: string): boolean => /^\*\*Source:\*\*/i.test(line);

/** Returns the capture ids in the `**Source:**` lines of a replan trigger. */
export const parseTriggerCaptureIds = (trigger: string | undefined): string[] =>
  extractEntryIds(
    splitLines(trigger ?? "")
      .filter(isSourceLine)
      .join("\n"),
    "CAP",
  );

/**
 * Returns the edit that creates or appends to the slice's replan trigger, or no edit if it already
 * lists the capture.
 */
export function addReplanTrigger(slice: Slice, request: ReplanRequest): PlanEdit[] {
  const before = slice.read("REPLAN-TRIGGER");
  const textLine = `**Capture:** ${escapeInlineText(request.text)}`;
  // Compare the text too: the id may belong to another capture that a sync has since renamed.
  if (containsId(parseTriggerCaptureIds(before).join(), request.id) && before?.includes(textLine))
    return [];
  const after = appendLines(before ?? TRIGGER_HEADER, [
    "",
    `**Source:** Capture ${request.id}`,
    textLine,
    `**Rationale:** ${escapeInlineText(request.rationale)}`,
    `**Triggered:** ${request.triggeredAt}`,
  ]);
  return [createPlanEdit(slice.path("REPLAN-TRIGGER"), before, after)];
}

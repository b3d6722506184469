import { getCaptureState, getLatestProposal } from "../../model/capture.ts";
import { isOwnedByClone, type Entry } from "../../model/entry.ts";
import { getOverrideState } from "../../model/override.ts";
import { toSingleLine } from "../../system/text.ts";
import { getMaxDisplayWidth, padToWidth, truncateToWidth, type TerminalStyle } from "./style.ts";

const MIN_TEXT_WIDTH = 20;

/** Renders one aligned line per entry: its id, state and text. */
export function renderEntryList(
  entries: Entry[],
  cloneId: string | undefined,
  { colors, columnCount }: TerminalStyle,
): string {
  const labels = entries.map((entry) => toSingleLine(formatStateLabel(entry)));
  const labelWidth = getMaxDisplayWidth([...new Set(labels)]);
  return entries
    .map((entry, index) => {
      const prefix = `${entry.id}  ${padToWidth(labels[index] ?? "", labelWidth)}  `;
      const textWidth =
        columnCount && Math.max(columnCount - entry.id.length - labelWidth - 4, MIN_TEXT_WIDTH);
      const text = isOwnedByClone(entry, cloneId)
        ? entry.text
        : `(from ${entry.author}) ${entry.text}`;
      return `${prefix.replace(entry.id, colors.yellow)}${truncateToWidth(text, textWidth)}\n`;
    })
    .join("");
}

/** Returns a short label for the state of `entry`. */
export function formatStateLabel(entry: Entry): string {
  switch (entry.type) {
    case "capture":
      return formatCaptureLabel(entry);
    case "override": {
      const { scope, outcome } = getOverrideState(entry);
      return outcome ?? scope;
    }
    case "record":
      return entry.record?.kind ?? "record";
  }
}

function formatCaptureLabel(entry: Entry): string {
  const state = getCaptureState(entry);
  const { status, classification, endedBy, decision, executed } = state;
  if (status === "pending") {
    const proposedClass = getLatestProposal(state)?.classification;
    return proposedClass ? `pending: ${proposedClass}?` : "pending";
  }
  if (endedBy) return endedBy;
  if (decision?.target) return `defer: ${decision.target}`;
  return decision && !executed ? `${classification}: to do` : (classification ?? status);
}

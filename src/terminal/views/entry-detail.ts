import { getCaptureState, getLatestProposal } from "../../model/capture.ts";
import { isOwnedByClone, type Entry, type EntryEvent } from "../../model/entry.ts";
import type { Field } from "../../model/fields.ts";
import { getOverrideState } from "../../model/override.ts";
import { escapeUnprintable, formatCount, toSingleLine } from "../../system/text.ts";
import { formatStateLabel } from "./entry-list.ts";
import { getMaxDisplayWidth, padToWidth, type TerminalStyle } from "./style.ts";

/** Renders the fields, text and history of `entry` in the layout of `git show`. */
export function renderEntryDetail(
  entry: Entry,
  cloneId: string | undefined,
  { colors }: TerminalStyle,
): string {
  const fields: Field[] = [
    ["Author", entry.author + (isOwnedByClone(entry, cloneId) ? "" : " (in another clone)")],
    ["Date", entry.captured],
    ["Branch", entry.branch && `${entry.branch}${entry.here ? " (binds this branch only)" : ""}`],
    ["Commit", entry.commit],
    ["Position", entry.position],
    ...getStateFields(entry),
  ];
  const visibleFields = fields.flatMap(([name, value]) =>
    value ? { name: `${toSingleLine(name)}:`, value } : [],
  );
  const nameWidth = getMaxDisplayWidth(visibleFields.map(({ name }) => name));
  const historyLines = entry.history.map(
    (event) =>
      `  ${colors.dim(event.at.slice(0, 16).replace("T", " "))}  ${toSingleLine(`${event.author}: ${describeEvent(event)}`)}`,
  );
  return [
    colors.yellow(`${entry.type} ${entry.id} (${toSingleLine(formatStateLabel(entry))})`),
    ...visibleFields.map(
      ({ name, value }) => `${padToWidth(name, nameWidth)} ${toSingleLine(value)}`,
    ),
    "",
    escapeUnprintable(entry.text).replace(/^(?=.)/gm, "    "),
    ...(historyLines.length > 0 ? ["", "History:", ...historyLines] : []),
    "",
  ].join("\n");
}

function getStateFields(entry: Entry): Field[] {
  switch (entry.type) {
    case "capture": {
      const state = getCaptureState(entry);
      const proposal = state.status === "pending" ? getLatestProposal(state) : undefined;
      return [
        ["Proposal", proposal?.classification],
        ["Resolution", state.resolution],
        ["Rationale", state.rationale ?? proposal?.rationale],
        ["Executed", state.executed],
      ];
    }
    case "override":
      return Array.from(
        getOverrideState(entry).branches,
        ([branch, { outcome, attempts, commit }]) => [
          `On ${branch}`,
          [
            outcome,
            commit?.slice(0, 12),
            attempts > 0 && `(${formatCount(attempts, "failed attempt")})`,
          ]
            .filter(Boolean)
            .join(" "),
        ],
      );
    case "record":
      return Object.entries(entry.record ?? {});
  }
}

function describeEvent(event: EntryEvent): string {
  const locationSuffix =
    "branch" in event && event.branch
      ? ` on ${event.branch}${"commit" in event && event.commit ? ` in ${event.commit.slice(0, 12)}` : ""}`
      : "";
  switch (event.type) {
    case "proposed":
      return `${event.by} ${event.classification ? `proposed ${event.classification}` : "proposed nothing"} (${event.rationale})`;
    case "confirmed":
      return `triaged as ${event.classification} by ${event.by}`;
    case "executed":
      return `${event.resolution}${locationSuffix}`;
    case "attempted":
      return `a rewrite failed${locationSuffix} (${event.why})`;
    case "tripped":
      return `stuck${locationSuffix}`;
    case "applied":
      return `${event.carried ? "replayed" : "rewritten"}${locationSuffix}`;
    default:
      return `${event.type}${locationSuffix}${"why" in event && event.why ? ` (${event.why})` : ""}`;
  }
}

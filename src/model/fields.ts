import { getCaptureState } from "./capture.ts";
import { NO_POSITION } from "./constants.ts";
import type { Entry } from "./entry.ts";
import { getOverrideState } from "./override.ts";

/* The Markdown format of an entry in CAPTURES.md and OVERRIDES.md. */

export type Field = [name: string, value: string | undefined];

const UNSAFE_PATTERNS = [
  /&(?=#x[0-9A-F]{4};)/, // an escape
  /\*(?=\*[^*\n]{1,80}(?::\*\*|\*\*:))/, // a field
  /#(?<=^ {0,3}#)|-(?<=^ {0,3}-)(?=--)/, // a heading or a rule
  /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/u, // a control or bidirectional character
];
const UNSAFE_CHARACTER_PATTERN = new RegExp(
  UNSAFE_PATTERNS.map(({ source }) => source).join("|"),
  "gmu",
);

const toHtmlEntity = (char: string): string =>
  `&#x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")};`;

/**
 * Replaces each character that could inject structure with an HTML entity, which Markdown renders
 * as that character.
 */
export const escapeValue = (value: string): string =>
  value.replace(UNSAFE_CHARACTER_PATTERN, toHtmlEntity).replace(/^\s|\s$/g, toHtmlEntity);

export const unescapeValue = (value: string): string =>
  value.replace(/&#x([0-9A-F]{4});/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));

/** Returns the heading and fields of `entry`, text first, without a final line end. */
export function formatFields(entry: Entry, title = entry.id): string {
  const heading =
    entry.type === "override" ? `## Override: ${entry.captured}\n` : `### ${escapeValue(title)}`;
  const lines = listEntryFields(entry).flatMap(([name, value]) =>
    value === undefined ? [] : `**${escapeValue(name)}:** ${escapeValue(value)}`,
  );
  return [heading, ...lines].join("\n");
}

export function listEntryFields(entry: Entry): Field[] {
  // Until an imported entry has another event, imported values fill its unset standard fields.
  const hasOnlyImportEvents = entry.history.every(({ type }) => type === "imported");
  const standardFields = listStandardFields(entry).filter(
    ([, value]) => value !== undefined || !hasOnlyImportEvents,
  );
  const names = new Set(standardFields.map(([name]) => name.toLowerCase()));
  const importedFields = entry.history.findLast((event) => event.type === "imported")?.fields ?? [];
  return [...standardFields, ...importedFields.filter(([name]) => !names.has(name.toLowerCase()))];
}

function listStandardFields(entry: Entry): Field[] {
  switch (entry.type) {
    case "capture": {
      const state = getCaptureState(entry);
      return [
        ["Text", entry.text],
        ["Captured", entry.captured],
        ["Status", state.status],
        ["Classification", state.classification],
        ["Resolution", state.resolution],
        ["Rationale", state.rationale],
        ["Resolved", state.resolved],
        ["Executed", state.executed],
      ];
    }
    case "override": {
      const state = getOverrideState(entry);
      return [
        ["Change", entry.text],
        ["Scope", state.scope],
        ["Applied-at", entry.position ?? NO_POSITION],
        ["Outcome", state.outcome],
        ["Only-on", entry.here && entry.branch],
      ];
    }
    case "record":
      return [
        ["Summary", entry.text],
        ["Captured", entry.captured],
        ["Kind", entry.record?.kind],
        ["Outcome", entry.record?.outcome],
        ["Artifact", entry.record?.artifact],
        ["Next-action", entry.record?.nextAction],
      ];
  }
}

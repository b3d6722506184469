import { getImportedField, type Entry } from "../../model/entry.ts";
import { listEntryFields } from "../../model/fields.ts";
import { previewImportedEntry } from "./import-candidate.ts";
import type { SourceEntry } from "./source.ts";

/* Decides which fields of an entry in a file an export may change. */

/** Fields that identify the entry, or hold prose that has no field name in the file. */
const READ_ONLY_FIELD_PATTERN = /^(text|change|captured|dated|remark)$/;

export interface FieldChanges {
  /** New values by index into `ParsedEntry.fields`; `undefined` deletes the field. */
  replaced: Map<number, string | undefined>;
  added: [name: string, value: string][];
  /** The indexes of the fields that differ from the ledger and hold the user's own value. */
  conflicts: number[];
}

const getFieldValue = (entry: Entry, name: string): string | undefined =>
  listEntryFields(entry).find(([key]) => key.toLowerCase() === name)?.[1];

/** Returns the changes that bring `source` up to date with `storedEntry` without losing a value. */
export function decideFieldChanges(source: SourceEntry, storedEntry: Entry): FieldChanges {
  const { parsedEntry, maskedFields, candidate, legacy } = source;
  const importedEntry = previewImportedEntry(candidate);
  const legacyFields = { fields: legacy?.maskedFields ?? maskedFields };
  const changes: FieldChanges = { replaced: new Map(), added: [], conflicts: [] };
  const deletedIndexes: number[] = [];

  for (const [label, value] of listEntryFields(storedEntry)) {
    const name = label.toLowerCase();
    if (READ_ONLY_FIELD_PATTERN.test(name) || value === getFieldValue(importedEntry, name))
      continue;
    const index = maskedFields.findIndex(([key]) => key.toLowerCase() === name);
    const fileValue = maskedFields[index]?.[1];
    const legacyValue = getImportedField(legacyFields, name);
    if (value === fileValue || value === legacyValue) continue;
    if (fileValue === undefined) {
      if (value !== undefined) changes.added.push([label, value]);
      continue;
    }
    const supersededValues = getSupersededValues(storedEntry, name);
    const hasSecret = fileValue !== parsedEntry.fields[index]?.[1];
    const isSuperseded =
      supersededValues.has(fileValue) || supersededValues.has(legacyValue ?? fileValue);
    if (hasSecret || !isSuperseded) {
      if (value !== undefined) changes.conflicts.push(index);
    } else if (hasImportedParagraphs(storedEntry, name, fileValue)) changes.conflicts.push(index);
    else if (value === undefined) deletedIndexes.push(index);
    else changes.replaced.set(index, value);
  }
  // Any event hides the imported values of standard fields, which is no reason to delete them.
  if (changes.replaced.size + changes.added.length > 0)
    for (const index of deletedIndexes) changes.replaced.set(index, undefined);

  // Import derives `Marked` from a nonstandard status, so it has to be written once that is replaced.
  const markedStatus = getImportedField(candidate.event, "Marked");
  const replacesStatus = [...changes.replaced.keys()].some((index) =>
    /^(status|scope)$/i.test(maskedFields[index]?.[0] ?? ""),
  );
  if (markedStatus && replacesStatus && !getImportedField({ fields: maskedFields }, "Marked"))
    changes.added.push(["Marked", markedStatus]);
  return changes;
}

/** Returns each stored or imported value that the field `name` had before its latest change. */
function getSupersededValues(storedEntry: Entry, name: string): Set<string | undefined> {
  const { history } = storedEntry;
  const values = Array.from({ length: history.length + 1 }, (_, eventCount) =>
    getFieldValue({ ...storedEntry, history: history.slice(0, eventCount) }, name),
  );
  const lastChangeIndex = values.findLastIndex((value) => value !== values.at(-1));
  const importedValues = history
    .slice(0, Math.max(lastChangeIndex, 0))
    .flatMap((event) => (event.type === "imported" ? getImportedField(event, name) : []));
  return new Set([...values.slice(0, lastChangeIndex + 1), ...importedValues]);
}

/** Returns true if `value` was imported with several paragraphs. The later ones may be a footer. */
const hasImportedParagraphs = ({ history }: Entry, name: string, value: string): boolean =>
  /\n\s*\n/.test(value) &&
  history.some((event) => event.type === "imported" && getImportedField(event, name) === value);

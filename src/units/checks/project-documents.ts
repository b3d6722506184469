import {
  filterOverrideDecisions,
  getNextDecisionId,
  parseDecisionColumns,
  readDecisions,
  type DecisionRecord,
} from "../../plan/decisions.ts";
import type { PlanEdit } from "../../plan/files.ts";
import { parseIdNumber } from "../../plan/ids.ts";
import { getRootDocumentPath, type RootKind } from "../../plan/layout.ts";
import { getProseLines } from "../../plan/markdown.ts";
import { formatExcerpt } from "../../system/text.ts";
import type { Violation } from "../model.ts";
import { isDecisionPreserved } from "./superseded-decisions.ts";
import {
  createForbiddenEditViolation,
  createViolation,
  findNewDuplicates,
  type UnitDiff,
} from "./unit-diff.ts";

const REQUIREMENT_HEADING_PATTERN = /^#{2,4} +[*~]*([A-Z]+(?:-[A-Z]+)*-?\d+)\b/;
const REQUIREMENT_ITEM_PATTERN = /^(?:[-*+] +(?:\[.\] +)?|\| *)[*~]*([A-Z]+(?:-[A-Z]+)*-?\d+)\b/;

/**
 * Reports emptied or damaged PROJECT, REQUIREMENTS and DECISIONS files. A new decision must cite
 * each of `overrideIds`.
 */
export function checkProjectDocuments(diff: UnitDiff, overrideIds: string[]): Violation[] {
  const { before, edits } = diff;
  const findEdit = (kind: RootKind): PlanEdit | undefined =>
    edits.find(({ path }) => path === getRootDocumentPath(before.files, kind));
  const [decisionsEdit, requirementsEdit] = [findEdit("DECISIONS"), findEdit("REQUIREMENTS")];
  const emptyFileViolations = [decisionsEdit, requirementsEdit, findEdit("PROJECT")].flatMap(
    (edit) =>
      edit?.before?.trim() && !edit.after?.trim()
        ? createForbiddenEditViolation(edit, "the plan requires this file")
        : [],
  );
  if (emptyFileViolations.length > 0) return emptyFileViolations;
  return [
    ...(decisionsEdit || overrideIds.length > 0 ? checkDecisions(diff, overrideIds) : []),
    ...(requirementsEdit ? checkRequirements(requirementsEdit) : []),
  ];
}

/**
 * Returns the `overrideIds` that no new decision cites. A citation added to an existing decision
 * does not count.
 */
function findUncitedOverrideIds(
  overrideIds: string[],
  beforeDecisions: DecisionRecord[],
  afterDecisions: DecisionRecord[],
): string[] {
  const existingIds = new Set(beforeDecisions.map(({ id }) => id));
  const addedDecisions = afterDecisions.filter(({ id }) => !existingIds.has(id));
  return overrideIds.filter((overrideId) => {
    const isCitedIn = (decisions: DecisionRecord[]): boolean =>
      filterOverrideDecisions(decisions, overrideId).length > 0;
    if (isCitedIn(addedDecisions)) return false;
    // A decision that cited the override before the unit started is sufficient, if it still does.
    return !(isCitedIn(beforeDecisions) && isCitedIn(afterDecisions));
  });
}

function checkDecisions({ before, after }: UnitDiff, overrideIds: string[]): Violation[] {
  const path = getRootDocumentPath(after.files, "DECISIONS");
  const [beforeDecisions, afterDecisions] = [
    readDecisions(before.files),
    readDecisions(after.files),
  ];
  const decisionsById = Map.groupBy(afterDecisions, ({ id }) => id);
  const changedDecisions = beforeDecisions.filter(
    ({ id, text }) => !decisionsById.get(id)?.some((decision) => decision.text === text),
  );
  const columns =
    changedDecisions.length > 0 ? parseDecisionColumns(before.files.read(path) ?? "") : [];
  const checkChangedDecision = (original: DecisionRecord): Violation[] => {
    const versions = decisionsById.get(original.id) ?? [];
    if (versions.some((version) => isDecisionPreserved(original, version, columns))) return [];
    const hint = `restore "${formatExcerpt(original.text, 160)}" and at most mark it "superseded by" a new one`;
    const problem = versions.length > 0 ? "changed" : "is missing";
    return [
      createViolation(path, versions[0]?.start, `decision ${original.id} ${problem}; ${hint}`),
    ];
  };
  return [
    ...changedDecisions.flatMap(checkChangedDecision),
    ...findUncitedOverrideIds(overrideIds, beforeDecisions, afterDecisions).map((id) => ({
      path,
      message: `no new decision cites ${id}; add ${getNextDecisionId(afterDecisions)}, with that id in its rationale`,
    })),
    ...findNewDuplicates(beforeDecisions, afterDecisions, ({ id }) => parseIdNumber(id)).map(
      ({ id, start }) =>
        createViolation(
          path,
          start,
          `${id} is already in use; number the new decision ${getNextDecisionId(afterDecisions)}`,
        ),
    ),
  ];
}

function checkRequirements({ path, before = "", after = "" }: PlanEdit): Violation[] {
  const headings = parseRequirementIds(before, REQUIREMENT_HEADING_PATTERN);
  const items = headings.length > 0 ? [] : parseRequirementIds(before, REQUIREMENT_ITEM_PATTERN);
  const [beforeRequirements, pattern] =
    items.length > 0 ? [items, REQUIREMENT_ITEM_PATTERN] : [headings, REQUIREMENT_HEADING_PATTERN];
  const afterRequirements = parseRequirementIds(after, pattern);
  const presentIds = new Set(afterRequirements.map(({ id }) => id));
  return [
    ...beforeRequirements
      .filter(({ id }) => !presentIds.has(id))
      .map(({ id }) => ({
        path,
        message: `requirement ${id} is missing; restore it, and mark it out-of-scope if it no longer applies`,
      })),
    ...findNewDuplicates(beforeRequirements, afterRequirements, ({ id }) => id).map(
      ({ id, index }) =>
        createViolation(
          path,
          index,
          `${id} is already in use; give the new requirement a unique id`,
        ),
    ),
  ];
}

const parseRequirementIds = (text: string, pattern: RegExp): { id: string; index: number }[] =>
  getProseLines(text, pattern).map(({ index, text: line }) => ({
    id: pattern.exec(line)?.[1] ?? "",
    index,
  }));

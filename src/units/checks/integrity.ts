import type { Violation } from "../model.ts";
import { checkCompletedEntriesUnchanged, checkCompletedFilesUnchanged } from "./completed-work.ts";
import { checkProjectDocuments } from "./project-documents.ts";
import { checkPlanStructure } from "./structure.ts";
import type { UnitDiff } from "./unit-diff.ts";

interface IntegrityOptions {
  /** Allows checking the box of a task that is already complete through its SUMMARY. */
  canCheckBox?: boolean;
  /** The overrides that a new decision must cite. */
  overrideIds?: string[];
}

/** Reports damage to completed work, to the project documents and to the plan's structure. */
export const checkPlanIntegrity = (
  diff: UnitDiff,
  { canCheckBox = false, overrideIds = [] }: IntegrityOptions = {},
): Violation[] => [
  ...checkCompletedFilesUnchanged(diff),
  ...checkCompletedEntriesUnchanged(diff, canCheckBox),
  ...checkProjectDocuments(diff, overrideIds),
  ...checkPlanStructure(diff),
];

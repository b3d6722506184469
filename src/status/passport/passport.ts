import type { RecordFields } from "../../model/record.ts";
import type { StopRequest } from "../../overrides/stop-request.ts";
import type { PlanPhase } from "../../plan/plan.ts";

/** In display order. */
export const PASSPORT_SECTION_NAMES = [
  "overrides",
  "goals",
  "nextActions",
  "blockers",
  "doNotRepeat",
  "decisions",
  "artifacts",
  "attempts",
  "captures",
  "worktrees",
] as const;
export type PassportSectionName = (typeof PASSPORT_SECTION_NAMES)[number];

/** One line of the passport, with its provenance. */
export interface PassportItem extends Partial<
  Pick<RecordFields, "agent" | "basis" | "confidence">
> {
  id?: string;
  text: string;
  captured?: string;
  author?: string;
  /** The status of an override or a capture, or the outcome of an attempt. */
  status?: string;
  /** The branch that the item was inherited from, or that another worktree has checked out. */
  branch?: string;
  /** Set if another clone wrote the entry. */
  foreign?: true;
  spooled?: true;
}

/** The state that an agent needs to resume work. Each section is sorted by descending priority. */
export interface Passport {
  branch?: string;
  inheritedFrom?: string;
  stop?: StopRequest;
  position: string;
  phase: PlanPhase;
  /** The type of the unit that `git gsd next` would claim, or `none`. */
  next: string;
  sections: Record<PassportSectionName, PassportItem[]>;
  /** The omitted item count of each section; `archived` counts archived records of any kind. */
  omitted: Partial<Record<PassportSectionName | "archived", number>>;
  /** One message for each entry or spool file that could not be read. */
  warnings: string[];
}

export const mapSections = <T>(
  createValue: (section: PassportSectionName) => T,
): Record<PassportSectionName, T> =>
  Object.fromEntries(
    PASSPORT_SECTION_NAMES.map((section) => [section, createValue(section)]),
  ) as Record<PassportSectionName, T>;

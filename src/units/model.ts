export const UNIT_TYPES = [
  "rewrite-docs",
  "triage-captures",
  "replan-slice",
  "quick-task",
  "reassess-roadmap",
  "discuss-milestone",
  "plan-milestone",
  "plan-slice",
  "execute-task",
  "complete-slice",
  "complete-milestone",
] as const;
export type UnitType = (typeof UNIT_TYPES)[number];

export interface UnitEntry {
  id: string;
  text: string;
}

/** One piece of work. It is plain data, because it is stored while it is claimed. */
export interface Unit {
  type: UnitType;
  /** The milestone, slice or task that it works on: `M002`, `M002/S01` or `M002/S01/T02`. */
  target: string;
  /** The overrides to apply, or the captures to triage, execute, replan for or schedule. */
  entries: UnitEntry[];
}

/** A validation error in a unit's result. */
export interface Violation {
  /** Relative to `.gsd`. */
  path: string;
  /** One-based; absent if the violation applies to the whole file. */
  line?: number;
  message: string;
}

/** Creates a unit that has only the id and text of each of `entries`. */
export const createUnit = (type: UnitType, target: string, entries: UnitEntry[] = []): Unit => ({
  type,
  target,
  entries: entries.map(({ id, text }) => ({ id, text })),
});

export const listEntryIds = ({ entries }: Unit): string[] => entries.map(({ id }) => id);

export const formatTargetLabel = ({ type, target }: Unit): string => `${type} ${target}`;

export const formatViolation = ({ path, line, message }: Violation): string =>
  `.gsd/${path}${line ? `:${line}` : ""}: ${message}`;

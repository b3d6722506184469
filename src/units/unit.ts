import { UNIT_DEFINITIONS } from "./definitions/index.ts";
import { listEntryIds, type Unit, type UnitEntry } from "./model.ts";

export const isCodeUnit = ({ type }: Unit): boolean => UNIT_DEFINITIONS[type].category === "code";

export const isPlanRevision = ({ type }: Unit): boolean =>
  UNIT_DEFINITIONS[type].category === "plan-revision";

export const isTriageUnit = ({ type }: Unit): boolean =>
  UNIT_DEFINITIONS[type].category === "triage";

/** Returns true for a unit that applies overrides to the plan. */
export const isRewriteUnit = (unit: Unit | undefined): boolean =>
  unit !== undefined && UNIT_DEFINITIONS[unit.type].entryKind === "override";

export const listUnitOverrides = (unit: Unit): UnitEntry[] =>
  isRewriteUnit(unit) ? unit.entries : [];

const isIdentifiedByTarget = ({ type }: Unit): boolean =>
  UNIT_DEFINITIONS[type].identifiedBy === "target";

/** Returns a key that is equal for the same unit with the same entries. */
export const getUnitKey = (unit: Unit): string =>
  [
    unit.type,
    ...(isIdentifiedByTarget(unit) ? [unit.target] : []),
    ...listEntryIds(unit).sort(),
  ].join(" ");

/** Returns the value that distinguishes `unit` from the other units of its type. */
export const getUnitIdentity = (unit: Unit): string =>
  isIdentifiedByTarget(unit) ? unit.target : getUnitKey(unit);

/**
 * Returns true if `a` and `b` are the same work. A unit that is identified by its target may gain
 * or lose entries between dispatches.
 */
export const isSameUnit = (a: Unit, b: Unit | undefined): boolean =>
  a.type === b?.type && getUnitIdentity(a) === getUnitIdentity(b);

/** Returns a label such as `execute-task M002/S01/T02` or `rewrite-docs for OVR-1a2b3c4d`. */
export const describeUnit = (unit: Unit): string => UNIT_DEFINITIONS[unit.type].formatLabel(unit);

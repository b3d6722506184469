import { getRootDocumentPath, type RootKind } from "../plan/layout.ts";
import {
  resolvePlanPosition,
  type Milestone,
  type Plan,
  type Slice,
  type Task,
} from "../plan/plan.ts";
import type { Unit } from "./model.ts";

/** A unit, with the milestone, slice and task that its target names in `plan`. */
export interface UnitTarget extends Pick<Plan, "milestone" | "slice" | "task"> {
  unit: Unit;
  plan: Plan;
}

/** Undefined if the plan lacks the milestone, slice or task that the file belongs to. */
export type OptionalPath = string | undefined;

export const resolveUnitTarget = (unit: Unit, plan: Plan): UnitTarget => ({
  unit,
  plan,
  ...resolvePlanPosition(plan, unit.target),
});

export const formatSliceTarget = (slice: Slice): string => `${slice.milestone.id}/${slice.id}`;

/** Returns the slice whose ASSESSMENT a reassessment writes. */
export const findAssessedSlice = ({ milestone, slice }: UnitTarget): Slice | undefined =>
  slice?.done ? slice : (milestone?.slices.findLast(({ done }) => done) ?? slice);

export const deduplicatePaths = (paths: OptionalPath[]): string[] => [
  ...new Set(paths.filter((path) => path !== undefined)),
];

export const listRootPaths = ({ files }: Plan, ...kinds: RootKind[]): string[] =>
  kinds.map((kind) => getRootDocumentPath(files, kind));

/** Returns the paths of an open milestone's roadmap and its open slices' and tasks' plans. */
export function listOpenPlanPaths(milestone: Milestone | undefined): string[] {
  if (milestone?.state !== "open" || !milestone.has("ROADMAP")) return [];
  const plannedSlices = milestone.slices.filter((slice) => !slice.done && slice.has("PLAN"));
  return [
    milestone.path("ROADMAP"),
    ...plannedSlices.flatMap((slice) => [slice.path("PLAN"), ...listOpenTaskPlanPaths(slice)]),
  ];
}

export const listOpenTaskPlanPaths = (slice: Slice | undefined): string[] =>
  (slice?.tasks ?? [])
    .filter((task) => !task.done && task.has("PLAN"))
    .map((task) => task.path("PLAN"));

export const listSummaryPaths = (parts: (Slice | Task)[] = []): string[] =>
  parts.map((part) => part.path("SUMMARY"));

import { getSlicePhase, type Plan, type PlanPhase, type Slice } from "../plan/plan.ts";

/** The priority of the unit types that are phases of the plan. They follow all other types. */
export const PHASE_PRIORITY = 6;

/** Returns the id of the active milestone if it is in `phase`: zero or one id. */
export const listMilestoneIdsInPhase = (plan: Plan, phase: PlanPhase): string[] =>
  plan.milestone && plan.phase === phase ? [plan.milestone.id] : [];

/** Returns the slices in `phase` whose dependencies are done. */
export const listSlicesInPhase = ({ slice, otherReadySlices }: Plan, phase: PlanPhase): Slice[] =>
  (slice ? [slice, ...otherReadySlices] : []).filter(
    (readySlice) => getSlicePhase(readySlice) === phase,
  );

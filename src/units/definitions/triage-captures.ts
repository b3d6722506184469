import { getNextMilestoneId } from "../../plan/draft.ts";
import type { Plan } from "../../plan/plan.ts";
import { createUnit, type Unit, type UnitEntry } from "../model.ts";
import type { UnitDefinition } from "./definition.ts";

/** Creates the unit that classifies `captures` against the active slice and the roadmap. */
export const createTriageUnit = (plan: Plan, captures: UnitEntry[]): Unit =>
  createUnit("triage-captures", plan.position, captures);

export const triageCapturesDefinition: UnitDefinition = {
  category: "triage",
  priority: 2,
  entryKind: "capture",
  identifiedBy: "target",
  needsPerson: false,
  startsInBackground: true,
  precedesConfirmation: true,
  postponesTriage: true,
  findUnits: ({ plan, untriagedCaptures }) =>
    untriagedCaptures.length > 0 ? [createTriageUnit(plan, untriagedCaptures)] : [],
  formatLabel: ({ type }) => type,

  getWritablePaths: () => [],
  getPromptDocuments: ({ plan }) => [plan.slice?.path("PLAN"), plan.milestone?.path("ROADMAP")],
  includesPlanContext: false,
  getPromptValues: ({ plan }) => ({
    position: plan.position,
    limits: plan.slice?.has("PLAN")
      ? ""
      : "No slice with a plan is active, so `inject` and `replan` cannot be used.",
    newMilestone: getNextMilestoneId(plan),
  }),

  outOfScopeReason: "triage-captures may not touch this file",
  checks: [],
  // The result is the agent's answer, which `recordProposals` records.
  createOutcomes: () => [],
};

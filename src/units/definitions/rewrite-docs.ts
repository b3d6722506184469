import type { Plan } from "../../plan/plan.ts";
import { checkPlanIntegrity } from "../checks/integrity.ts";
import { checkNoWorkCompleted } from "../checks/progress.ts";
import { createUnit, listEntryIds, type Unit, type UnitEntry } from "../model.ts";
import { listOpenPlanPaths, listRootPaths } from "../target.ts";
import type { UnitDefinition } from "./definition.ts";

/** Creates the unit that applies `overrides` to `plan`. */
export const createRewriteUnit = (plan: Plan, overrides: UnitEntry[]): Unit =>
  // The target is the milestone: the rewrite may change the position, and its key must not change.
  createUnit("rewrite-docs", plan.milestone?.id ?? "none", overrides);

export const rewriteDocsDefinition: UnitDefinition = {
  category: "plan-revision",
  priority: 1,
  entryKind: "override",
  identifiedBy: "target",
  needsPerson: false,
  startsInBackground: true,
  precedesConfirmation: true,
  requiresAllEntries: true,
  findUnits: ({ plan, overrides }) =>
    overrides.length > 0 ? [createRewriteUnit(plan, overrides)] : [],
  formatLabel: (unit) => `${unit.type} for ${listEntryIds(unit).join(", ")}`,

  getWritablePaths: ({ plan, milestone }) => [
    ...listRootPaths(plan, "DECISIONS", "REQUIREMENTS", "PROJECT"),
    ...[milestone, plan.milestone].flatMap(listOpenPlanPaths),
  ],
  getPromptDocuments: ({ plan, milestone, slice = plan.slice }) => [
    milestone?.path("ROADMAP"),
    slice?.path("PLAN"),
  ],
  includesPlanContext: true,

  outOfScopeReason: "rewrite-docs may not touch this file",
  checks: [
    (diff) => checkPlanIntegrity(diff, { overrideIds: listEntryIds(diff.unit) }),
    checkNoWorkCompleted,
  ],
  createOutcomes: (_workspace, { unit }) =>
    unit.entries.map(({ id }) => ({ id, verb: "apply", event: { type: "applied" } })),
  retryLimit: 3,
};

import type { UnitType } from "../model.ts";
import { completeMilestoneDefinition } from "./complete-milestone.ts";
import { completeSliceDefinition } from "./complete-slice.ts";
import type { UnitDefinition } from "./definition.ts";
import { discussMilestoneDefinition } from "./discuss-milestone.ts";
import { executeTaskDefinition } from "./execute-task.ts";
import { planMilestoneDefinition } from "./plan-milestone.ts";
import { planSliceDefinition } from "./plan-slice.ts";
import { quickTaskDefinition } from "./quick-task.ts";
import { reassessRoadmapDefinition } from "./reassess-roadmap.ts";
import { replanSliceDefinition } from "./replan-slice.ts";
import { rewriteDocsDefinition } from "./rewrite-docs.ts";
import { triageCapturesDefinition } from "./triage-captures.ts";

export const UNIT_DEFINITIONS: Record<UnitType, UnitDefinition> = {
  "rewrite-docs": rewriteDocsDefinition,
  "triage-captures": triageCapturesDefinition,
  "replan-slice": replanSliceDefinition,
  "quick-task": quickTaskDefinition,
  "reassess-roadmap": reassessRoadmapDefinition,
  "discuss-milestone": discussMilestoneDefinition,
  "plan-milestone": planMilestoneDefinition,
  "plan-slice": planSliceDefinition,
  "execute-task": executeTaskDefinition,
  "complete-slice": completeSliceDefinition,
  "complete-milestone": completeMilestoneDefinition,
};

import { escapeMentions } from "../../model/quote.ts";
import { readDecisions } from "../../plan/decisions.ts";
import { getRootDocumentPath } from "../../plan/layout.ts";
import { fillTemplate } from "../../plan/template.ts";
import { formatExcerpt } from "../../system/text.ts";
import { listUnitPaths } from "../checks/scope.ts";
import { UNIT_DEFINITIONS } from "../definitions/index.ts";
import { listEntryIds } from "../model.ts";
import { findAssessedSlice, resolveUnitTarget, type UnitTarget } from "../target.ts";
import { buildDocumentsSection } from "./documents.ts";
import { buildCapturesSection, buildOverridesSection } from "./entries.ts";
import { buildFormatPlaceholders } from "./formats.ts";
import { formatPlanPath, type PromptInput } from "./input.ts";
import { formatBoundedList, formatPromptSection } from "./sections.ts";

const MAX_FILE_COUNT = 40;
const MAX_VIOLATION_COUNT = 20;
const MAX_VIOLATION_LENGTH = 400;

/** Appended to a custom template that does not contain them. */
const REQUIRED_PLACEHOLDERS = ["overrides", "captures", "violations", "finish"];

/** Builds the complete prompt for one unit. It assumes no prior knowledge of git-gsd. */
export function buildPrompt(input: PromptInput): string {
  const { unit, plan, packageDir } = input;
  const target = resolveUnitTarget(unit, plan);
  const decisions = readDecisions(plan.files);
  const placeholderValues = {
    ...buildTargetPlaceholders(input, target),
    ...buildFormatPlaceholders(input, decisions),
  };
  const source = { packageDir, files: plan.files };
  const renderPartial = (name: string): string =>
    fillTemplate({ ...source, name: `parts/${name}`, required: [] }, placeholderValues).trimEnd();
  const writablePaths = listUnitPaths(unit, plan).map((path) => formatPlanPath(input, path));
  return fillTemplate(
    { ...source, name: unit.type, required: REQUIRED_PLACEHOLDERS },
    {
      ...placeholderValues,
      about: renderPartial("about"),
      decisionFormat: renderPartial("decision-format"),
      taskFormat: renderPartial("task-format"),
      sliceFormat: renderPartial("slice-format"),
      requirementFormat: renderPartial("requirement-format"),
      finishedWork: renderPartial("finished-work"),
      deferredRule: unit.entries.length > 0 ? renderPartial("deferred-rule") : "",
      commit: input.mode === "conversation" ? renderPartial("commit") : "",
      finish: renderPartial(`finish-${input.mode}`),
      files: formatBoundedList(
        writablePaths,
        MAX_FILE_COUNT,
        "more plans of this milestone's open slices and tasks",
      ),
      overrides: buildOverridesSection(input, decisions),
      captures: buildCapturesSection(input),
      documents: buildDocumentsSection(input, decisions),
      violations: buildViolationsSection(input),
      // A custom template of any type may use this placeholder.
      task: "",
      ...UNIT_DEFINITIONS[unit.type].getPromptValues?.(target),
    },
  );
}

/** Returns the placeholder values for the ids and paths of the unit's target. */
function buildTargetPlaceholders(input: PromptInput, target: UnitTarget): Record<string, string> {
  const { unit, plan, milestone, slice, task } = target;
  const paths = {
    project: getRootDocumentPath(plan.files, "PROJECT"),
    requirements: getRootDocumentPath(plan.files, "REQUIREMENTS"),
    decisions: getRootDocumentPath(plan.files, "DECISIONS"),
    draft: milestone?.path("CONTEXT-DRAFT"),
    context: milestone?.path("CONTEXT"),
    roadmap: milestone?.path("ROADMAP"),
    milestoneSummary: milestone?.path("SUMMARY"),
    slicePlan: slice?.path("PLAN"),
    sliceSummary: slice?.path("SUMMARY"),
    replan: slice?.path("REPLAN"),
    trigger: slice?.path("REPLAN-TRIGGER"),
    assessment: findAssessedSlice(target)?.path("ASSESSMENT"),
    taskSummary: task?.path("SUMMARY"),
  };
  return {
    ...Object.fromEntries(
      Object.entries(paths).map(([name, path]) => [name, path ? formatPlanPath(input, path) : ""]),
    ),
    plan: input.planLabel,
    target: unit.target,
    ids: listEntryIds(unit).join(", "),
    milestoneId: milestone?.id ?? "",
    sliceId: slice?.id ?? "",
    taskId: task?.id ?? "",
  };
}

function buildViolationsSection({ violations = [] }: PromptInput): string {
  const lines = violations.map((line) => escapeMentions(formatExcerpt(line, MAX_VIOLATION_LENGTH)));
  return formatPromptSection(
    "## What the check refused last time",
    formatBoundedList(lines, MAX_VIOLATION_COUNT, "more"),
  );
}

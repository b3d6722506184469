import { escapeMentions } from "../../model/quote.ts";
import { readDecisions } from "../../plan/decisions.ts";
import { stripBom } from "../../plan/markdown.ts";
import { fillTemplate } from "../../plan/template.ts";
import { toSingleLine } from "../../system/text.ts";
import { triageCapturesDefinition } from "../definitions/triage-captures.ts";
import { resolveUnitTarget } from "../target.ts";
import { buildCapturesSection, buildOverridesSection } from "./entries.ts";
import { formatPlanPath, type PromptInput } from "./input.ts";
import {
  formatBoundedList,
  formatPromptSection,
  quoteWithinBudget,
  SECTION_BUDGETS,
} from "./sections.ts";

const MAX_MILESTONE_COUNT = 20;

/** Builds the prompt that classifies the unit's captures against the active slice and roadmap. */
export function buildTriagePrompt(input: PromptInput): string {
  const { unit, plan, packageDir, mode } = input;
  const { files, milestone } = plan;
  const target = resolveUnitTarget(unit, plan);
  const documents = triageCapturesDefinition.getPromptDocuments(target).flatMap((path) => {
    const text = path && files.read(path);
    return path && text ? { path, text: stripBom(text) } : [];
  });
  const laterMilestoneLines = plan.milestones
    .filter((other) => other !== milestone && other.state === "open")
    .map(({ id, title }) => `${id}: ${escapeMentions(toSingleLine(title))}`);
  return fillTemplate(
    { packageDir, files, name: unit.type, required: ["overrides", "captures", "finish"] },
    {
      ...triageCapturesDefinition.getPromptValues?.(target),
      overrides: buildOverridesSection(input, readDecisions(files)),
      documents: formatPromptSection(
        "## The plan as it stands",
        ...quoteWithinBudget(
          SECTION_BUDGETS.documents,
          documents,
          () => "judge by what is here",
        ).map(({ path, quote }) =>
          formatPromptSection(`### ${formatPlanPath(input, path)}`, quote),
        ),
        formatPromptSection(
          "### Later milestones",
          formatBoundedList(laterMilestoneLines, MAX_MILESTONE_COUNT, "more"),
        ),
      ),
      captures: buildCapturesSection(input),
      finish: fillTemplate(
        { packageDir, files, name: `parts/answer-${mode}`, required: [] },
        {},
      ).trimEnd(),
    },
  );
}

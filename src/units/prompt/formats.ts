import {
  getNextDecisionId,
  parseDecisionColumns,
  type DecisionRecord,
} from "../../plan/decisions.ts";
import { formatNumberedId, getNextIdNumber } from "../../plan/ids.ts";
import { getNextTaskId } from "../../plan/inject.ts";
import { getRootDocumentPath } from "../../plan/layout.ts";
import { parseHeading, parseTableCells, splitLines } from "../../plan/markdown.ts";
import { resolvePlanPosition, type Milestone, type Slice } from "../../plan/plan.ts";
import { listUnitOverrides } from "../unit.ts";
import type { PromptInput } from "./input.ts";

/**
 * Returns the placeholder values for the decision, task and slice examples, in the syntax that the
 * plan already uses.
 */
export function buildFormatPlaceholders(
  input: PromptInput,
  decisions: DecisionRecord[],
): Record<string, string> {
  const { plan, unit } = input;
  const { milestone = plan.milestone, slice: targetSlice } = resolvePlanPosition(plan, unit.target);
  const slice = targetSlice && !targetSlice.done ? targetSlice : plan.slice;
  return {
    ...buildDecisionPlaceholders(input, decisions, milestone),
    ...buildTaskPlaceholders(input, slice),
    ...buildSlicePlaceholders(milestone),
  };
}

const DEFAULT_DECISION_COLUMNS = [
  "#",
  "When",
  "Scope",
  "Decision",
  "Choice",
  "Rationale",
  "Revisable?",
  "Made By",
];

const formatTableRow = (cells: string[]): string => `| ${cells.join(" | ")} |`;

function buildDecisionPlaceholders(
  { unit, plan }: PromptInput,
  decisions: DecisionRecord[],
  milestone: Milestone | undefined,
): Record<string, string> {
  const id = getNextDecisionId(decisions);
  const overrideId = listUnitOverrides(unit)[0]?.id;
  const rationale = overrideId ? `Override ${overrideId}: <why, if known>` : "<why>";
  const columns = parseDecisionColumns(
    plan.files.read(getRootDocumentPath(plan.files, "DECISIONS")) ?? "",
  );
  const cells: Record<string, string> = {
    "#": id,
    id,
    when: milestone?.id ?? "—",
    scope: "<area>",
    decision: "<the question>",
    choice: "<what holds from now on>",
    rationale,
    "revisable?": "Yes",
    "made by": overrideId ? "human" : "<human or agent>",
  };
  const formatDecisionRow = (columnNames: string[]): string =>
    formatTableRow(columnNames.map((name) => cells[name.toLowerCase()] ?? "<…>"));
  const createExample = (
    insertionInstruction: string,
    ...lines: string[]
  ): Record<string, string> => ({
    decisionPlace: insertionInstruction,
    decisionExample: lines.join("\n"),
  });
  if (columns.length > 0)
    return createExample("Add a row after the table's last", formatDecisionRow(columns));
  if (decisions.at(-1)?.syntax === "heading") {
    return createExample(
      "Add a section at the end",
      `## ${id} — <what holds from now on>`,
      "",
      rationale,
    );
  }
  return createExample(
    "Start this table at the end of the file (if there is no file, create it, titled `# Decisions`)",
    formatTableRow(DEFAULT_DECISION_COLUMNS),
    formatTableRow(DEFAULT_DECISION_COLUMNS.map(() => "---")),
    formatDecisionRow(DEFAULT_DECISION_COLUMNS),
  );
}

function buildTaskPlaceholders(
  { plan, planLabel }: PromptInput,
  slice: Slice | undefined,
): Record<string, string> {
  const id = slice ? getNextTaskId(slice) : "T01";
  const referenceTask =
    slice?.tasks[0] ?? slice?.milestone.slices.findLast(({ done }) => done)?.tasks[0];
  const syntax = referenceTask?.syntax ?? (plan.layout === "flat" ? "block" : "checkbox");
  const body = [
    "  - Why: <what needs it>",
    "  - Do: <the steps, and the files that they change>",
    "  - Done when: <a result that can be checked>",
  ];
  const examples = {
    checkbox: [`- [ ] **${id}: <title>** \`est:30m\``, ...body],
    block: ["<tasks>", `- [ ] **${id}**: <title> _(30m)_`, ...body, "</tasks>"],
    heading: [`### ${id}: <title>`, "", ...body.map((line) => line.trim())],
  };
  const taskPlan = slice?.milestone.getTaskPath(slice.id, id, "PLAN");
  return {
    newTaskId: id,
    newTaskSlice: slice?.id ?? "a new slice",
    newTaskPlan: taskPlan ? `\`${planLabel}/${taskPlan}\`` : "the task's own PLAN file",
    taskExample: examples[syntax].join("\n"),
  };
}

function buildSlicePlaceholders(milestone: Milestone | undefined): Record<string, string> {
  const slices = milestone?.slices ?? [];
  const lastSlice = slices.at(-1);
  const id = formatNumberedId("S", getNextIdNumber(slices.map((slice) => slice.id)), 2);
  const line = splitLines(milestone?.read("ROADMAP") ?? "")[lastSlice?.start ?? -1] ?? "";
  const [demoPlaceholder, dependencyId] = ["<what can then be shown to work>", lastSlice?.id ?? ""];
  const heading = parseHeading(line);
  if (heading) {
    return {
      sliceExample: `${"#".repeat(heading.level)} ${id}: <title>\n\nDepends on: ${dependencyId}\n\nAfter this: ${demoPlaceholder}`,
      sliceTick: "add ` ✓` to the end of its heading",
    };
  }
  if (parseTableCells(line).length > 0) {
    return {
      sliceExample: formatTableRow([
        id,
        "<title>",
        "<low, medium or high>",
        dependencyId,
        "⬜",
        demoPlaceholder,
      ]),
      sliceTick: "put `✅` in its Done cell",
    };
  }
  return {
    sliceExample: `- [ ] **${id}: <title>** \`risk:low\` \`depends:[${dependencyId}]\`\n  > After this: ${demoPlaceholder}`,
    sliceTick: "change its `[ ]` to `[x]`",
  };
}

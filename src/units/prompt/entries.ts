import { escapeMentions } from "../../model/quote.ts";
import {
  filterActiveDecisions,
  filterOverrideDecisions,
  type DecisionRecord,
} from "../../plan/decisions.ts";
import { extractEntryIds } from "../../plan/ids.ts";
import { getRootDocumentPath } from "../../plan/layout.ts";
import { formatExcerpt } from "../../system/text.ts";
import { UNIT_DEFINITIONS } from "../definitions/index.ts";
import { listUnitOverrides } from "../unit.ts";
import { formatPlanPath, type PromptInput } from "./input.ts";
import {
  formatBoundedList,
  formatPromptSection,
  quoteWithinBudget,
  SECTION_BUDGETS,
} from "./sections.ts";

const MAX_DECISION_COUNT = 30;
const MAX_DECISION_LENGTH = 400;

const OVERRIDE_PRECEDENCE_NOTICE =
  "An override is a change of direction from the project's owner. It supersedes whatever the plan " +
  "says, here or in any file; of two that conflict, the later in this list wins.";
const STUCK_SUFFIX = " (stuck: the plan does not show it, but it still holds)";

export function buildOverridesSection(input: PromptInput, decisions: DecisionRecord[]): string {
  const unlistedOverrides = listUnitOverrides(input.unit).filter(
    ({ id }) => !input.overrides.some((other) => other.id === id),
  );
  const overrides = [
    ...input.overrides,
    ...unlistedOverrides.map((entry) => ({ ...entry, isStuck: false })),
  ];
  const quotes = quoteWithinBudget(SECTION_BUDGETS.instructions, overrides, ({ id }) =>
    formatTruncationHint(input, id),
  );
  return formatPromptSection(
    "## Active Overrides",
    overrides.length > 0
      ? OVERRIDE_PRECEDENCE_NOTICE
      : "No override is waiting to be written into the plan.",
    ...quotes.map(({ id, isStuck, quote }) =>
      formatPromptSection(`### ${id}${isStuck ? STUCK_SUFFIX : ""}`, quote),
    ),
    buildOverrideDecisionsSection(input, decisions),
    buildWithdrawnOverridesSection(input, decisions),
  );
}

export function buildCapturesSection(input: PromptInput): string {
  const { type, entries } = input.unit;
  const { entryKind } = UNIT_DEFINITIONS[type];
  if (entryKind === "override" || entries.length === 0) return "";
  const isInstruction = entryKind === "capture";
  const budget = isInstruction ? SECTION_BUDGETS.instructions : SECTION_BUDGETS.deferred;
  return formatPromptSection(
    isInstruction ? "## Captures" : "## Deferred Captures",
    "A capture is a thought that someone noted during the work, quoted here as they wrote it.",
    ...quoteWithinBudget(budget, entries, ({ id }) => formatTruncationHint(input, id)).map(
      ({ id, quote }) => formatPromptSection(`### ${id}`, quote),
    ),
  );
}

/** Formats a decision as one line that is safe to place after a list marker. */
export function formatDecisionLine({ id, syntax, getSummary, text }: DecisionRecord): string {
  const overrideIdList = extractEntryIds(text, "OVR").slice(0, 3).join(", ");
  const description =
    syntax === "row" ? getSummary() : `${getSummary()}: ${text.slice(text.indexOf("\n") + 1)}`;
  return `${id}${overrideIdList && ` (${overrideIdList})`}: ${escapeMentions(formatExcerpt(description, MAX_DECISION_LENGTH))}`;
}

function buildOverrideDecisionsSection(input: PromptInput, decisions: DecisionRecord[]): string {
  const lines = filterActiveDecisions(decisions, input.withdrawn).reverse().map(formatDecisionLine);
  const file = formatPlanPath(input, getRootDocumentPath(input.plan.files, "DECISIONS"));
  return formatPromptSection(
    "### Decisions that earlier overrides left",
    lines.length > 0 ? "These still hold, and supersede the plan too. The newest is first." : "",
    formatBoundedList(lines, MAX_DECISION_COUNT, `older; search ${file} for "OVR-"`),
  );
}

function buildWithdrawnOverridesSection(
  { withdrawn }: PromptInput,
  decisions: DecisionRecord[],
): string {
  const lines = withdrawn.flatMap((id) => {
    const ids = filterOverrideDecisions(decisions, id).map((decision) => decision.id);
    return ids.length > 0 ? `${id}, cited by ${ids.join(", ")}` : [];
  });
  return formatPromptSection(
    "### Withdrawn overrides",
    lines.length > 0 ? "The decisions still cite these, but they no longer hold." : "",
    formatBoundedList(lines, MAX_DECISION_COUNT, "more"),
  );
}

const formatTruncationHint = ({ mode }: PromptInput, id: string): string =>
  mode === "conversation" ? `\`git gsd show ${id}\` prints it all` : "work from what is here";

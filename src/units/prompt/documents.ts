import { filterOverrideDecisions, type DecisionRecord } from "../../plan/decisions.ts";
import { hasFile } from "../../plan/files.ts";
import { stripBom } from "../../plan/markdown.ts";
import { UNIT_DEFINITIONS } from "../definitions/index.ts";
import {
  deduplicatePaths,
  listRootPaths,
  listSummaryPaths,
  resolveUnitTarget,
  type OptionalPath,
  type UnitTarget,
} from "../target.ts";
import { formatDecisionLine } from "./entries.ts";
import { formatPlanPath, type PromptInput } from "./input.ts";
import {
  formatBoundedList,
  formatPromptSection,
  quoteWithinBudget,
  SECTION_BUDGETS,
} from "./sections.ts";

const MAX_RECENT_DECISION_COUNT = 8;
const MAX_REFERENCED_PATH_COUNT = 20;
const QUOTED_COPIES_NOTICE =
  "These are quoted copies, with `> ` before each line and a backslash before each at sign. " +
  "Edit the files themselves.";

/** Builds the section that quotes the unit's source documents and lists related paths. */
export function buildDocumentsSection(input: PromptInput, decisions: DecisionRecord[]): string {
  const { unit, plan } = input;
  const { files } = plan;
  const { getPromptDocuments, includesPlanContext } = UNIT_DEFINITIONS[unit.type];
  const target = resolveUnitTarget(unit, plan);
  const filterExistingPaths = (paths: OptionalPath[]): string[] =>
    deduplicatePaths(paths).filter((path) => hasFile(files, path));
  const quotedPaths = filterExistingPaths(getPromptDocuments(target));
  const referencedPaths = filterExistingPaths([
    ...listRootPaths(plan, "PROJECT", "REQUIREMENTS", "DECISIONS"),
    ...(includesPlanContext ? listRelatedPaths(target) : []),
  ]).filter((path) => !quotedPaths.includes(path));
  const texts = quotedPaths.map((path) => ({ path, text: stripBom(files.read(path) ?? "") }));
  return formatPromptSection(
    "## The plan as it stands",
    includesPlanContext ? formatCompletedWork(target) : "",
    quotedPaths.length > 0 ? QUOTED_COPIES_NOTICE : "",
    ...quoteWithinBudget(SECTION_BUDGETS.documents, texts, () => "read the file for the rest").map(
      ({ path, quote }) => formatPromptSection(`### ${formatPlanPath(input, path)}`, quote),
    ),
    includesPlanContext
      ? formatPromptSection("### The latest decisions", formatRecentDecisions(decisions))
      : "",
    formatPromptSection(
      "### Not shown: read or search these as you need",
      formatBoundedList(
        referencedPaths.map((path) => formatPlanPath(input, path)),
        MAX_REFERENCED_PATH_COUNT,
        "more, in the same folders",
      ),
    ),
  );
}

/**
 * Lists the completed slices and tasks. A SUMMARY completes one whose box is unchecked, which the
 * quoted plan does not show.
 */
function formatCompletedWork({ plan, milestone, slice = plan.slice }: UnitTarget): string {
  const formatCompletedIds = (
    parentId = "",
    parts: { id: string; done: boolean }[] = [],
  ): string[] => {
    const ids = parts.filter(({ done }) => done).map(({ id }) => id);
    return ids.length > 0 ? [`Complete in ${parentId}: ${ids.join(", ")}.`] : [];
  };
  return [
    ...formatCompletedIds(milestone?.id, milestone?.slices),
    ...formatCompletedIds(slice?.id, slice?.tasks),
  ].join(" ");
}

/**
 * Formats the newest decisions, except those that cite overrides: the overrides section lists these
 * while they apply.
 */
function formatRecentDecisions(decisions: DecisionRecord[]): string {
  const overrideDecisionSet = new Set(filterOverrideDecisions(decisions));
  const newestFirst = decisions.filter((decision) => !overrideDecisionSet.has(decision)).reverse();
  return formatBoundedList(newestFirst, MAX_RECENT_DECISION_COUNT, "older", formatDecisionLine);
}

/** Returns the documents that may give context on the unit's milestone and slice. */
const listRelatedPaths = ({ milestone, slice }: UnitTarget): OptionalPath[] => [
  milestone?.path("CONTEXT"),
  milestone?.path("ROADMAP"),
  milestone?.path("RESEARCH"),
  milestone?.path("VALIDATION"),
  slice?.path("CONTEXT"),
  slice?.path("RESEARCH"),
  slice?.path("REPLAN"),
  ...listSummaryPaths(slice?.tasks),
  ...listSummaryPaths(milestone?.slices),
];

import { NO_POSITION } from "../../model/constants.ts";
import { UNKNOWN_AGENT } from "../../model/record.ts";
import type { StopRequest } from "../../overrides/stop-request.ts";
import {
  PASSPORT_SECTION_NAMES,
  type Passport,
  type PassportItem,
  type PassportSectionName,
} from "../../status/passport/passport.ts";
import { formatCount, formatExcerpt, toSingleLine } from "../../system/text.ts";
import { formatRelativeTime } from "./relative-time.ts";

const SECTION_LABELS: Record<PassportSectionName, [heading: string, noun: string]> = {
  overrides: ["Overrides (the user's word: they outrank the plan and all below)", "override"],
  goals: ["Goal", "goal"],
  nextActions: ["Next action", "next action"],
  blockers: ["Blockers", "blocker"],
  doNotRepeat: ["Do not repeat", "failure"],
  decisions: ["Decisions", "decision"],
  artifacts: ["Artifacts", "artifact"],
  attempts: ["Attempts", "attempt"],
  captures: ["Waiting captures", "capture"],
  worktrees: ["Other worktrees", "worktree"],
};

const BASIS_LABELS = new Map([
  ["user_message", "user said"],
  ["tool_result", "tool result"],
  ["file_metadata", "file metadata"],
]);

const NO_GOAL_MESSAGE =
  "None is recorded. Once you know it: `git gsd capture --kind goal --summary '...'`";

/**
 * Renders `passport` as Markdown. No line starts with stored text, and each item's source precedes
 * its text.
 */
export function renderPassportMarkdown(passport: Passport, nowMs: number): string {
  const { branch, inheritedFrom, stop, sections, warnings } = passport;
  const renderSection = (name: PassportSectionName): string[] => {
    const lines = sections[name].map((item, index) => formatItemLine(name, item, index, nowMs));
    if (name === "goals" && lines.length === 0) lines.push(NO_GOAL_MESSAGE);
    return lines.length > 0 ? [`## ${SECTION_LABELS[name][0]}`, ...lines] : [];
  };
  const blocks = [
    [`# Passport: ${branch === undefined ? "detached HEAD" : formatExcerpt(branch, 50)}`],
    stop ? formatStopSection(stop, nowMs) : [],
    ...PASSPORT_SECTION_NAMES.flatMap((name) => [
      name === "goals" && inheritedFrom
        ? [
            `With no goal of its own, this checkout inherits from ${formatExcerpt(inheritedFrom, 50)}.`,
          ]
        : [],
      name === "captures" ? formatPositionSection(passport) : [],
      renderSection(name),
    ]),
    formatOmittedCounts(passport),
    warnings.length > 0
      ? [`Skipped ${formatCount(warnings.length, "file")}; \`git gsd list --all\` says why.`]
      : [],
  ];
  return `${blocks.flatMap((lines) => lines.join("\n") || []).join("\n\n")}\n`;
}

export function serializePassport({ sections, ...metadata }: Passport): object {
  const { overrides, goals, nextActions, ...otherSections } = sections;
  const [goal, laterGoal] = goals;
  const [nextAction, laterNextAction] = nextActions;
  const { branch, inheritedFrom, stop, ...otherFields } = metadata;
  return {
    branch,
    inheritedFrom,
    stop,
    overrides,
    goal,
    laterGoal,
    nextAction,
    laterNextAction,
    ...otherSections,
    ...otherFields,
  };
}

export const formatStopSection = ({ reason, at }: StopRequest, nowMs: number): string[] => [
  "## STOP",
  `The user asked all agents to stop (${formatRelativeTime(at, nowMs)}). Start nothing new; record where you are, and end your turn.`,
  ...(reason ? [`Reason: ${toSingleLine(reason)}`] : []),
];

function formatItemLine(
  section: PassportSectionName,
  item: PassportItem,
  index: number,
  nowMs: number,
): string {
  const { id, text, captured, status, branch, spooled } = item;
  const relativeTime = captured && formatRelativeTime(captured, nowMs);
  if (section === "worktrees") {
    const source = item.foreign ? `${relativeTime}, ${formatItemSource(item)}` : relativeTime;
    const goal = text ? ` [${source}]: ${toSingleLine(text)}` : ", no goal recorded";
    return `- On ${formatExcerpt(branch ?? "", 40)}${goal}`;
  }
  const isOutranked = index > 0 && (section === "goals" || section === "nextActions");
  const labels = [
    id,
    relativeTime,
    formatItemSource(item),
    status !== "failed" && status && formatExcerpt(status, 12),
    branch && `inherited from ${formatExcerpt(branch, 24)}`,
    spooled && "spooled",
    isOutranked && "newer, but outranked",
  ];
  return `- [${labels.filter(Boolean).join(", ")}] ${toSingleLine(text)}`;
}

function formatItemSource({
  author = "",
  agent,
  basis = "agent_inference",
  confidence,
  foreign,
}: PassportItem): string {
  const sanitizeName = (text: string): string => formatExcerpt(text.replace(/[[\],]/g, ""), 20);
  if (foreign) return `by ${sanitizeName(author)} in another clone`;
  if (agent === undefined) return "";
  const uncertaintySuffix = confidence === "uncertain" ? " (uncertain)" : "";
  const agentPrefix = agent === UNKNOWN_AGENT ? "" : `${sanitizeName(agent)}: `;
  return `${agentPrefix}${BASIS_LABELS.get(basis) ?? (confidence === "observed" ? "observed" : "inferred")}${uncertaintySuffix}`;
}

function formatPositionSection({ position, phase, next }: Passport): string[] {
  const sentences = [
    ...(position === NO_POSITION && phase === "no-plan" ? [] : [`${position} (${phase}).`]),
    ...(next === "none" ? [] : [`\`git gsd next\` claims: ${next}.`]),
  ];
  return sentences.length > 0 ? ["## Position", sentences.join(" ")] : [];
}

function formatOmittedCounts({ omitted }: Passport): string[] {
  const counts = [
    ...PASSPORT_SECTION_NAMES.map(
      (section) => [omitted[section], SECTION_LABELS[section][1]] as const,
    ),
    [omitted.archived, "older record"] as const,
  ].flatMap(([count, noun]) => (count ? formatCount(count, noun) : []));
  return counts.length > 0
    ? [`Left out: ${counts.join(", ")}. See \`git gsd passport --full\`.`]
    : [];
}

import { formatStopRequest } from "../../overrides/stop-request.ts";
import type { JobStatus } from "../../status/job-status.ts";
import type {
  OverrideDisplayStatus,
  PendingWork,
  StatusNotice,
  StatusOverview,
} from "../../status/overview.ts";
import { formatCount, formatExcerpt, toSingleLine } from "../../system/text.ts";
import { describeUnit } from "../../units/unit.ts";
import { padToWidth, truncateToWidth, type TerminalStyle } from "./style.ts";

const LABEL_WIDTH = 11;
const BAR_WIDTH = 10;
const MAX_LISTED_COUNT = 10;

const OVERRIDE_STATUS_LABELS: Record<OverrideDisplayStatus, string> = {
  due: "due here",
  stuck: "stuck",
  applied: "applied",
  foreign: "not accepted",
  unbound: "not for here",
};

const countOverrides = (
  { overrides }: PendingWork,
  expectedStatus: OverrideDisplayStatus,
): number => overrides.filter(({ status }) => status === expectedStatus).length;

/** Renders one line for a shell prompt. Returns "" if nothing is pending. */
export function renderShortStatus(pendingWork: PendingWork): string {
  const [dueCount, stuckCount, foreignCount] = (["due", "stuck", "foreign"] as const).map(
    (status) => countOverrides(pendingWork, status),
  );
  const parts = [
    pendingWork.stop && "stop",
    dueCount && formatCount(dueCount, "override"),
    stuckCount && `${stuckCount} stuck`,
    foreignCount && `${foreignCount} to accept`,
    pendingWork.pendingCount && `${pendingWork.pendingCount} pending`,
    pendingWork.confirmedCount && `${pendingWork.confirmedCount} to do`,
  ].filter(Boolean);
  return parts.length > 0 ? `gsd: ${parts.join(", ")}\n` : "";
}

export function serializeStatus(overview: StatusOverview): object {
  const {
    plan,
    branch,
    pendingCount,
    proposedCount,
    deferredCount,
    nextUnit,
    stop,
    overrides,
    notices,
  } = overview;
  return {
    position: plan.position,
    phase: plan.phase,
    pending: pendingCount,
    activeOverrides: countOverrides(overview, "due"),
    next: nextUnit?.type ?? "none",
    target: nextUnit?.target,
    branch,
    proposed: proposedCount,
    deferred: deferredCount,
    stop,
    overrides: overrides.map(({ override: { id, text }, status }) => ({ id, text, status })),
    notices,
    background: overview.jobStatuses,
  };
}

export function renderStatus(overview: StatusOverview, style: TerminalStyle): string {
  const { colors } = style;
  const { plan, branch, stop } = overview;
  const formatRow = (label: string, lines: string[]): string[] =>
    lines.map(
      (line, index) =>
        (index === 0 ? colors.dim(padToWidth(label, LABEL_WIDTH)) : " ".repeat(LABEL_WIDTH)) + line,
    );
  const stopDescription = stop && toSingleLine(formatStopRequest(stop));
  return [
    `On ${toSingleLine(branch ?? "a detached HEAD")}, at ${colors.bold(plan.position)}`,
    ...formatRow(
      "Stop",
      stopDescription
        ? [colors.red(stopDescription), formatHint("git gsd stop --clear", style)]
        : [],
    ),
    ...formatRow(
      "Milestone",
      plan.milestone
        ? [formatProgress(plan.milestone, plan.milestone.slices, "slices", style)]
        : [],
    ),
    ...formatRow(
      "Slice",
      plan.slice ? [formatProgress(plan.slice, plan.slice.tasks, "tasks", style)] : [],
    ),
    ...formatRow(
      "Task",
      plan.task
        ? [truncateToWidth(`${plan.task.id} ${plan.task.title}`, getRemainingWidth(style, 0))]
        : [],
    ),
    ...formatRow(
      "Overrides",
      formatTruncatedList(overview.overrides, "git gsd list overrides", (item) =>
        formatOverrideLines(item, style),
      ),
    ),
    ...formatRow("Captures", [formatCaptureCounts(overview, style)]),
    ...formatRow(
      "Agent",
      overview.jobStatuses.flatMap((jobStatus) => formatJobLines(jobStatus, style)),
    ),
    ...formatRow(
      "Notices",
      formatTruncatedList(overview.notices, "git gsd status --json", (notice) =>
        formatNoticeLines(notice, style),
      ),
    ),
    ...formatRow("Next", formatNextUnitLines(overview, style)),
    "",
  ].join("\n");
}

const getRemainingWidth = ({ columnCount }: TerminalStyle, usedWidth: number): number | undefined =>
  columnCount && Math.max(columnCount - LABEL_WIDTH - usedWidth, 12);

const formatHint = (text: string, { colors }: TerminalStyle): string =>
  colors.dim(`  (${toSingleLine(text)})`);

function formatTruncatedList<T>(
  items: T[],
  command: string,
  formatItem: (item: T) => string[],
): string[] {
  const omittedCount = items.length - MAX_LISTED_COUNT;
  return [
    ...items.slice(0, MAX_LISTED_COUNT).flatMap(formatItem),
    ...(omittedCount > 0 ? [`and ${omittedCount} more (${command})`] : []),
  ];
}

function formatProgress(
  { id, title }: { id: string; title: string },
  items: { done: boolean }[],
  noun: string,
  style: TerminalStyle,
): string {
  const doneCount = items.filter((item) => item.done).length;
  const filledWidth = Math.floor((BAR_WIDTH * doneCount) / Math.max(items.length, 1));
  const bar =
    style.colors.green("█".repeat(filledWidth)) +
    style.colors.dim("░".repeat(BAR_WIDTH - filledWidth));
  const countLabel = padToWidth(`${doneCount}/${items.length} ${noun}`, 12);
  return `${bar} ${countLabel} ${truncateToWidth(`${id} ${title}`, getRemainingWidth(style, BAR_WIDTH + countLabel.length + 2))}`;
}

function formatOverrideLines(
  { override, status }: PendingWork["overrides"][number],
  style: TerminalStyle,
): string[] {
  const { id, text, state } = override;
  const { colors } = style;
  const statusLabel = padToWidth(OVERRIDE_STATUS_LABELS[status], 12);
  const coloredLabel =
    status === "due" || status === "stuck" ? colors.red(statusLabel) : statusLabel;
  const branches = Array.from(
    state.branches,
    ([branch, { outcome, attempts }]) =>
      `${branch}: ${outcome ?? formatCount(attempts, "failed attempt")}`,
  );
  const hints: Partial<Record<OverrideDisplayStatus, string>> = {
    due: state.rewrites.length > 0 ? "git gsd apply" : undefined,
    stuck: `git gsd steer --retry ${id}, or --withdraw`,
    unbound: override.here
      ? `binds ${override.branch} only`
      : "its milestone is not open here; steer again, or --withdraw",
    foreign: `from ${override.author}; git gsd steer --accept ${id}`,
  };
  const notes = [branches.join(", "), hints[status] ?? ""].filter(Boolean);
  return [
    `${colors.yellow(id)} ${coloredLabel} ${truncateToWidth(text, getRemainingWidth(style, id.length + 14))}`,
    ...notes.map((note) => formatHint(note, style)),
  ];
}

function formatNoticeLines({ message, text, hint }: StatusNotice, style: TerminalStyle): string[] {
  return [
    toSingleLine(message),
    ...(text ? [`  "${truncateToWidth(formatExcerpt(text), getRemainingWidth(style, 4))}"`] : []),
    ...(hint ? [formatHint(hint, style)] : []),
  ];
}

function formatCaptureCounts(
  { pendingCount, proposedCount, deferredCount }: StatusOverview,
  style: TerminalStyle,
): string {
  const pendingLabel =
    pendingCount > 0 ? style.colors.yellow(`${pendingCount} pending`) : "none pending";
  const parts = [
    pendingLabel,
    proposedCount && `${proposedCount} with a proposal`,
    deferredCount && `${deferredCount} deferred`,
  ];
  return (
    parts.filter(Boolean).join(", ") + (pendingCount > 0 ? formatHint("git gsd triage", style) : "")
  );
}

function formatJobLines(jobStatus: JobStatus, style: TerminalStyle): string[] {
  const { state, what, message = "", details = [], hint = "" } = jobStatus;
  if (state === "running") return [`running ${what}`];
  if (state === "ready")
    return [
      `${style.colors.green("ready")} to commit: ${what}${formatHint("git gsd apply", style)}`,
    ];
  return [
    `${style.colors.red("failed")}: ${what}`,
    ...[message, ...details.slice(0, MAX_LISTED_COUNT)].map((line) => `  ${toSingleLine(line)}`),
    formatHint(hint, style),
  ];
}

function formatNextUnitLines(
  { nextUnit, isClaimed, idleReason }: StatusOverview,
  style: TerminalStyle,
): string[] {
  if (nextUnit)
    return [
      describeUnit(nextUnit) +
        formatHint(isClaimed ? "claimed here; git gsd done" : "git gsd next", style),
    ];
  return idleReason
    ? [`nothing: ${toSingleLine(idleReason.message)}`, formatHint(idleReason.hint, style)]
    : ["nothing, until the stop is cleared"];
}

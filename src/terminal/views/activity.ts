import type { JobActivity } from "../../jobs/run-exclusive.ts";
import { describeUnit } from "../../units/unit.ts";
import { truncateToWidth, type TerminalStyle } from "./style.ts";

/** The data for one frame of the live display. */
export interface ActivitySnapshot extends JobActivity {
  position: string;
  pendingCount: number;
}

const SPINNER_FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
export const FRAME_INTERVAL_MS = 125;

const formatPendingBadge = (pendingCount: number): string =>
  pendingCount > 0 ? `  [${pendingCount} pending]` : "";

/** Formats the activity as one line, for output that cannot be redrawn. */
export function formatActivityLine({
  unit,
  isWaiting,
  position,
  pendingCount,
}: ActivitySnapshot): string {
  const unitDescription = describeUnit(unit);
  const positionSuffix = unitDescription.endsWith(position) ? "" : ` at ${position}`;
  return `${isWaiting ? "Waiting for" : "Running"} ${unitDescription}${positionSuffix}${formatPendingBadge(pendingCount)}`;
}

export function renderActivityFrame(
  snapshot: ActivitySnapshot,
  elapsedMs: number,
  style: TerminalStyle,
): string {
  const { unit, isWaiting, position, pendingCount } = snapshot;
  const { colors, columnCount } = style;
  const elapsedSeconds = Math.floor(elapsedMs / 1000);
  const elapsedTime = `${Math.floor(elapsedSeconds / 60)}:${String(elapsedSeconds % 60).padStart(2, "0")}`;
  const spinner = SPINNER_FRAMES.charAt(
    Math.floor(elapsedMs / FRAME_INTERVAL_MS) % SPINNER_FRAMES.length,
  );
  const activityLabel = `${isWaiting ? "waiting for " : ""}${describeUnit(unit)}`;
  return [
    `${colors.cyan(spinner)} ${truncateToWidth(activityLabel, columnCount && Math.max(columnCount - 2, 12))}`,
    `  at ${colors.bold(position)}  ${colors.dim(elapsedTime)}${colors.yellow(formatPendingBadge(pendingCount))}`,
  ].join("\n");
}

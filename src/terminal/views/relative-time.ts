const TIME_UNITS = [
  ["d", 24 * 3600],
  ["h", 3600],
  ["m", 60],
] as const;

/** Formats the time from `timestamp` to `nowMs`, such as `3h ago`. */
export function formatRelativeTime(timestamp: string, nowMs: number): string {
  const elapsedSeconds = (nowMs - Date.parse(timestamp)) / 1000;
  const unit = TIME_UNITS.find(([, unitSeconds]) => elapsedSeconds >= unitSeconds);
  return unit ? `${Math.floor(elapsedSeconds / unit[1])}${unit[0]} ago` : "just now";
}

const MAX_WARNING_COUNT = 20;

/**
 * Returns the first `MAX_WARNING_COUNT` of `lines`, followed by a count of the rest, so that one
 * kind of warning cannot hide the others.
 */
export const truncateWarnings = (lines: string[]): string[] =>
  lines.length <= MAX_WARNING_COUNT
    ? lines
    : [
        ...lines.slice(0, MAX_WARNING_COUNT),
        `and ${lines.length - MAX_WARNING_COUNT} more of this kind`,
      ];

export const ENTRY_TYPES = ["capture", "override", "record"] as const;
export type EntryType = (typeof ENTRY_TYPES)[number];

/** Ordered from the least to the most work. In a conflict between clones, the higher index wins. */
export const CLASSIFICATIONS = ["note", "defer", "quick-task", "inject", "replan"] as const;
export type Classification = (typeof CLASSIFICATIONS)[number];

/**
 * `open`: awaits an action. `landed`: applied to the plan of one branch, and still relevant to
 * other branches. `closed`: final, and not read by routine commands.
 */
export const LIFECYCLE_STATES = ["open", "landed", "closed"] as const;
export type LifecycleState = (typeof LIFECYCLE_STATES)[number];

export const MAX_TEXT_BYTES = 64 * 1024;

/**
 * The `clone` of an imported entry. It is constant because many clones may import the same file.
 */
export const IMPORT_CLONE_ID = "0000000000000000";

/** The position outside any milestone. */
export const NO_POSITION = "none/none/none";

export const MILESTONE_ID_PATTERN = /^M\d{3,}(-[a-z0-9]{6})?$/;

import {
  createSnapshotFiles,
  hasFile,
  resolvePathCase,
  type PlanEdit,
  type PlanFiles,
  type PlanSnapshot,
} from "./files.ts";
import { normalizePlanId, parseIdNumber } from "./ids.ts";
import { findMilestones, type MilestonePaths, type PlanLayout } from "./layout.ts";
import { stripBom } from "./markdown.ts";
import { readMilestone, type Milestone, type Slice, type Task } from "./milestone.ts";

export type { Milestone, Slice, Task };

export type PlanPhase =
  | "no-plan"
  | "discuss-milestone"
  | "plan-milestone"
  | "plan-slice"
  | "execute-task"
  | "complete-slice"
  | "complete-milestone"
  | "blocked"
  | "complete";

export interface Plan {
  files: PlanFiles;
  layout: PlanLayout;
  /** In execution order. */
  milestones: Milestone[];
  milestone?: Milestone;
  slice?: Slice;
  task?: Task;
  /** Such as `M002/S01/none`. */
  position: string;
  phase: PlanPhase;
  /** The active milestone's other unfinished slices whose dependencies are done. */
  otherReadySlices: Slice[];
}

export function readPlan(files: PlanFiles): Plan {
  const { layout, milestonePaths } = findMilestones(files);
  const milestones = sortByQueueOrder(files, milestonePaths).map((paths) =>
    readMilestone(files, paths),
  );
  const milestone = milestones.find(
    (candidate) => isUnfinished(candidate) && !isBlocked(candidate, milestones),
  );
  const [slice, ...otherReadySlices] = milestone ? listReadySlices(milestone) : [];
  const task = slice && findNextTask(slice);
  return {
    files,
    layout,
    milestones,
    milestone,
    slice,
    task,
    position: [milestone, slice, task].map((part) => part?.id ?? "none").join("/"),
    phase: slice
      ? getSlicePhase(slice)
      : milestone
        ? getMilestonePhase(milestone)
        : getIdlePhase(milestones),
    otherReadySlices,
  };
}

const PLAN_CACHE = new WeakMap<PlanSnapshot, Plan>();

/** Returns the plan in `snapshot`. Snapshots are immutable, so the result is cached. */
export const readSnapshotPlan = (snapshot: PlanSnapshot): Plan =>
  PLAN_CACHE.getOrInsertComputed(snapshot, () => readPlan(createSnapshotFiles(snapshot)));

export const findNextTask = (slice: Slice): Task | undefined =>
  slice.tasks.find(({ done }) => !done);

/** Returns true if `milestone` has been neither discussed nor planned. */
export const isDraft = (milestone: Milestone): boolean =>
  !milestone.has("CONTEXT") && !milestone.has("ROADMAP");

/** Returns the milestones whose directories contain a file that `edits` change. */
export const listEditedMilestones = ({ milestones }: Plan, edits: PlanEdit[]): Milestone[] =>
  milestones.filter(({ directory }) => edits.some(({ path }) => path.startsWith(`${directory}/`)));

export function getSlicePhase(slice: Slice): "plan-slice" | "execute-task" | "complete-slice" {
  if (slice.tasks.length === 0) return "plan-slice";
  return findNextTask(slice) ? "execute-task" : "complete-slice";
}

/** Returns the milestone with `id`. `M003` also matches `M003-ab12cd` if that is unambiguous. */
export function findMilestone(plan: Plan, id: string): Milestone | undefined {
  const normalizedId = normalizePlanId(id);
  const suffixedMatches = plan.milestones.filter((candidate) =>
    candidate.id.startsWith(`${normalizedId}-`),
  );
  const exactMatch = plan.milestones.find((candidate) => candidate.id === normalizedId);
  return exactMatch ?? (suffixedMatches.length === 1 ? suffixedMatches[0] : undefined);
}

/**
 * Returns the milestone, slice and task of a `position` such as `M002/S01/T02`. Parts that do not
 * exist are undefined.
 */
export function resolvePlanPosition(
  plan: Plan,
  position: string,
): Pick<Plan, "milestone" | "slice" | "task"> {
  const [milestoneId, sliceId, taskId] = position.split("/").map(normalizePlanId);
  const milestone = plan.milestones.find(({ id }) => id === milestoneId);
  const slice = milestone?.slices.find(({ id }) => id === sliceId);
  return { milestone, slice, task: slice?.tasks.find(({ id }) => id === taskId) };
}

function sortByQueueOrder(files: PlanFiles, milestones: MilestonePaths[]): MilestonePaths[] {
  const queue = readQueueOrder(files);
  const getRank = ({ id }: MilestonePaths): number =>
    queue.includes(id) ? queue.indexOf(id) : queue.length + parseIdNumber(id);
  return milestones.toSorted((a, b) => getRank(a) - getRank(b) || (a.id < b.id ? -1 : 1));
}

function readQueueOrder(files: PlanFiles): string[] {
  const path = resolvePathCase(files, "", "QUEUE-ORDER.json");
  if (!hasFile(files, path)) return [];
  try {
    return JSON.parse(stripBom(files.read(path) ?? "")).order.map(normalizePlanId);
  } catch {
    return [];
  }
}

const isUnfinished = (milestone: Milestone): boolean =>
  milestone.state === "open" &&
  (milestone.has("ROADMAP") || milestone.has("CONTEXT") || milestone.has("CONTEXT-DRAFT"));

function isBlocked(milestone: Milestone, milestones: Milestone[]): boolean {
  const isComplete = (id: string): boolean =>
    milestones.some((other) => other.id === id && other.state === "complete");
  if (!milestone.depends.every(isComplete)) return true;
  return areAllSlicesDone(milestone) && milestone.verdict === "needs-attention";
}

const areAllSlicesDone = ({ slices }: Milestone): boolean =>
  slices.length > 0 && slices.every(({ done }) => done);

function listReadySlices({ slices }: Milestone): Slice[] {
  const doneSliceIds = new Set(slices.filter((slice) => slice.done).map(({ id }) => id));
  return slices.filter(
    ({ id, depends }) =>
      !doneSliceIds.has(id) && depends.every((dependencyId) => doneSliceIds.has(dependencyId)),
  );
}

function getMilestonePhase(milestone: Milestone): PlanPhase {
  if (milestone.slices.length > 0)
    return areAllSlicesDone(milestone) ? "complete-milestone" : "blocked";
  return isDraft(milestone) ? "discuss-milestone" : "plan-milestone";
}

function getIdlePhase(milestones: Milestone[]): PlanPhase {
  if (milestones.some(isUnfinished)) return "blocked";
  return milestones.some(({ state }) => state !== "open") ? "complete" : "no-plan";
}

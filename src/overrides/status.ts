import { listBranchRenames } from "../git/branch-renames.ts";
import type { Repo } from "../git/repo.ts";
import { readEntries } from "../ledger/read.ts";
import { isOwnedByClone } from "../model/entry.ts";
import { isId } from "../model/ids.ts";
import {
  getBranchKey,
  getOverrideState,
  type BranchOutcome,
  type Override,
  type OverrideState,
} from "../model/override.ts";
import { filterActiveDecisions, readDecisions, type DecisionRecord } from "../plan/decisions.ts";
import { extractEntryIds } from "../plan/ids.ts";
import { getRootDocumentPath } from "../plan/layout.ts";
import { resolvePlanPosition, type Plan } from "../plan/plan.ts";
import type { Workspace, WorkspaceView } from "../transaction/workspace.ts";
import { appliesToCurrentBranch } from "./branch-binding.ts";

/** The status of an override in one worktree. */
export interface OverrideStatusEntry {
  override: Override;
  /** `due` blocks all other work. `stuck` (at the retry limit, or undone) does not. */
  status: "due" | "stuck" | "applied";
}

/**
 * Returns the overrides that are applied or applicable to this worktree's plan, oldest first.
 * `unverifiedIds` are those of a rewrite in progress in this worktree, whose citations do not count
 * yet. `replacementPlan` is used instead of the plan on disk.
 */
export function listOverrideStatuses(
  workspace: WorkspaceView,
  unverifiedIds: string[] = [],
  replacementPlan?: Plan,
): OverrideStatusEntry[] {
  const { liveEntries, ledger, repo } = workspace;
  const localOverrides = liveEntries.overrides
    .filter((override) => isOwnedByClone(override, ledger.clone))
    .map((override) => stripForeignRewrites(override, ledger.clone));
  if (localOverrides.length === 0) return [];
  const plan = replacementPlan ?? workspace.plan;
  const citedIds = new Set(listCitedOverrideIds(plan).filter((id) => !unverifiedIds.includes(id)));
  return localOverrides.flatMap((override): OverrideStatusEntry | [] => {
    if (override.state.wasVerified && citedIds.has(override.id))
      return { override, status: "applied" };
    if (!isApplicableToPlan(override, plan, repo)) return [];
    return { override, status: isStuck(override, repo) ? "stuck" : "due" };
  });
}

/**
 * Removes the rewrite and failure events of other clones. Their rewrites are untrusted, and reach
 * this plan only through a user's merge.
 */
function stripForeignRewrites(override: Override, clone: string | undefined): Override {
  const rewrites = override.state.rewrites.filter((event) => event.clone === clone);
  const failures = override.state.failures.filter((event) => event.clone === clone);
  return { ...override, state: { ...override.state, rewrites, failures } };
}

export const filterDueOverrides = (overrideStatuses: OverrideStatusEntry[]): Override[] =>
  overrideStatuses.filter(({ status }) => status === "due").map(({ override }) => override);

/** Returns the ids of the withdrawn overrides that this plan's decisions cite. */
export function listWithdrawnOverrideIds({
  plan,
  liveEntries,
  ledger,
}: Pick<Workspace, "ledger" | "liveEntries" | "plan">): string[] {
  const closedIds = listCitedOverrideIds(plan).filter(
    (id) => isId(id) && !liveEntries.overrides.some((override) => override.id === id),
  );
  return readEntries(ledger.snapshot, closedIds)
    .filter((entry) => getOverrideState(entry).outcome === "withdrawn")
    .map(({ id }) => id);
}

/** Returns the decisions that overrides added to this plan and that are still in effect. */
export const listOverrideDecisions = (
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "plan">,
): DecisionRecord[] =>
  filterActiveDecisions(readDecisions(workspace.plan.files), listWithdrawnOverrideIds(workspace));

export const listCitedOverrideIds = ({ files }: Pick<Plan, "files">): string[] =>
  extractEntryIds(files.read(getRootDocumentPath(files, "DECISIONS")) ?? "", "OVR");

/** Returns false if no milestone was active when `override` was made. */
const hasMilestone = ({ position = "none" }: Override): boolean => !/^none\b/i.test(position);

/** Returns true if the milestone of `override` is open in `plan`, or if it has no milestone. */
export const isWithinMilestoneScope = (override: Override, plan: Plan): boolean =>
  !hasMilestone(override) ||
  resolvePlanPosition(plan, override.position ?? "").milestone?.state === "open";

/** An override without a milestone is applied only once, because no completion ends its scope. */
const isApplicableToPlan = (override: Override, plan: Plan, repo: Repo): boolean =>
  appliesToCurrentBranch(repo, override) &&
  isWithinMilestoneScope(override, plan) &&
  (hasMilestone(override) || override.state.outcome !== "applied");

const isStuck = ({ state }: Override, repo: Repo): boolean =>
  state.outcome === "unapplied" || findBranchOutcome(state, repo)?.outcome === "unapplied";

/** Returns the outcome on the current branch, under its name or else its latest former name. */
export function findBranchOutcome(
  { branches }: OverrideState,
  repo: Repo,
): BranchOutcome | undefined {
  const outcome = branches.get(getBranchKey(repo.branch));
  if (outcome || branches.size === 0) return outcome;
  return listBranchRenames(repo).flatMap(({ formerName }) => branches.get(formerName) ?? [])[0];
}

import { join } from "node:path";
import { searchCommittedFiles } from "../git/grep.ts";
import { isAncestor, listRefs } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { listWorktrees } from "../git/worktrees.ts";
import type { Capture } from "../model/capture.ts";
import { isCurrentOrFormerId } from "../model/fallback-ids.ts";
import { parseDraftCaptureIds } from "../plan/draft.ts";
import { createDiskFiles } from "../plan/files.ts";
import { extractEntryIds } from "../plan/ids.ts";
import { findCaptureTask, matchesCaptureText } from "../plan/inject.ts";
import { PLAN_DIRECTORY } from "../plan/location.ts";
import {
  findMilestone,
  isDraft,
  readPlan,
  resolvePlanPosition,
  type Plan,
  type Task,
} from "../plan/plan.ts";
import { readPatch } from "../transaction/patches.ts";
import type { Workspace } from "../transaction/workspace.ts";

/**
 * Whether a capture's plan change is in this worktree, only on another branch or worktree
 * (`location`), or lost.
 */
export type MergeStatus =
  { kind: "here" } | { kind: "unmerged"; location: string } | { kind: "lost" };

/** Returns the live captures whose plan change was executed by this clone. */
export const listExecutedCaptures = ({
  liveEntries,
  ledger,
}: Pick<Workspace, "ledger" | "liveEntries">): Capture[] =>
  liveEntries.captures.filter(
    ({ state }) => state.execution && state.execution.clone === ledger.clone,
  );

/** Returns the ids in `content` that are the current or a former id of `capture`. */
const listCitedIds = (content: string | undefined, capture: Capture): string[] =>
  extractEntryIds(content ?? "", "CAP").filter((id) => isCurrentOrFormerId(capture, id));

/** Returns the task that was injected for `capture`. It may cite a former id. */
export function findInjectedTask(plan: Plan, capture: Capture): Task | undefined {
  const findTask = (id: string): Task | undefined => findCaptureTask(plan, id, capture.text)?.task;
  const hasText = (task?: Task): boolean => !!task && matchesCaptureText(task, capture.text);
  const task = findTask(capture.id);
  if (hasText(task)) return task;
  const { slice } = resolvePlanPosition(plan, capture.state.execution?.slice ?? "");
  const tasks = [task, ...listCitedIds(slice?.read("PLAN"), capture).map(findTask)];
  return tasks.find(hasText) ?? tasks.find(Boolean);
}

/** Returns true if `plan` contains the capture's task, trigger, replan or draft. */
export function containsCaptureChange(plan: Plan, capture: Capture): boolean {
  const { classification, slice: position = "", target = "" } = capture.state.execution ?? {};
  const isCited = (content: string | undefined): boolean =>
    listCitedIds(content, capture).length > 0;
  if (classification === "inject") return findInjectedTask(plan, capture) !== undefined;
  if (classification === "defer") {
    const milestone = findMilestone(plan, target);
    if (!milestone) return false;
    return (
      !isDraft(milestone) || isCited(parseDraftCaptureIds(milestone.read("CONTEXT-DRAFT")).join())
    );
  }
  const { slice } = resolvePlanPosition(plan, position);
  return isCited(slice?.read("REPLAN-TRIGGER")) || isCited(slice?.read("REPLAN"));
}

export function getMergeStatus(
  workspace: Pick<Workspace, "plan" | "repo">,
  capture: Capture,
): MergeStatus {
  const { repo, plan } = workspace;
  if (containsCaptureChange(plan, capture)) return { kind: "here" };
  const { commit } = capture.state.execution ?? {};
  // The commit is an ancestor of HEAD, so a later change removed the edit and a merge will not
  // restore it.
  if (commit && isAncestor(repo, commit, "HEAD")) return { kind: "lost" };
  const location = findBranchWithCapture(repo, capture) ?? findWorktreeWithCapture(repo, capture);
  return location ? { kind: "unmerged", location } : { kind: "lost" };
}

function findBranchWithCapture(repo: Repo, capture: Capture): string | undefined {
  const { id, state } = capture;
  const edits = (state.execution && readPatch(repo, state.execution)) ?? [];
  const ids = new Set([id, ...edits.flatMap(({ after }) => listCitedIds(after, capture))]);
  const pathspecs = ["PLAN", "DRAFT"].map((kind) => `:(icase)${PLAN_DIRECTORY}/*${kind}*.md`);
  const searchRefs = (refs: string[]): string | undefined => {
    const revisions = refs.filter((ref) => ref !== `refs/heads/${repo.branch}`);
    const [match] = searchCommittedFiles(repo, {
      revisions,
      texts: [...ids],
      pathspecs,
      ignoreCase: true,
    });
    return match?.revision.replace(/^refs\/\w+\//, "");
  };
  return (
    searchRefs([`refs/heads/${state.execution?.branch}`]) ??
    searchRefs([...listRefs(repo, "refs/heads", "refs/remotes").keys()])
  );
}

function findWorktreeWithCapture(repo: Repo, capture: Capture): string | undefined {
  return listWorktrees(repo)
    .map(({ path }) => path)
    .find((root) =>
      containsCaptureChange(readPlan(createDiskFiles(join(root, PLAN_DIRECTORY))), capture),
    );
}

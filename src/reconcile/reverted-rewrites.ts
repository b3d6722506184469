import { readLog } from "../git/log.ts";
import { isAncestor, RefSet } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { getLifecycleTree } from "../ledger/layout.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readEntryTrees } from "../ledger/read.ts";
import { isOwnedByClone } from "../model/entry.ts";
import { toOverride, type Override } from "../model/override.ts";
import { appliesToCurrentBranch } from "../overrides/branch-binding.ts";
import { isWithinMilestoneScope, listCitedOverrideIds } from "../overrides/status.ts";
import type { PlanEdit } from "../plan/files.ts";
import { containsId } from "../plan/ids.ts";
import { getPlanDirectory, openPlanFiles, PLAN_DIRECTORY } from "../plan/location.ts";
import { splitLines } from "../plan/markdown.ts";
import { readPlan } from "../plan/plan.ts";
import { readCommittedEdits } from "../transaction/patches.ts";
import type { LedgerCorrection } from "./correction.ts";

export const APPLIED_OVERRIDES_TREE = getLifecycleTree("override", "landed");

interface CitationCommit {
  commit: string;
  branch?: string;
  authorTimeMs: number;
  message: string;
}

/** Marks as undone each override that this plan lacks and whose rewrite a commit has reverted. */
export function findRevertCorrections({ repo, snapshot, clone }: Ledger): LedgerCorrection[] {
  const appliedOverrides = readEntryTrees(snapshot, [APPLIED_OVERRIDES_TREE]).entries.filter(
    (entry) => isOwnedByClone(entry, clone),
  );
  if (appliedOverrides.length === 0 || !repo.head) return [];
  const files = openPlanFiles(getPlanDirectory(repo));
  const citedIds = new Set(listCitedOverrideIds({ files }));
  const uncitedOverrides = appliedOverrides.filter(
    (entry) => !citedIds.has(entry.id) && appliesToCurrentBranch(repo, entry),
  );
  if (uncitedOverrides.length === 0) return [];
  const plan = readPlan(files);
  return uncitedOverrides.map(toOverride).flatMap((override): LedgerCorrection | [] => {
    const { id } = override;
    const revert = isWithinMilestoneScope(override, plan) && findRevert(repo, override);
    if (!revert) return [];
    const { commit, branch } = revert;
    return {
      entry: override,
      verb: "undo",
      event: { type: "undone", branch, commit },
      message: `${commit.slice(0, 7)} reverted the rewrite for ${id}, so it is undone: it waits for \`git gsd steer --retry ${id}\`, or \`--withdraw\``,
    };
  });
}

/** Searches by content, to also find the revert of a rebased, squashed or merged rewrite. */
function findRevert(repo: Repo, override: Override): CitationCommit | undefined {
  const commits = listCitationCommits(repo, override);
  return commits.find((candidate) => {
    if (isAlreadyHandled(candidate, override)) return false;
    const edits = readCommittedEdits(repo, candidate.commit) ?? [];
    const removesCitation = edits.some(
      ({ path, before, after }) =>
        /^DECISIONS\.md$/i.test(path) &&
        containsId(before, override.id) &&
        !containsId(after, override.id),
    );
    if (!removesCitation) return false;
    const otherCommits = commits.filter((other) => other !== candidate);
    const isRestored = otherCommits.some(({ commit }) =>
      isAncestor(repo, candidate.commit, commit),
    );
    if (isRestored) return false;
    if (/^(Revert\b|This reverts commit )/im.test(candidate.message)) return true;
    // Any other commit that drops the decision leaves the override due.
    const rewrite = otherCommits.find(({ commit }) => isAncestor(repo, commit, candidate.commit));
    return rewrite && areInverseEdits(readCommittedEdits(repo, rewrite.commit) ?? [], edits);
  });
}

/** Returns the commits, on any branch, that add or remove `id` in DECISIONS.md, newest first. */
function listCitationCommits(repo: Repo, { id, commit }: Override): CitationCommit[] {
  const log = readLog(repo, ["commit", "source", "date", "message"], {
    revisions: ["HEAD", RefSet.Branches],
    excluded: commit ? [commit] : [],
    ignoreMissing: true,
    pathspecs: [`:(icase)${PLAN_DIRECTORY}/DECISIONS.md`],
    fullHistory: true,
    changedText: id,
    ignoreCase: true,
  });
  return log.map(({ source, date, ...fields }) => ({
    ...fields,
    branch: source === "HEAD" ? repo.branch : source,
    authorTimeMs: Date.parse(date),
  }));
}

/** Returns true if the ledger records this commit, or the override was retried after it. */
const isAlreadyHandled = (
  { commit, authorTimeMs }: CitationCommit,
  { history }: Override,
): boolean =>
  history.some(
    (event) =>
      ((event.type === "applied" || event.type === "undone") && event.commit === commit) ||
      (event.type === "retried" && Date.parse(event.at) >= authorTimeMs + 1000),
  );

/**
 * Returns true if `laterEdits` remove every line that `earlierEdits` added, and add only lines that
 * those removed.
 */
function areInverseEdits(earlierEdits: PlanEdit[], laterEdits: PlanEdit[]): boolean {
  const listLinesOnlyIn = (edits: PlanEdit[], side: "before" | "after"): Set<string> => {
    const getLines = (name: typeof side): Set<string> =>
      new Set(
        edits.flatMap((edit) => splitLines(edit[name] ?? "").map((line) => `${edit.path} ${line}`)),
      );
    return getLines(side).difference(getLines(side === "before" ? "after" : "before"));
  };
  return (
    listLinesOnlyIn(earlierEdits, "after").isSubsetOf(listLinesOnlyIn(laterEdits, "before")) &&
    listLinesOnlyIn(laterEdits, "after").isSubsetOf(listLinesOnlyIn(earlierEdits, "before"))
  );
}

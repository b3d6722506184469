import { readReflogEntries, type ReflogEntry } from "./reflog.ts";
import type { Repo } from "./repo.ts";

const CREATED_PATTERN = /^branch: Created from (.+)/;
const RENAMED_OR_COPIED_PATTERN = /^Branch: (?:renamed|copied) refs\/heads\/(\S+) to /;

/**
 * Returns the branches that `branch` or a detached HEAD descends from, nearest first. Uses reflogs,
 * because the commit graph does not distinguish a parent branch from its child.
 */
export function listAncestorBranches(repo: Repo, branch: string | undefined): string[] {
  const reflogEntries = readReflogEntries(repo);
  const ancestry = [branch ?? "HEAD"];
  for (;;) {
    const parent = listParentCandidates(ancestry.at(-1) ?? "", reflogEntries).find(
      (name) => !ancestry.includes(name),
    );
    if (parent === undefined) return ancestry.slice(1);
    ancestry.push(parent);
  }
}

/** Returns the branches from which `ref` may have been created, most likely first. */
function listParentCandidates(ref: string, reflogEntries: ReflogEntry[]): string[] {
  const refEntries = reflogEntries.filter((entry) => entry.ref === ref);
  const formerName = refEntries
    .map(({ message }) => RENAMED_OR_COPIED_PATTERN.exec(message)?.[1])
    .find(Boolean);
  if (formerName) return [formerName];

  const startEntry =
    ref === "HEAD"
      ? (refEntries.find(({ message }) => message.startsWith("checkout: ")) ?? refEntries.at(-1))
      : refEntries.at(-1);
  const source = ref === "HEAD" ? "HEAD" : CREATED_PATTERN.exec(startEntry?.message ?? "")?.[1];
  if (!startEntry || !source) return [];
  const isBranch = (name: string): boolean =>
    name !== "HEAD" && reflogEntries.some((entry) => entry.ref === name);
  const sourceNames = [
    source.replace(/^refs\/heads\//, ""),
    source.replace(/^(refs\/remotes\/)?[^/]+\//, ""),
  ];
  const [sourceBranch] = sourceNames.filter(isBranch);
  if (sourceBranch) return [sourceBranch];

  // `checkout -b` and `worktree add` record only `HEAD` as the start point.
  const checkoutEntry = reflogEntries.findLast(
    (entry) =>
      entry.ref === "HEAD" && entry.time >= startEntry.time && entry.message.endsWith(` to ${ref}`),
  );
  const previousBranch =
    /^checkout: moving from (\S+) /.exec(checkoutEntry?.message ?? "")?.[1] ?? "";
  const branchesAtCommit = reflogEntries
    .filter(
      (entry) =>
        entry.ref !== "HEAD" && entry.commit === startEntry.commit && entry.time <= startEntry.time,
    )
    .sort(
      (a, b) =>
        Number(CREATED_PATTERN.test(a.message)) - Number(CREATED_PATTERN.test(b.message)) ||
        a.time - b.time,
    )
    .map((entry) => entry.ref);
  return branchesAtCommit.includes(previousBranch) ? [previousBranch] : branchesAtCommit;
}

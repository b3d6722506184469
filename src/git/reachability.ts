import { readLog } from "./log.ts";
import { formatBatchInput } from "./objects.ts";
import { listRefs } from "./refs.ts";
import type { Repo } from "./repo.ts";
import { runGit, tryRunGit } from "./run.ts";
import { listWorktrees } from "./worktrees.ts";

const DEFAULT_BRANCH_NAMES = ["main", "master", "trunk", "develop"];
/** Each pair of a candidate and a source costs one merge. */
const MAX_SQUASH_CANDIDATES = 20;
const MAX_SQUASH_SOURCES = 3;

const readLines = (repo: Repo, args: string[]): string[] =>
  runGit(repo, args).split("\n").filter(Boolean);

/** Returns those of `commits` that none of `revisions` contains; all of them if one is missing. */
export function filterUnreachableCommits(
  repo: Repo,
  commits: string[],
  revisions: string[],
): string[] {
  const { status, stdout } = tryRunGit(repo, ["rev-list", "--stdin", "--not", ...revisions, "--"], {
    input: formatBatchInput(commits),
  });
  const unreachableCommits = new Set(stdout.toString().split("\n"));
  return status === 0 ? commits.filter((commit) => unreachableCommits.has(commit)) : commits;
}

export const isCommitReachable = (repo: Repo, commit: string, revisions: string[]): boolean =>
  filterUnreachableCommits(repo, [commit], revisions).length === 0;

/** Returns the existing `commits` that are not reachable from `tip` or from another of `commits`. */
export function findUnmergedHeads(
  repo: Repo,
  tip: string | undefined,
  commits: string[],
): string[] {
  const input = formatBatchInput([...new Set(commits), ...(tip ? [`^${tip}`] : [])]);
  const listing = runGit(repo, ["rev-list", "--ignore-missing", "--parents", "--stdin"], { input });
  const rows = listing.split("\n").map((line) => line.split(" "));
  const parents = new Set(rows.flatMap((row) => row.slice(1)));
  return rows.flatMap(([commit]) => (commit && !parents.has(commit) ? commit : []));
}

/** Returns the commit that each worktree has checked out. */
export const listWorktreeHeads = (repo: Repo): string[] =>
  listWorktrees(repo).flatMap(({ head }) => head ?? []);

/** Returns the refs of the local and remote-tracking branches that work is usually merged into. */
export function listDefaultBranches(repo: Repo): string[] {
  const names = [
    ...DEFAULT_BRANCH_NAMES,
    repo.config.get("init.defaultbranch") ?? [],
    "HEAD",
  ].flat();
  const patterns = names.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`]);
  return [...listRefs(repo, ...patterns).keys()];
}

/** Returns the commits of `revisions` whose message contains `text` in any letter case. */
export function searchCommitMessages(
  repo: Repo,
  revisions: string[],
  text: string,
): { commit: string; message: string }[] {
  return readLog(repo, ["commit", "message"], {
    revisions,
    grep: { texts: [text] },
    ignoreCase: true,
  });
}

/** Returns the first commit of `revisions` that has all the changes of the branch that `commit` was on. */
export function findSquashCommit(
  repo: Repo,
  commit: string,
  revisions: string[],
): string | undefined {
  const diff = tryRunGit(repo, ["diff-tree", "-r", "-z", "--name-only", "--no-commit-id", commit]);
  const [path] = diff.stdout.toString().split("\0");
  if (!path || revisions.length === 0) return undefined;
  // Later commits of that branch may have changed the same lines. Only reflogs still reach them.
  const descendants = readLines(repo, ["rev-list", "--reflog", "--ancestry-path", `^${commit}`]);
  const sources = [commit, ...descendants.slice(0, MAX_SQUASH_SOURCES)];
  const options = ["--reverse", "--no-commit-header", "--format=%H %T"];
  const range = [...revisions, "--not", commit, "--", `:(literal)${path}`];
  return readLines(repo, ["rev-list", ...options, ...range])
    .slice(0, MAX_SQUASH_CANDIDATES)
    .map((line) => line.split(" "))
    .find(([candidate = "", tree]) =>
      sources.some((source) => {
        const merge = tryRunGit(repo, ["merge-tree", "--write-tree", candidate, source]);
        // A source that reverts the change would match any candidate.
        return (
          merge.status === 0 &&
          merge.stdout.toString().trim() === tree &&
          hasPathChanged(repo, commit, source, path)
        );
      }),
    )?.[0];
}

/** Returns true if `path` differs between the parent of `firstCommit` and `lastCommit`. */
const hasPathChanged = (
  repo: Repo,
  firstCommit: string,
  lastCommit: string,
  path: string,
): boolean =>
  tryRunGit(repo, [
    "diff-tree",
    "-r",
    "--quiet",
    `${firstCommit}^`,
    lastCommit,
    "--",
    `:(literal)${path}`,
  ]).status === 1;

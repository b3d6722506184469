import { join } from "node:path";
import { searchCommittedFiles } from "../git/grep.ts";
import { readLog } from "../git/log.ts";
import { readObjects } from "../git/objects.ts";
import { listRefs, RefSet } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { listWorktrees } from "../git/worktrees.ts";
import { LEDGER_REF, listPathsForEntry, parseIdFromPath } from "../ledger/layout.ts";
import { tryParseEntry } from "../ledger/stored-entries.ts";
import { hasEvent, type Entry } from "../model/entry.ts";
import { isErased } from "../model/tombstone.ts";
import { PLAN_DIRECTORY } from "../plan/location.ts";
import { findFilesByContent, findStateFiles } from "./find-files.ts";
import { createTextMatcher, getEntryTexts } from "./text-matcher.ts";

/** The locations in this clone that may contain an entry's text after its redaction. */
export interface ResidualCopies {
  commits: string[];
  files: string[];
  entries: string[];
}

/** A shorter sample would match where the text was never copied. */
const MIN_SAMPLE_LENGTH = 8;
/** A plan may contain only a prefix of a long text. */
const MAX_SAMPLE_LENGTH = 50;

/** Searches by text, and by id because a plan or a commit that cites `entry` can paraphrase it. */
export function findResidualCopies(repo: Repo, entry: Entry): ResidualCopies {
  const isTextKnown = !hasEvent(entry, "redacted");
  const samples = isTextKnown ? extractSamples(entry.text) : [];
  const { matches } = createTextMatcher(getEntryTexts(entry));
  const matchesIdOrText = (content: string): boolean =>
    content.includes(entry.id) || matches(content);
  const planDirectories = listWorktrees(repo).map(({ path }) => join(path, PLAN_DIRECTORY));
  return {
    commits: findCommits(repo, [entry.id, ...samples]),
    files: [
      ...findStateFiles(repo, isTextKnown ? matches : matchesIdOrText),
      ...planDirectories.flatMap((directory) => findFilesByContent(directory, matchesIdOrText)),
    ],
    entries: findEntries(repo, samples).filter((id) => id !== entry.id),
  };
}

/** Returns the refs, such as a backup of the ledger, whose history contains the text of `entry`. */
export function findRefsWithEntry(repo: Repo, entry: Entry): string[] {
  const refs = listRefs(repo);
  const commits = filterCommitsWithEntry(repo, [...refs.values()], entry);
  return [...refs].filter(([, commit]) => commits.has(commit)).map(([ref]) => ref);
}

/** Returns those of `commits` that are a ledger whose history contains the text of `entry`. */
export function filterCommitsWithEntry(repo: Repo, commits: string[], entry: Entry): Set<string> {
  const paths = listPathsForEntry(entry);
  const candidates = commits.flatMap((commit) => paths.map((path) => ({ commit, path })));
  const objects = readObjects(
    repo,
    candidates.map(({ commit, path }) => `${commit}:${path}`),
  );
  const candidatesWithText = candidates.filter((_, index) => {
    const storedEntry = tryParseEntry(entry.id, objects[index]?.content);
    return storedEntry !== undefined && !isErased(storedEntry);
  });
  return new Set(candidatesWithText.map(({ commit }) => commit));
}

function extractSamples(text: string): string[] {
  // Markdown and JSON escape most other characters, each in its own way.
  const runs: string[] = text.match(/[\p{L}\p{N}][\p{L}\p{N} .,:=/+-]*/gu) ?? [];
  const longestRun = runs.reduce((best, run) => (run.length > best.length ? run : best), "").trim();
  if (longestRun.length < MIN_SAMPLE_LENGTH) return [];
  return [Array.from(longestRun).slice(0, MAX_SAMPLE_LENGTH).join("")];
}

function findCommits(repo: Repo, texts: string[]): string[] {
  const revisions = [RefSet.Branches, RefSet.Tags, RefSet.Remotes];
  const filters = [
    { grep: { texts } },
    ...texts.map((changedText) => ({ changedText, pathspecs: [PLAN_DIRECTORY] })),
  ];
  const matches = filters.flatMap((filter) =>
    readLog(repo, ["abbreviatedCommit"], { revisions, ...filter }),
  );
  return [...new Set(matches.map(({ abbreviatedCommit }) => abbreviatedCommit))];
}

function findEntries(repo: Repo, samples: string[]): string[] {
  if (samples.length === 0) return [];
  const matches = searchCommittedFiles(repo, { revisions: [LEDGER_REF], texts: samples });
  return matches.flatMap(({ path }) => parseIdFromPath(path) ?? []);
}

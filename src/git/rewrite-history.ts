import type { ProcessContext } from "../system/process-context.ts";
import { buildConfigArgs, DURABLE_WRITE_SETTINGS } from "./config-args.ts";
import {
  formatDataCommand,
  formatFileCommands,
  PLACEHOLDER_REF,
  RESET_PLACEHOLDER_REF,
  type NewCommit,
} from "./fast-import.ts";
import { readObjects } from "./objects.ts";
import { runGit } from "./run.ts";

export interface HistoryRewrite {
  tip: string;
  /** Commits whose history must stay as it is. */
  preservedCommits: string[];
  /** Every commit since the first that changed one of these paths is rewritten. */
  paths: string[];
  /** Returns the files to set in each of `commits`. */
  getFiles(commits: string[]): NewCommit["files"][];
  rewriteMessage(message: string): string;
}

/**
 * Returns the commits reachable from `tip` but not from `preservedCommits` that change one of
 * `paths` or descend from one that does. Each row is `[commit, ...parents]`, in topological order
 * with parents first.
 */
export function listAffectedCommits(
  context: ProcessContext,
  tip: string,
  preservedCommits: string[],
  paths: string[],
): string[][] {
  const runRevList = (options: string[], pathspecs: string[]): string[] =>
    runGit(context, [
      "rev-list",
      ...options,
      tip,
      "--not",
      ...preservedCommits,
      "--",
      ...pathspecs,
    ]).split("\n");
  // Combined with `--parents`, a pathspec would list every merge.
  const affectedCommits = new Set(runRevList(["--full-history"], paths).filter(Boolean));
  return runRevList(["--reverse", "--topo-order", "--parents"], [])
    .map((line) => line.split(" "))
    .filter(
      (ids) => ids.some((id) => affectedCommits.has(id)) && affectedCommits.add(ids[0] ?? ""),
    );
}

/** Returns the rewritten tip. Updates no ref, and preserves authors, dates and all other files. */
export function rewriteHistory(context: ProcessContext, rewrite: HistoryRewrite): string {
  const { tip, preservedCommits, paths, getFiles, rewriteMessage } = rewrite;
  const affectedCommits = listAffectedCommits(context, tip, preservedCommits, paths);
  const marks = new Map(affectedCommits.map(([commit = ""], index) => [commit, `:${index + 1}`]));
  if (!marks.has(tip)) return tip;

  const objects = readObjects(context, [...marks.keys()]);
  const files = getFiles([...marks.keys()]);
  const commands = affectedCommits.map(([commit = "", ...parents], index) => {
    const content = objects[index]?.content.toString() ?? "";
    const getHeader = (name: string): string =>
      new RegExp(`^${name} ([^\\n]*)`, "m").exec(content)?.[1] ?? "";
    const message = rewriteMessage(content.slice(content.indexOf("\n\n") + 2));
    return [
      `${RESET_PLACEHOLDER_REF}commit ${PLACEHOLDER_REF}\nmark ${marks.get(commit)}\n`,
      `author ${getHeader("author")}\ncommitter ${getHeader("committer")}\n`,
      formatDataCommand(message),
      ...parents.map(
        (parent, parentIndex) =>
          `${parentIndex ? "merge" : "from"} ${marks.get(parent) ?? parent}\n`,
      ),
      `M 040000 ${getHeader("tree")} ""\n`,
      ...formatFileCommands(files[index] ?? new Map()),
      "\n",
    ].join("");
  });
  const input = `${commands.join("")}${RESET_PLACEHOLDER_REF}get-mark ${marks.get(tip)}\ndone\n`;
  return runGit(
    context,
    [...buildConfigArgs(DURABLE_WRITE_SETTINGS), "fast-import", "--quiet", "--done"],
    { input },
  );
}

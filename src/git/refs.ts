import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ignoreMissingFile } from "../system/ignore-errors.ts";
import type { ProcessContext } from "../system/process-context.ts";
import { buildConfigArgs, DURABLE_WRITE_SETTINGS } from "./config-args.ts";
import { parseWriteFailure, type WriteFailure } from "./failures.ts";
import type { Repo } from "./repo.ts";
import { runGit, tryRunGit } from "./run.ts";

/** Each is accepted in a list of revisions, where it stands for all refs of one kind. */
export const RefSet = { Branches: "--branches", Tags: "--tags", Remotes: "--remotes" } as const;

/** Returns the object id of each ref at or under `names`, by ref name. */
export function listRefs(context: ProcessContext, ...names: string[]): Map<string, string> {
  const listing = runGit(context, ["for-each-ref", "--format=%(refname) %(objectname)", ...names]);
  const lines = listing.split("\n").filter(Boolean);
  return new Map(lines.map((line) => line.split(" ") as [string, string]));
}

/** Returns the object id in `ref`, or undefined if it is missing or git cannot parse it. */
export const resolveRef = (context: ProcessContext, ref: string): string | undefined =>
  tryRunGit(context, ["rev-parse", "--verify", "-q", ref]).stdout.toString().trim() || undefined;

/** Returns true if `ref` exists, but git cannot parse it or lacks its object. */
export function isRefBroken(context: ProcessContext, ref: string): boolean {
  const { status, stderr } = tryRunGit(context, ["for-each-ref", ref]);
  return status !== 0 || stderr.includes(ref);
}

export interface RefUpdate {
  /** Undefined if the ref must not exist. */
  from: string | undefined;
  /** Undefined deletes the ref. */
  to: string | undefined;
  /** The reflog message. */
  reason: string;
}

/**
 * Durably updates `ref` if it is at `from` (compare-and-swap); otherwise `isUpdated` is false. Any
 * other failure is returned as `failure`.
 */
export function updateRef(
  context: ProcessContext,
  ref: string,
  { from, to, reason, createReflog }: RefUpdate & { createReflog: boolean },
): { isUpdated: boolean } | { failure: WriteFailure } {
  const { status, stderr } = tryRunGit(context, [
    ...[...buildConfigArgs(DURABLE_WRITE_SETTINGS), "update-ref", "-m", reason],
    ...(createReflog ? ["--create-reflog"] : []),
    ...[...(to ? [ref, to] : ["-d", ref]), from ?? ""],
  ]);
  if (status === 0) return { isUpdated: true };
  const isMismatch = /but expected|already exists|unable to resolve reference '\S+'$/m.test(stderr);
  return isMismatch ? { isUpdated: false } : { failure: parseWriteFailure(stderr) };
}

/**
 * Returns true if the loose file of the shared `ref` contains `commit`, without running git. Git
 * writes each ref update to that file, which takes precedence over `packed-refs`. False is
 * inconclusive if there is no such file.
 */
export function isLooseRefAtCommit(
  { commonDir, config }: Repo,
  ref: string,
  commit: string,
): boolean {
  if (config.has("extensions.refstorage")) return false;
  return ignoreMissingFile(() => readFileSync(join(commonDir, ref), "latin1")) === `${commit}\n`;
}

/** Returns true if `commit` and `revision` exist, and `commit` is an ancestor of `revision`. */
export const isAncestor = (context: ProcessContext, commit: string, revision: string): boolean =>
  tryRunGit(context, ["merge-base", "--is-ancestor", commit, revision]).status === 0;

/** Returns true if the revisions `a` and `b` exist and have a common ancestor. */
export const hasMergeBase = (context: ProcessContext, a: string, b: string): boolean =>
  tryRunGit(context, ["merge-base", a, b]).status === 0;

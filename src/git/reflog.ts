import type { ProcessContext } from "../system/process-context.ts";
import { RefSet } from "./refs.ts";
import { runGit, tryRunGit } from "./run.ts";

export interface ReflogEntry {
  /** A branch's name, `HEAD`, or the full name of any other ref. */
  ref: string;
  /** In seconds since the epoch. */
  time: number;
  commit: string;
  message: string;
}

/**
 * Returns the reflog entries of `refs`, newest first for each ref. Returns none if one of `refs`
 * does not exist.
 */
export function readReflogEntries(
  context: ProcessContext,
  refs: string[] = [RefSet.Branches, "HEAD"],
): ReflogEntry[] {
  const options = ["--walk-reflogs", "--date=unix", "--no-show-signature", "--format=%gD %H %gs"];
  const { stdout } = tryRunGit(context, ["log", ...options, ...refs, "--"]);
  const lines = stdout.toString().matchAll(/^(?:refs\/heads\/)?(\S+)@\{(\d+)\} (\w+) (.*)$/gm);
  return Array.from(lines, ([, ref = "", time, commit = "", message = ""]) => ({
    ref,
    time: Number(time),
    commit,
    message,
  }));
}

/** Removes every entry from the reflog of `ref`, if it has a reflog. */
export function clearReflog(context: ProcessContext, ref: string): void {
  if (tryRunGit(context, ["reflog", "exists", ref]).status === 0)
    runGit(context, ["reflog", "expire", "--expire=all", ref]);
}

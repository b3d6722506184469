import type { ProcessContext } from "../system/process-context.ts";
import { tryRunGit } from "./run.ts";

export interface GrepQuery {
  /** Commits or refs. */
  revisions: string[];
  /** A file must contain one of these fixed strings. */
  texts: string[];
  pathspecs?: string[];
  ignoreCase?: boolean;
}

export interface GrepMatch {
  revision: string;
  path: string;
}

/** Returns the committed files that match `query`, or none if a revision does not exist. */
export function searchCommittedFiles(
  context: ProcessContext,
  { revisions, texts, pathspecs = [], ignoreCase }: GrepQuery,
): GrepMatch[] {
  // Without a revision, git would search the work tree.
  if (revisions.length === 0) return [];
  const { stdout } = tryRunGit(context, [
    ...["grep", "-lzF", "--no-color", ...(ignoreCase ? ["-i"] : [])],
    ...[...texts.flatMap((text) => ["-e", text]), ...revisions, "--", ...pathspecs],
  ]);
  const matches = stdout.toString().matchAll(/([^:]+):([^\0]+)\0/g);
  return Array.from(matches, ([, revision = "", path = ""]) => ({ revision, path }));
}

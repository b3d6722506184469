import type { ProcessContext } from "../system/process-context.ts";
import { runGitForFields } from "./run.ts";

/** Returns true if the index contains `path`. */
export const isPathTracked = (context: ProcessContext, path: string): boolean =>
  runGitForFields(context, ["--literal-pathspecs", "ls-files", "-z", "--", path]).length > 0;

/** Returns the paths in the index that match `pathspec`. */
export const listTrackedPaths = (context: ProcessContext, pathspec: string): string[] =>
  runGitForFields(context, ["ls-files", "-z", "--", pathspec]);

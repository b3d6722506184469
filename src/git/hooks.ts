import type { ProcessContext } from "../system/process-context.ts";
import { tryRunGit } from "./run.ts";

const USAGE_ERROR_STATUS = 129;

/**
 * Returns the absolute path at which git looks for hook files, with symlinks resolved. Returns
 * undefined if git cannot resolve `core.hooksPath`.
 */
export function findHooksPath(context: ProcessContext): string | undefined {
  const args = ["rev-parse", "--path-format=absolute", "--git-path", "hooks"];
  const { status, stdout } = tryRunGit(context, args);
  return status === 0 ? stdout.toString().replace(/\n$/, "") : undefined;
}

/**
 * Returns the names of the hooks that run on `event`. Returns undefined before git 2.54, which
 * introduced config-based hooks together with `git hook list`.
 */
export function listHookNames(context: ProcessContext, event: string): string[] | undefined {
  const { status, stdout } = tryRunGit(context, ["hook", "list", event]);
  return status === USAGE_ERROR_STATUS ? undefined : stdout.toString().split("\n").filter(Boolean);
}

import type { ProcessContext } from "../system/process-context.ts";
import { pipeToShellCommand } from "../system/subprocess.ts";
import { runGit } from "./run.ts";

/** Shows `text` in git's pager, with git's default values for `LESS` and `LV`. */
export function showInPager(context: ProcessContext, text: string): void {
  const env = { LESS: "FRX", LV: "-c", ...context.env };
  pipeToShellCommand(env, runGit(context, ["var", "GIT_PAGER"]), text);
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createUsageError } from "../system/errors.ts";
import { COMPLETION_SHELLS } from "../terminal/completion-shells.ts";
import type { CommandContext } from "../terminal/context.ts";

/** Prints the script for `shell`, which forwards the command line to `git gsd complete`. */
export function runCompletion(
  { out, packageDir }: CommandContext,
  _options: object,
  [shell = ""]: string[],
): void {
  if (!COMPLETION_SHELLS.includes(shell)) {
    throw createUsageError(
      `unsupported shell '${shell}'`,
      `specify one of ${COMPLETION_SHELLS.join(", ")}`,
    );
  }
  out.writeRaw(readFileSync(join(packageDir, "hooks/completion", `git-gsd.${shell}`), "utf8"));
}

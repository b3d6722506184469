import { runMergeDriver } from "../plan/merge/driver.ts";
import { createUsageError } from "../system/errors.ts";
import type { CommandContext } from "../terminal/context.ts";

export function runMergeFile(context: CommandContext, _options: object, operands: string[]): void {
  const [base = "", ours = "", theirs = "", path = "", markerSize = "7", ...labels] = operands;
  if (!/^[1-9]\d{0,3}$/.test(markerSize)) {
    throw createUsageError(
      `invalid marker size '${markerSize}'`,
      "specify an integer from 1 to 9999",
    );
  }
  const [baseLabel = "base", ourLabel = "ours", theirLabel = "theirs"] = labels;
  const renames = runMergeDriver(context, {
    files: { base, ours, theirs },
    path,
    markerSize,
    labels: { base: baseLabel, ours: ourLabel, theirs: theirLabel },
  });
  for (const [oldId, newId] of renames)
    context.out.printNote(`gsd: incoming ${oldId} is ${newId} in ${path}`);
}

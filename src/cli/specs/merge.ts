import { defineCommand, type CommandSpec } from "../spec.ts";

export const MERGE_COMMANDS: CommandSpec[] = [
  defineCommand({
    name: "merge-file",
    summary: "merge three versions of a plan file, as git's merge driver",
    details:
      "Writes the result to OURS. It resolves checkbox changes, identical rewrites, and tasks, decisions and " +
      "captures that were added on both sides. Anything else gets git's conflict markers, " +
      "labelled for base, ours and theirs in that order, and exit status 1.",
    isHidden: true,
    operands: { usage: "BASE OURS THEIRS PATH [MARKER_SIZE [LABEL...]]", min: 4, max: 8 },
    options: {},
    load: async () => ({ run: (await import("../../commands/merge-file.ts")).runMergeFile }),
  }),
];

import { hasFile, type PlanFiles } from "./files.ts";

/** Returns a warning if `.gsd/gsd.db` exists, from which GSD 2 renders the plan's Markdown. */
export function getDatabaseWarning(
  files: PlanFiles,
): { message: string; hint: string } | undefined {
  if (!hasFile(files, "gsd.db")) return undefined;
  return {
    message:
      "GSD keeps this plan in .gsd/gsd.db: it will not see edits to the Markdown, and may overwrite them",
    hint: "`/gsd recover` (or `gsd headless recover`) rebuilds the database from the Markdown, but drops its validation and quality-gate state",
  };
}

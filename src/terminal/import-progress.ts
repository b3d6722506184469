import { relative } from "node:path";
import type { Ledger } from "../ledger/ledger.ts";
import { importFile, type ImportReport } from "../ledger/markdown/import-files.ts";
import { isGsdError, type GsdError } from "../system/errors.ts";
import type { CommandContext, JsonOption } from "./context.ts";
import { withProgress } from "./progress.ts";
import { formatImportReport } from "./views/import-report.ts";

/**
 * Imports `files` with a progress bar and prints a summary of each. Returns `unreadable-file`
 * errors instead of throwing them. `displayNames` are the paths as given on the command line.
 */
export async function importFilesWithProgress(
  { cwd, out }: CommandContext,
  ledger: Ledger,
  files: string[],
  { json, displayNames = [] }: JsonOption & { displayNames?: string[] },
): Promise<{ reports: ImportReport[]; readErrors: GsdError[] }> {
  const reports: ImportReport[] = [];
  const readErrors: GsdError[] = [];
  for (const [index, file] of files.entries()) {
    try {
      const report = await withProgress((bar) =>
        importFile(ledger, file, (completedCount, totalCount) =>
          bar.show("Importing", completedCount, totalCount),
        ),
      );
      const { summary, warnings } = formatImportReport(
        report,
        displayNames[index] ?? relative(cwd, file),
      );
      for (const warning of warnings) out.warn(warning);
      if (!json) out.print(summary);
      reports.push(report);
    } catch (error) {
      if (!isGsdError(error, "unreadable-file")) throw error;
      readErrors.push(error);
    }
  }
  return { reports, readErrors };
}

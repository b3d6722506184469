import { resolve } from "node:path";
import { requireWorkTreeRoot } from "../git/repo.ts";
import { Ledger } from "../ledger/ledger.ts";
import { findImportFiles } from "../ledger/markdown/import-files.ts";
import { getPlanDirectory } from "../plan/location.ts";
import { GsdError } from "../system/errors.ts";
import { formatCount } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { importFilesWithProgress } from "../terminal/import-progress.ts";

export async function runImport(
  context: CommandContext,
  { json }: JsonOption,
  fileArguments: string[],
): Promise<void> {
  const { cwd, out } = context;
  const ledger = new Ledger(context);
  const files =
    fileArguments.length > 0
      ? fileArguments.map((file) => resolve(cwd, file))
      : findImportFiles(getPlanDirectory(ledger.repo) ?? requireWorkTreeRoot(ledger.repo));
  if (files.length === 0) throw createNothingToImportError();

  const { reports, readErrors } = await importFilesWithProgress(context, ledger, files, {
    json,
    displayNames: fileArguments,
  });
  if (json && reports.length > 0) out.printJson(reports);
  const lastError = readErrors.pop();
  for (const { message } of readErrors) out.warn(message);
  if (lastError) throw lastError;
  const skippedCount = reports.flatMap((report) => report.skipped).length;
  if (skippedCount > 0) throw createImportIncompleteError(skippedCount);
}

const createNothingToImportError = (): GsdError =>
  new GsdError({
    code: "nothing-to-import",
    message: "there is no CAPTURES.md or OVERRIDES.md in .gsd/",
    hint: "specify the file: `git gsd import FILE`",
  });

const createImportIncompleteError = (skippedCount: number): GsdError =>
  new GsdError({
    code: "import-incomplete",
    message: `${formatCount(skippedCount, "entry", "entries")} could not be imported`,
    hint: "correct the file and import it again; the other entries are in the ledger",
  });

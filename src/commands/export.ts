import { relative } from "node:path";
import { requireWorkTreeRoot } from "../git/repo.ts";
import { Ledger } from "../ledger/ledger.ts";
import { exportFiles, formatExportFile, readExportableEntries } from "../ledger/markdown/export.ts";
import { prefetchEntryTrees } from "../ledger/read.ts";
import { getPlanDirectory } from "../plan/location.ts";
import { previewReconciliation } from "../reconcile/index.ts";
import { createUsageError } from "../system/errors.ts";
import { formatCount } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { parseEntryType } from "../terminal/entry-type.ts";
import { truncateWarnings } from "../terminal/views/warnings.ts";

export async function runExport(
  context: CommandContext,
  { json }: JsonOption,
  [typeName]: string[],
): Promise<void> {
  const { cwd, out } = context;
  const ledger = new Ledger(context);
  prefetchEntryTrees(ledger.snapshot, ["captures", "overrides"]);
  previewReconciliation(ledger);
  const { repo, snapshot } = ledger;
  if (typeName !== undefined) {
    const type = parseExportType(typeName);
    const entries = readExportableEntries(snapshot, type);
    const content = formatExportFile(type, entries);
    return json ? out.printJson({ type, entries: entries.length, content }) : out.writeRaw(content);
  }
  const exportedFiles = await exportFiles(
    snapshot,
    getPlanDirectory(repo) ?? requireWorkTreeRoot(repo),
  );
  for (const { file, warnings } of exportedFiles) {
    const lines = warnings.map((warning) => `${relative(cwd, file)}, ${warning}`);
    for (const line of truncateWarnings(lines)) out.warn(line);
  }
  if (exportedFiles.some(({ hasUnimportedText }) => hasUnimportedText))
    out.printHint("run `git gsd import` to add the files' new entries and fields to the ledger");
  if (json)
    return out.printJson(exportedFiles.map(({ file, type, entries }) => ({ file, type, entries })));
  for (const { file, type, entries } of exportedFiles) {
    out.print(`Wrote ${formatCount(entries, type)} to ${relative(cwd, file)}`);
  }
}

function parseExportType(typeName: string): "capture" | "override" {
  const type = parseEntryType(typeName);
  if (type && type !== "record") return type;
  throw createUsageError(
    `cannot export '${typeName}'`,
    "specify `captures` or `overrides`, or omit the argument to export both",
  );
}

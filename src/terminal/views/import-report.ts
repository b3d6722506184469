import type { ImportReport } from "../../ledger/markdown/import-files.ts";
import { formatCount, formatExcerpt } from "../../system/text.ts";
import { truncateWarnings } from "./warnings.ts";

/** `displayName` is the file name that the summary and the warnings show. */
export function formatImportReport(
  report: ImportReport,
  displayName: string,
): { summary: string; warnings: string[] } {
  const { captures, overrides, updated, unchanged, renamed, skipped, masked } = report;
  const addedCounts = [
    ...(captures > 0 ? [formatCount(captures, "capture")] : []),
    ...(overrides > 0 ? [formatCount(overrides, "override")] : []),
  ];
  const otherCounts = [
    ...(updated > 0 ? [`${updated} updated`] : []),
    ...(unchanged > 0 ? [`${unchanged} already in the ledger`] : []),
  ];
  const isEmpty = addedCounts.length + otherCounts.length + skipped.length === 0;
  const warnings = [
    skipped.map((line) => `${displayName}, ${line}, and was skipped`),
    masked.map(
      (line) => `${displayName}, ${line}: masked in the ledger, but the file still holds it`,
    ),
    renamed.map(
      ({ heading, id }) =>
        `'${formatExcerpt(heading)}' has an id that is already in use, so it is now ${id}`,
    ),
  ].flatMap(truncateWarnings);
  if (isEmpty) warnings.push(`${displayName} has no \`### CAP-...\` or \`## Override: ...\` entry`);
  const countsSuffix = otherCounts.length > 0 ? ` (${otherCounts.join(", ")})` : "";
  return {
    summary: `Imported ${addedCounts.join(" and ") || "nothing new"} from ${displayName}${countsSuffix}`,
    warnings,
  };
}

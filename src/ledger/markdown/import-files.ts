import { basename, join } from "node:path";
import { listDirectoryNames } from "../../system/ignore-errors.ts";
import { toSingleLine } from "../../system/text.ts";
import type { Ledger } from "../ledger.ts";
import { assertLedgerRefNotBroken } from "../snapshot.ts";
import type { ImportCandidate } from "./import-candidate.ts";
import { storeImportCandidates, type ImportSummary } from "./import.ts";
import { selectImportCandidates } from "./match.ts";
import { FILE_NAMES, readImportSource, type ImportProgressCallback } from "./source.ts";

export interface ImportReport extends ImportSummary {
  file: string;
  /** One message for each skipped entry. */
  skipped: string[];
  /** One message for each entry in which a secret was masked. */
  masked: string[];
}

export async function importFile(
  ledger: Ledger,
  file: string,
  onProgress?: ImportProgressCallback,
): Promise<ImportReport> {
  assertLedgerRefNotBroken(ledger.snapshot);
  const { chunks, skipped, masked } = await readImportSource(file, onProgress);
  async function* readCandidates(): AsyncGenerator<ImportCandidate[]> {
    for await (const chunk of chunks) yield selectImportCandidates(ledger.snapshot, chunk);
  }
  const summary = await storeImportCandidates(
    ledger,
    toSingleLine(basename(file)),
    readCandidates(),
  );
  return { file, ...summary, skipped, masked };
}

/** Returns the paths of CAPTURES.md and OVERRIDES.md in `planDir`, matched case-insensitively. */
export function findImportFiles(planDir: string): string[] {
  const names = listDirectoryNames(planDir);
  return Object.values(FILE_NAMES)
    .flatMap((expectedName) =>
      names.filter((name) => name.toLowerCase() === expectedName.toLowerCase()),
    )
    .map((name) => join(planDir, name));
}

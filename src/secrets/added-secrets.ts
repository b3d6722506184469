import { findSecretsInFile } from "./files.ts";

/**
 * Returns why the change of `path` from `before` to `after` must not be committed, or undefined.
 * A secret that `before` already holds is not reported.
 */
export async function describeAddedSecret(
  path: string,
  before = "",
  after = "",
): Promise<string | undefined> {
  const oldLines = new Set(before.split(/\r?\n/));
  const lines = after.split(/\r?\n/);
  const isAdded = lines.map((line) => !oldLines.has(line));
  // Only added lines and their neighbours are scanned; the others are blank, to keep line numbers.
  const scannedLines = lines.map((line, index) =>
    isAdded[index - 1] || isAdded[index] || isAdded[index + 1] ? line : "",
  );
  const findings = await findSecretsInFile(path, scannedLines.join("\n"));
  const finding = findings.find(({ line }) => isAdded[line - 1]);
  return finding && `line ${finding.line} holds what looks like a secret (${finding.kind})`;
}

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_DIRECTORY_PATTERN = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** Returns the licence text of every package that contains one of `bundledFiles`. */
export function formatLicenceNotices(bundledFiles: string[]): string {
  const packageDirectories = new Set(
    bundledFiles.flatMap((file) => PACKAGE_DIRECTORY_PATTERN.exec(file) ?? []),
  );
  return [...packageDirectories].sort().map(formatLicenceNotice).join("\n\n---\n\n");
}

function formatLicenceNotice(packageDirectory: string): string {
  const readPackageFile = (file: string): string =>
    readFileSync(join(packageDirectory, file), "utf8").trim();
  const { name, version, license } = JSON.parse(readPackageFile("package.json")) as Record<
    string,
    string
  >;
  const licenceFiles = readdirSync(packageDirectory).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version} (${license})`, ...licenceFiles.map(readPackageFile)].join("\n\n");
}

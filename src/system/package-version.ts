import { readFileSync } from "node:fs";
import { join } from "node:path";

export function readPackageVersion(packageDir: string): string {
  const manifest = readFileSync(join(packageDir, "package.json"), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

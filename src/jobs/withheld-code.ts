import { existsSync, lstatSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { listSubmodulePaths } from "../git/code-changes.ts";
import { listTreeFiles, readObjects } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { describeAddedSecret } from "../secrets/added-secrets.ts";
import { ignoreMissingFile } from "../system/ignore-errors.ts";
import type { UncommittedFile } from "../transaction/committable-edits.ts";

const MAX_SCANNED_MIB = 32;
/** Binary key stores, and the files that by convention hold one machine's credentials. */
const CREDENTIAL_FILE_PATTERN = /^\.env(\.(.+\.)?local)?$|\.(p12|pfx|jks|keystore|kdbx)$/i;
const REPOSITORY_REASON = "it is a repository or worktree of its own, and not a submodule";

/** Returns the `paths` whose change since commit `base` must not be committed, with reasons. */
export async function findWithheldCode(
  repo: Repo,
  paths: string[],
  base: string | undefined,
): Promise<UncommittedFile[]> {
  if (paths.length === 0) return [];
  const baseFiles = base ? listTreeFiles(repo, base, []) : [];
  const committedOids = new Map(baseFiles.map(({ path, oid }) => [path, oid]));
  const bareRepositories = paths
    .filter((path) => !committedOids.has(path) && isHeadOfBareRepository(join(repo.cwd, path)))
    .map((path) => `${dirname(path)}/`);
  const withheldFiles: UncommittedFile[] = [];
  for (const path of paths) {
    const reason = bareRepositories.some((directory) => path.startsWith(directory))
      ? "it is part of a bare repository"
      : await getWithholdReason(repo, path, committedOids.get(path));
    if (reason) withheldFiles.push({ path, why: reason });
  }
  return withheldFiles;
}

const isHeadOfBareRepository = (file: string): boolean =>
  basename(file) === "HEAD" &&
  ["objects", "refs"].every((name) => existsSync(join(dirname(file), name)));

async function getWithholdReason(
  repo: Repo,
  path: string,
  committedOid: string | undefined,
): Promise<string | undefined> {
  const file = join(repo.cwd, path);
  const stats = ignoreMissingFile(() => lstatSync(file));
  if (!stats) return path.includes("\uFFFD") ? "its name is not UTF-8" : undefined;
  if (stats.isDirectory()) {
    const isNestedRepository =
      existsSync(join(file, ".git")) && !listSubmodulePaths(repo).includes(path);
    return isNestedRepository ? REPOSITORY_REASON : undefined;
  }
  if (!stats.isFile()) return undefined;
  if (!committedOid && CREDENTIAL_FILE_PATTERN.test(basename(path)))
    return "a file of this name usually holds secrets";
  if (stats.size > MAX_SCANNED_MIB * 2 ** 20)
    return `it is over ${MAX_SCANNED_MIB} MiB, too large to scan for secrets`;
  const content = decodeText(readFileSync(file));
  const reason = content && (await describeAddedSecret(path, undefined, content));
  if (!reason || !committedOid) return reason || undefined;
  const [committedObject] = readObjects(repo, [committedOid]);
  return describeAddedSecret(path, committedObject && decodeText(committedObject.content), content);
}

/** Returns undefined for binary content. PowerShell writes UTF-16 with a byte order mark. */
function decodeText(bytes: Buffer): string | undefined {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  // Like git, treat a NUL byte in the first 8000 bytes as binary content.
  if (!encoding && bytes.subarray(0, 8000).includes(0)) return undefined;
  return new TextDecoder(encoding).decode(bytes);
}

import { createHash } from "node:crypto";
import { resolve } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { defineStateFile, type StateFile, type StateValue } from "../../system/local-state.ts";
import { createJsonFormat } from "../../system/state-encoding.ts";
import * as z from "../../system/zod.ts";

/**
 * The content of a file or setting before `init`. Managed content can be removed without it; it
 * only preserves the original whitespace, and whether the file existed. All worktrees share it, so
 * that any of them can restore a committed file.
 */
export const originalStore = defineStateFile({
  name: "gsd/originals/*.json",
  scope: "repository",
  retention: "persistent",
  containsEntryText: true,
  format: createJsonFormat(() =>
    z.union([
      // See `recordEmptyDirectory`.
      z.literal(true),
      z.object({
        /** Undefined if the file did not exist. */
        text: z.optional(z.string()),
        /** What `init` wrote. `text` is restored only if the content still equals it. */
        written: z.string(),
      }),
    ]),
  ),
  consequence:
    "`uninstall` then cannot restore the earlier value or formatting of one setting or file",
  // An agent's settings file can hold a token.
  mode: 0o600,
});
export type OriginalContent = Exclude<StateValue<typeof originalStore>, true>;

function getOriginalFile(repo: Repo, path: string): StateFile<OriginalContent | true> {
  // The relative path to the git directory differs between worktrees.
  const absolutePath = resolve(repo.cwd, path);
  const key = absolutePath.startsWith(`${repo.commonDir}/`) ? absolutePath : path;
  return originalStore.getFile(repo, createHash("sha256").update(key).digest("hex"));
}

export function readOriginal(repo: Repo, path: string): OriginalContent | undefined {
  const original = getOriginalFile(repo, path).read();
  return original === true ? undefined : original;
}

export const writeOriginal = (repo: Repo, path: string, original: OriginalContent): void =>
  getOriginalFile(repo, path).write(original);

export const removeOriginal = (repo: Repo, path: string): void =>
  getOriginalFile(repo, path).remove();

export function removeAllOriginals(repo: Repo): void {
  for (const file of originalStore.listFiles(repo, { includeTemporaryFiles: true })) file.remove();
}

/**
 * Records that the directory at `path` existed and was empty, so that `uninstall` keeps it. Other
 * directories that become empty are removed.
 */
export const recordEmptyDirectory = (repo: Repo, path: string): void =>
  getOriginalFile(repo, path).write(true);

export const isRecordedEmptyDirectory = (repo: Repo, path: string): boolean =>
  getOriginalFile(repo, path).read() === true;

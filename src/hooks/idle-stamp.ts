import { existsSync } from "node:fs";
import { listConfigFiles } from "../git/config.ts";
import type { Repo } from "../git/repo.ts";
import { defineStateFile } from "../system/local-state.ts";
import { OPAQUE_FORMAT } from "../system/state-encoding.ts";

/** The inputs of the last hook run that left no work. Only `hooks/guard` reads and writes it. */
export const idleStampStore = defineStateFile({
  name: "gsd/quiet",
  scope: "worktree",
  retention: "cache",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "the next git hook starts Node",
});

/**
 * The files whose change invalidates the idle stamp, one per line, for `hooks/guard`. A path has the
 * prefix `+` if it exists, and `-` if not.
 */
export const configFilesStore = defineStateFile({
  name: "gsd/config-files",
  scope: "worktree",
  retention: "cache",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "the next git hook starts Node",
});

export function recordConfigFiles(repo: Repo): void {
  const content = listConfigFiles(repo)
    .map((path) => `${existsSync(path) ? "+" : "-"}${path}\n`)
    .join("");
  const file = configFilesStore.getFile(repo);
  if (file.read() !== content) file.write(content);
}

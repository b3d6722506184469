import type { Repo } from "../../git/repo.ts";
import { defineStateFile } from "../../system/local-state.ts";
import { createTextFormat } from "../../system/state-encoding.ts";

/**
 * The names of the remotes that this clone has synced with, one per line. A sync with nothing to
 * push creates no sent ref.
 */
export const syncedRemotesStore = defineStateFile({
  name: "gsd-remotes",
  scope: "repository",
  retention: "persistent",
  containsEntryText: false,
  format: createTextFormat(/^(?:(?!\{)[^\p{Cc} ~^:?*[\\\uFFFD]+(?:\n|$))+$/u),
  consequence: "`sync` may then default to origin, so name the remote the next time",
});

export const readSyncedRemotes = (repo: Repo): string[] =>
  syncedRemotesStore.getFile(repo).read()?.split("\n") ?? [];

export function isSyncedRemotesFileDamaged(repo: Repo): boolean {
  const file = syncedRemotesStore.getFile(repo);
  return file.exists() && file.read() === undefined;
}

export function recordSyncedRemote(repo: Repo, remote: string): void {
  const syncedRemotes = readSyncedRemotes(repo);
  if (!syncedRemotes.includes(remote))
    syncedRemotesStore.getFile(repo).write([...syncedRemotes, remote].join("\n"));
}

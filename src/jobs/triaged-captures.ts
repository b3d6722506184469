import type { Repo } from "../git/repo.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readEntries } from "../ledger/read.ts";
import { toCapture, type Capture } from "../model/capture.ts";
import { defineStateFile } from "../system/local-state.ts";
import { createJsonFormat } from "../system/state-encoding.ts";
import * as z from "../system/zod.ts";

/**
 * The worker has no terminal, so the ids of the captures that it triaged are stored until a command
 * reports them.
 */
export const triagedIdsStore = defineStateFile({
  name: "gsd/triaged.json",
  scope: "worktree",
  retention: "cache",
  containsEntryText: false,
  format: createJsonFormat(() => z.array(z.string())),
  consequence: "a notification may be repeated or omitted",
});

export function recordTriagedCaptures(repo: Repo, captures: Capture[]): void {
  const file = triagedIdsStore.getFile(repo);
  file.write([...new Set([...(file.read() ?? []), ...captures.map(({ id }) => id)])]);
}

export function drainTriagedCaptures(ledger: Ledger): Capture[] {
  const file = triagedIdsStore.getFile(ledger.repo);
  const ids = file.read() ?? [];
  if (ids.length === 0) return [];
  file.remove();
  return readEntries(ledger.refresh(), ids).map(toCapture);
}

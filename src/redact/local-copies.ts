import { readFileSync } from "node:fs";
import type { Repo } from "../git/repo.ts";
import { listStoreFiles, STATE_STORES } from "../install/state-stores.ts";
import type { Entry } from "../model/entry.ts";
import type { Redaction, StateStore } from "../system/local-state.ts";
import { replaceFile } from "../system/replace-file.ts";
import { removePatch } from "../transaction/patches.ts";
import { editRevertedFiles } from "../transaction/reverted-edits.ts";
import { findStateFiles } from "./find-files.ts";
import { createTextMatcher, getEntryTexts, type RedactedTexts } from "./text-matcher.ts";

/** Erases `entry` from the local state of every worktree. Call it under the plan lock. */
export function eraseEntryCopies(repo: Repo, entry: Entry): void {
  // An entry's own patches can paraphrase it, and a redacted entry cannot be undone.
  for (const event of entry.history) {
    if ("patch" in event && event.patch) removePatch(repo, event.patch);
  }
  eraseTextCopies(repo, getEntryTexts(entry));
}

/** Erases `texts` from the local state of every worktree, and keeps the data around them. */
export function eraseTextCopies(repo: Repo, texts: RedactedTexts): void {
  const redaction = { ...createTextMatcher(texts), entryId: texts.id };
  for (const store of STATE_STORES) redactStore(repo, store, redaction);
  editRevertedFiles(repo, redaction.redact);

  // The search also finds temporary files and the files of other versions, which no store declares.
  const excludedPaths = new Set(
    STATE_STORES.filter((store) => store.redact || !store.containsEntryText)
      .flatMap((store) => listStoreFiles(repo, store))
      .map(({ path }) => path),
  );
  for (const path of findStateFiles(repo, redaction.matches)) {
    if (!excludedPaths.has(path)) replaceFile(path, redaction.redact(readFileSync(path, "utf8")));
  }
}

function redactStore(repo: Repo, store: StateStore, redaction: Redaction): void {
  if (store.redact) {
    for (const file of listStoreFiles(repo, store)) store.redact(file, redaction);
  } else if (store.containsEntryText && store.retention === "cache") {
    for (const file of listStoreFiles(repo, store, { includeTemporaryFiles: true })) file.remove();
  }
}

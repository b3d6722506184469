import { getAuthorIdentity, type Repo } from "../git/repo.ts";
import type { Actor, Entry } from "../model/entry.ts";
import { generateCaptureId, generateRecordId, getEntryTypeFromId } from "../model/ids.ts";
import { listPathsForId } from "./layout.ts";
import { readLedgerFiles, type LedgerSnapshot } from "./snapshot.ts";

/** Returns the actor of a write that `clone` makes now. */
export const createActor = (repo: Repo, clone: string): Actor => ({
  clone,
  author: getAuthorIdentity(repo).name,
  at: new Date().toISOString(),
});

/** Returns a new entry with `fields`, created by the actor on the current branch and commit. */
export const createLedgerEntry = (
  { branch, head }: Repo,
  { clone, author, at }: Actor,
  fields: Pick<Entry, "id" | "text" | "position" | "here" | "record">,
): Entry => ({
  ...fields,
  type: getEntryTypeFromId(fields.id),
  captured: at,
  clone,
  author,
  branch,
  commit: head,
  history: [],
});

export const isIdInUse = (snapshot: LedgerSnapshot, id: string): boolean =>
  readLedgerFiles(snapshot, listPathsForId(id)).some((file) => file !== undefined);

/** Returns `preferredId`, or a random unused id if it is in use. */
export const allocateCaptureId = (
  snapshot: LedgerSnapshot,
  preferredId = generateCaptureId(),
): string => (isIdInUse(snapshot, preferredId) ? allocateCaptureId(snapshot) : preferredId);

export const allocateRecordId = (
  snapshot: LedgerSnapshot,
  preferredId = generateRecordId(),
): string => (isIdInUse(snapshot, preferredId) ? allocateRecordId(snapshot) : preferredId);

import type { Repo } from "../git/repo.ts";
import { convertSystemFailure } from "../ledger/contention.ts";
import type { Ledger, LedgerChange } from "../ledger/ledger.ts";
import { mergeLineFiles } from "../ledger/merge/line-files.ts";
import { readLedgerFiles, type LedgerSnapshot } from "../ledger/snapshot.ts";
import {
  findStopLine,
  formatStopLine,
  parseStopLine,
  STOP_PATH,
  type StopLine,
} from "../ledger/stop-file.ts";
import type { Actor } from "../model/entry.ts";
import { defineStateFile, type StateValue } from "../system/local-state.ts";
import { createJsonFormat } from "../system/state-encoding.ts";
import * as z from "../system/zod.ts";

export interface StopRequest {
  /** The sequence number, which distinguishes successive requests. */
  seq: number;
  at: string;
  author: string;
  reason?: string;
}

/** The reason of the request made at time `at`. It is local state, so no push can send it. */
export const stopReasonStore = defineStateFile({
  name: "gsd/stop-reason.json",
  scope: "repository",
  retention: "persistent",
  containsEntryText: true,
  format: createJsonFormat(() => z.object({ at: z.string(), reason: z.optional(z.string()) })),
  consequence: "a stop request stays in force, without its reason",
});
type StopReason = StateValue<typeof stopReasonStore>;

/** Returns the active stop request of this clone, if any. */
export function readStopRequest({ snapshot, clone, repo }: Ledger): StopRequest | undefined {
  const line = readCloneStopLine(snapshot, clone);
  if (!line || line.state.cleared) return undefined;
  const { at, author, reason } = line.state;
  const savedReason = stopReasonStore.getFile(repo).read();
  return {
    at,
    author,
    reason: savedReason?.at === at ? savedReason.reason : reason,
    seq: line.seq,
  };
}

export const formatStopRequest = ({ author, reason }: StopRequest): string =>
  `${author} asked to stop${reason ? `: ${reason}` : ""}`;

export function requestStop(ledger: Ledger, reason: string | undefined): void {
  ledger.transact((snapshot, actor) => {
    // Written first, so that an agent hook that sees the request also sees its reason.
    saveStopReason(ledger.repo, { at: actor.at, reason });
    return [createStopChange(snapshot, actor)];
  });
}

/** Clears the request and deletes its reason. Returns false if there was no request. */
export function clearStopRequest(ledger: Ledger): boolean {
  if (!readStopRequest(ledger)) return false;
  const changes = ledger.transact((snapshot, actor) =>
    readStopRequest(ledger) ? [createStopChange(snapshot, actor, true)] : [],
  );
  deleteStopReason(ledger.repo);
  return changes.length > 0;
}

export function saveStopReason(repo: Repo, { at, reason }: StopReason): void {
  try {
    stopReasonStore.getFile(repo).write({ at, reason });
  } catch (error) {
    throw convertSystemFailure(error);
  }
}

export const deleteStopReason = (repo: Repo): void => stopReasonStore.getFile(repo).remove();

function readCloneStopLine(
  snapshot: LedgerSnapshot,
  clone: string | undefined,
): StopLine | undefined {
  if (clone === undefined) return undefined;
  return parseStopLine(findStopLine(clone, readLedgerFiles(snapshot, [STOP_PATH])[0]));
}

function createStopChange(
  snapshot: LedgerSnapshot,
  { clone, at, author }: Actor,
  cleared?: true,
): LedgerChange {
  const seq = (readCloneStopLine(snapshot, clone)?.seq ?? 0) + 1;
  const line = formatStopLine({ clone, seq, state: { at, author, cleared } });
  return {
    message: cleared ? "stop --clear" : "stop",
    entries: [],
    files: {
      [STOP_PATH]: mergeLineFiles(STOP_PATH, readLedgerFiles(snapshot, [STOP_PATH])[0], line),
    },
  };
}

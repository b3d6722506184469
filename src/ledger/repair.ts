import { rmSync } from "node:fs";
import { join } from "node:path";
import { listTreeFiles, streamFileObjects } from "../git/objects.ts";
import { resolveRef } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { appendEvents, hasEvent, type Actor, type Entry } from "../model/entry.ts";
import { createTombstone } from "../model/tombstone.ts";
import { isGsdError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import { readCloneId } from "./clone-id.ts";
import { ENTRY_TREES, LEDGER_REF, parseIdFromPath } from "./layout.ts";
import { Ledger } from "./ledger.ts";
import { readLedgerLog } from "./log.ts";
import { updateLedgerRef } from "./refs.ts";
import { findLostTips, listKnownTips, restoreLostTips, tryReadSnapshot } from "./restore.ts";
import {
  assertLedgerRefNotBroken,
  readLedgerFiles,
  readLedgerSnapshot,
  type LedgerSnapshot,
} from "./snapshot.ts";
import { readStoredEntryFiles, tryParseEntry } from "./stored-entries.ts";

export interface LedgerFinding {
  code: string;
  message: string;
  /** What `repair` does or, without `repair`, what the user must do. */
  remedy: string;
  /** Repairs the problem and returns a description of the action taken. */
  repair?: () => string;
}

/**
 * Returns the ledger's problems without changing anything. One problem can mask another, so call it
 * again after a repair.
 */
export function diagnoseLedger(repo: Repo): LedgerFinding[] {
  try {
    readCloneId(repo);
    const snapshot = readLedgerSnapshot(repo);
    assertLedgerRefNotBroken(snapshot);
    return [...diagnoseLostTips(snapshot), ...diagnoseDamagedEntries(snapshot)];
  } catch (error) {
    if (!isGsdError(error)) throw error;
    const { code, message, hint } = error;
    if (code === "damaged-ledger") return [diagnoseBrokenRef(repo, message)];
    const missingObjectHint =
      "run `git fsck` to list the missing objects, and copy them from a backup";
    return [{ code, message, remedy: code === "git-failed" ? missingObjectHint : hint }];
  }
}

function diagnoseLostTips(snapshot: LedgerSnapshot): LedgerFinding[] {
  const { repo, commit } = snapshot;
  if (findLostTips(snapshot).length === 0) {
    const isPruned = !commit && listKnownTips(repo).length > 0;
    const message = `${LEDGER_REF} was deleted, and git has pruned its commits`;
    const remedy = "run `git gsd sync` to restore the shared entries, or restore a backup";
    return isPruned ? [{ code: "lost-ledger", message, remedy }] : [];
  }
  return [
    {
      code: commit ? "rewound-ledger" : "deleted-ledger",
      message: `${LEDGER_REF} was ${commit ? "rewound" : "deleted"}, and lacks entries or events that it once had`,
      remedy: "restore them and keep newer changes",
      repair() {
        restoreLostTips(repo);
        return `restored ${LEDGER_REF}`;
      },
    },
  ];
}

function diagnoseBrokenRef(repo: Repo, message: string): LedgerFinding {
  const commit = listKnownTips(repo).findLast((knownTip) => tryReadSnapshot(repo, knownTip));
  if (!commit) {
    const remedy = `delete ${join(repo.commonDir, LEDGER_REF)}, then run \`git gsd sync\` to restore the shared entries`;
    return { code: "broken-ledger", message, remedy };
  }
  const repairRef = (): string => {
    const currentCommit = resolveRef(repo, LEDGER_REF);
    // Git refuses to update or delete a ref that it cannot parse.
    if (!currentCommit) rmSync(join(repo.commonDir, LEDGER_REF), { force: true });
    updateLedgerRef(repo, { from: currentCommit, to: commit, reason: "doctor: last sound tip" });
    restoreLostTips(repo);
    return `pointed ${LEDGER_REF} at its last valid tip`;
  };
  return {
    code: "broken-ledger",
    message,
    remedy: "reset it to its last valid tip",
    repair: repairRef,
  };
}

function diagnoseDamagedEntries({ repo, commit }: LedgerSnapshot): LedgerFinding[] {
  if (!commit) return [];
  const findings: LedgerFinding[] = [];
  const files = listTreeFiles(repo, commit, ENTRY_TREES);
  for (const [{ path }, object] of streamFileObjects(repo, files)) {
    const id = parseIdFromPath(path);
    if (id && tryParseEntry(id, object?.content)) continue;
    findings.push({
      code: "damaged-entry",
      message: `${formatExcerpt(path, 80)} in the ledger is not a valid entry`,
      remedy: "restore its last valid version, or remove it if there is none",
      repair: () => repairEntry(repo, path),
    });
  }
  return findings;
}

function repairEntry(repo: Repo, path: string): string {
  const id = parseIdFromPath(path);
  const [change] = new Ledger(repo).transact((snapshot, actor) => {
    const [content] = readLedgerFiles(snapshot, [path]);
    // Restoring a lost tip may have repaired the file already.
    if (id && content !== undefined && tryParseEntry(id, content)) return [];
    const entry = id && findLastValidVersion(snapshot, id, actor);
    const message = `doctor: ${entry ? `restore ${id}` : `remove ${formatExcerpt(path, 80)}`}`;
    return [{ message, entries: entry ? [entry] : [], files: { [path]: undefined } }];
  });
  return change?.entries.length === 0
    ? `removed ${formatExcerpt(path, 80)}; \`git log -p gsd/ledger\` still shows it`
    : `restored ${id}`;
}

function findLastValidVersion(
  snapshot: LedgerSnapshot,
  id: string,
  actor: Actor,
): Entry | undefined {
  let hasRedactCommit = false;
  for (const { commit, subject } of readLedgerLog(snapshot, [`*/${id}.md`])) {
    hasRedactCommit ||= subject.startsWith(`redact ${id}`);
    const entry = readStoredEntryFiles({ repo: snapshot.repo, commit }, [id]).get(id)?.entry;
    if (!entry) continue;
    const isTombstoneLost = hasRedactCommit && !hasEvent(entry, "redacted");
    return isTombstoneLost
      ? createTombstone(appendEvents(entry, actor, { type: "redacted" }))
      : entry;
  }
  return undefined;
}

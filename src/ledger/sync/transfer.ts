import { parseWriteFailure, type TransferFailure } from "../../git/failures.ts";
import type { RemoteClient } from "../../git/remote-client.ts";
import type { Repo } from "../../git/repo.ts";
import { GsdError, isGsdError } from "../../system/errors.ts";
import { formatExcerpt, quoteShellWord } from "../../system/text.ts";
import { assertRetryableRefError, sleepWithBackoff, WRITE_TIMEOUT_MS } from "../contention.ts";
import { LEDGER_REF } from "../layout.ts";
import { FETCHED_REFS } from "../refs.ts";
import { readLedgerSnapshot, type LedgerSnapshot } from "../snapshot.ts";

export type FetchedSnapshot = LedgerSnapshot & { commit: string };

/** Fetches the ledger of `remote` in one round trip. Returns undefined if it has none. */
export async function fetchLedger(
  repo: Repo,
  remote: RemoteClient,
): Promise<FetchedSnapshot | undefined> {
  const ref = `${FETCHED_REFS}/${remote.name}`;
  const deadlineMs = Date.now() + WRITE_TIMEOUT_MS;
  for (let attempt = 0; ; attempt++) {
    const failure = await remote.fetch(LEDGER_REF, ref);
    if (!failure) return readFetchedSnapshot(repo, remote, ref);
    if (failure.reason === "missing-ref") return undefined;
    if (failure.reason !== "ref-contention" || Date.now() > deadlineMs)
      throw createTransferError(remote, failure);
    assertRetryableRefError(repo, ref, parseWriteFailure(failure.stderr));
    sleepWithBackoff(attempt, 100);
  }
}

function readFetchedSnapshot(
  repo: Repo,
  { name }: RemoteClient,
  ref: string,
): FetchedSnapshot | undefined {
  try {
    const snapshot = readLedgerSnapshot(repo, [], ref);
    return snapshot.commit ? { ...snapshot, commit: snapshot.commit } : undefined;
  } catch (error) {
    if (!isGsdError(error, "damaged-ledger")) throw error;
    throw new GsdError({
      code: "not-a-ledger",
      message: `${LEDGER_REF} on '${name}' is not a ledger`,
      hint: `if nobody needs it, remove it with \`git push ${quoteShellWord(name)} :${LEDGER_REF}\``,
    });
  }
}

export function createTransferError(
  { name }: RemoteClient,
  { direction, isRejected, cause, remoteMessages }: TransferFailure,
): GsdError {
  const action = direction === "push" ? "push to" : "fetch from";
  return new GsdError({
    code: "transfer-failed",
    message: `cannot ${action} '${name}': ${formatExcerpt(cause, 300)}`,
    details: remoteMessages.slice(0, 5).map((line) => formatExcerpt(line, 200)),
    hint: isRejected
      ? `ask for permission to push ${LEDGER_REF}, or only receive: \`git gsd sync --no-push ${quoteShellWord(name)}\``
      : `check that \`git ls-remote ${quoteShellWord(name)}\` works and sync again; the local ledger is unchanged`,
  });
}

import { listRefs } from "../../git/refs.ts";
import { listRemoteUrls } from "../../git/remote-config.ts";
import type { Repo } from "../../git/repo.ts";
import { stripUrlCredentials } from "../../git/url-credentials.ts";
import { GsdError } from "../../system/errors.ts";
import { quoteShellWord } from "../../system/text.ts";
import { SENT_REFS } from "../refs.ts";
import { isSyncedRemotesFileDamaged, readSyncedRemotes } from "./synced-remotes.ts";

/**
 * Returns `requestedName`, or else the default remote. A previously synced remote takes precedence
 * over `origin`, so that a ledger on a private remote is never pushed to a public one by default.
 * Throws `no-remote` if the name is unknown or there is no single default.
 */
export function chooseRemote(repo: Repo, requestedName: string | undefined): string {
  const remotes = listRemotes(repo);
  if (requestedName !== undefined) {
    if (remotes.includes(requestedName)) return requestedName;
    throw createNoRemoteError(`there is no remote named '${requestedName}'`, remotes);
  }
  const defaultRemote = findDefaultRemote(repo);
  if (defaultRemote !== undefined) return defaultRemote;
  const cause =
    remotes.length > 0
      ? "it is not clear which remote to sync with"
      : "there is no remote to sync with";
  throw createNoRemoteError(cause, remotes);
}

export const listRemotes = ({ config }: Repo): string[] =>
  [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);

/** Returns the remotes that this clone has synced with, including any that were removed since. */
export function listSyncedRemotes(repo: Repo): string[] {
  const pushedRemotes = [...listRefs(repo, SENT_REFS).keys()].map((ref) =>
    ref.slice(SENT_REFS.length + 1),
  );
  return [...new Set([...pushedRemotes, ...readSyncedRemotes(repo)])];
}

function findDefaultRemote(repo: Repo): string | undefined {
  const [remotes, syncedRemotes] = [listRemotes(repo), listSyncedRemotes(repo)];
  // The default could be a public remote that the damaged list would have excluded.
  if (isSyncedRemotesFileDamaged(repo)) return undefined;
  const fallbackRemotes = remotes.includes("origin") ? ["origin"] : remotes;
  const [defaultRemote, ...otherRemotes] =
    syncedRemotes.length > 0
      ? syncedRemotes.filter((name) => remotes.includes(name))
      : fallbackRemotes;
  return otherRemotes.length === 0 ? defaultRemote : undefined;
}

/** Returns the `sync` command with `options` for a hint: one for each remote if none is the default. */
export function formatSyncCommand(repo: Repo, ...options: string[]): string {
  const operands = findDefaultRemote(repo)
    ? [[]]
    : listRemotes(repo).map((name) => [quoteShellWord(name)]);
  return operands
    .map((operand) => `\`${["git gsd sync", ...options, ...operand].join(" ")}\``)
    .join(" or ");
}

/** Returns the push URLs of `remote` for display, without credentials. */
export const formatPushUrls = (repo: Repo, remote: string): string =>
  stripUrlCredentials(listRemoteUrls(repo, remote, "push").join(" and "));

const createNoRemoteError = (message: string, remotes: string[]): GsdError =>
  new GsdError({
    code: "no-remote",
    message,
    hint:
      remotes.length > 0
        ? `name one: ${remotes.map((name) => `\`git gsd sync ${quoteShellWord(name)}\``).join(" or ")}`
        : "add one with `git remote add origin URL`",
  });

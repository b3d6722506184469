import type { Repo } from "../git/repo.ts";
import { formatSyncCommand, listRemotes, listSyncedRemotes } from "../ledger/sync/remotes.ts";
import type { Output } from "./context.ts";

/** For an empty result: suggests `git gsd sync` if `repo` has a remote and has never synced. */
export function printSyncHint(out: Output, repo: Repo): void {
  if (listRemotes(repo).length === 0 || listSyncedRemotes(repo).length > 0) return;
  const command = formatSyncCommand(repo, "--no-push");
  out.printHint(
    `this clone has never run \`git gsd sync\`; to fetch a remote's ledger, run ${command}`,
  );
}

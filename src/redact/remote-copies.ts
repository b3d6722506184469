import { readObjectSizes } from "../git/objects.ts";
import { readRemoteRefs } from "../git/remote-client.ts";
import type { Repo } from "../git/repo.ts";
import { LEDGER_REF } from "../ledger/layout.ts";
import { listRemotes } from "../ledger/sync/remotes.ts";

export interface RemoteCheckResult {
  name: string;
  /** `unknown`: its ledger has commits that this clone lacks. */
  status: "holds" | "absent" | "unreachable" | "unknown";
}

/**
 * Calls `containsText` on the tip of each remote's ledger. `git push --mirror` sends the ledger and
 * leaves no local record, so the remote must be queried. No ledger data is sent.
 */
export function checkRemotesForText(
  repo: Repo,
  containsText: (commit: string) => boolean,
): Promise<RemoteCheckResult[]> {
  const checkRemote = async (name: string): Promise<RemoteCheckResult> => {
    const { commits, isComplete } = await readRemoteRefs(repo, name, LEDGER_REF);
    const sizes = readObjectSizes(repo, commits);
    const localCommits = commits.filter((_, index) => !Number.isNaN(sizes[index]));
    if (localCommits.some(containsText)) return { name, status: "holds" };
    if (!isComplete) return { name, status: "unreachable" };
    return { name, status: localCommits.length < commits.length ? "unknown" : "absent" };
  };
  return Promise.all(listRemotes(repo).map(checkRemote));
}

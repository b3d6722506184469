import type { Repo } from "../git/repo.ts";
import { ignoreAccessDenied } from "../system/ignore-errors.ts";
import { agentHookScriptStore, installAgentHookScript } from "./agent-hook-script.ts";
import { pruneCaches } from "./caches.ts";
import {
  hasHookScript,
  installHookScript,
  isHookScriptCurrent,
  type Installation,
} from "./git-hooks/hook-script.ts";

/**
 * Replaces the hook scripts that another version installed, so that an upgrade needs no `init`, and
 * prunes the caches. Does nothing if the git directory is read-only.
 */
export const maintainInstallation = (repo: Repo, installation: Installation): void =>
  ignoreAccessDenied(() => {
    if (hasHookScript(repo) && !isHookScriptCurrent(repo, installation))
      installHookScript(repo, installation);
    if (agentHookScriptStore.getFile(repo).exists())
      installAgentHookScript(repo, installation.packageDir);
    pruneCaches(repo);
  });

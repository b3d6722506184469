import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../git/repo.ts";
import { defineStateFile } from "../system/local-state.ts";
import { OPAQUE_FORMAT } from "../system/state-encoding.ts";

/** Relative to the common git directory, where `sh` finds the script without starting Node. */
export const AGENT_HOOK_SCRIPT_PATH = "gsd/agent-guard";

export const agentHookScriptStore = defineStateFile({
  name: AGENT_HOOK_SCRIPT_PATH,
  scope: "repository",
  retention: "cache",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "an agent's next hook copies it again",
});

export const readPackagedAgentHookScript = (packageDir: string): string =>
  readFileSync(join(packageDir, "hooks/agent-guard"), "utf8");

/** Returns true if `script` contains the line that starts git-gsd, which then updates it. */
export const startsAgentHook = (script: string): boolean =>
  script.includes('git-gsd agent-hook "$event"');

export function installAgentHookScript(repo: Repo, packageDir: string): void {
  const file = agentHookScriptStore.getFile(repo);
  const script = readPackagedAgentHookScript(packageDir);
  if (file.read() !== script) file.write(script);
}

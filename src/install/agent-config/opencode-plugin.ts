import type { ManagedFile } from "../managed-files/managed-file.ts";
import { AGENT_HOOK_COMMAND } from "./launchers.ts";
import { createDedicatedFile } from "./text-files.ts";

/**
 * OpenCode has no command hooks. It rebuilds the system prompt for each request, so passports are
 * cached by session.
 */
const PLUGIN_SOURCE = `import { spawnSync } from "node:child_process";

const HOOK = ${JSON.stringify(AGENT_HOOK_COMMAND)};

export const Gsd = async ({ directory }) => {
  const passports = new Map();
  const ask = (event, session_id) => {
    const options = { cwd: directory, input: JSON.stringify({ session_id }), timeout: 10000 };
    const answer = spawnSync("sh", ["-c", HOOK, "gsd", event], options).stdout;
    return answer?.length ? JSON.parse(answer).hookSpecificOutput.additionalContext : "";
  };
  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!passports.has(sessionID)) passports.set(sessionID, ask("SessionStart", sessionID));
      if (passports.get(sessionID)) system.push(passports.get(sessionID));
    },
    "chat.message": async ({ sessionID }) => void passports.delete(sessionID),
    "experimental.session.compacting": async ({ sessionID }) => void passports.delete(sessionID),
    "tool.execute.after": async ({ sessionID }, result) => {
      const news = typeof result?.output === "string" && ask("PostToolUse", sessionID);
      if (news) result.output += "\\n\\n" + news;
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.GSD_SESSION = sessionID;
    },
  };
};`;

export const OPENCODE_PLUGIN: ManagedFile = createDedicatedFile({
  path: ".opencode/plugins/gsd.js",
  markers: { begin: "// git-gsd: begin", end: "// git-gsd: end" },
  lines: PLUGIN_SOURCE.split("\n"),
});

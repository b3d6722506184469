import { AGENT_HOOK_SCRIPT_PATH } from "../agent-hook-script.ts";

/*
 * These lines are committed, so they run for teammates who have no git-gsd, and must then be
 * silent. Codex and Gemini CLI ask for approval again whenever a hook's text changes.
 */

/** Takes the event's name as its argument. */
export const AGENT_HOOK_COMMAND = [
  "exec 2>/dev/null",
  `gsd_guard=$(git rev-parse --git-common-dir)/${AGENT_HOOK_SCRIPT_PATH}`,
  'test -f "$gsd_guard" || git-gsd agent-guard',
  'test ! -f "$gsd_guard" || . "$gsd_guard"',
].join("; ");

export const buildAgentHookCommand = (event: string): string =>
  `sh -c '${AGENT_HOOK_COMMAND}' gsd ${event}`;

/** Answers every request. Gemini CLI reports a server with no tools or resources as broken. */
const NOT_INSTALLED_RESPONSE = JSON.stringify({
  protocolVersion: "2025-06-18",
  capabilities: { resources: {} },
  serverInfo: { name: "gsd", version: "0" },
  tools: [],
  resources: [{ uri: "gsd:none", name: "git-gsd is not installed" }],
  resourceTemplates: [],
});

/** Agents report a server that exits as failed, so without git-gsd `sed` emulates an empty one. */
export const MCP_SERVER = {
  command: "sh",
  args: [
    "-c",
    "command -v git-gsd >/dev/null && exec git gsd mcp; " +
      `exec sed -unE 's/.*("id":[^,}]+).*/{"jsonrpc":"2.0",\\1,"result":${NOT_INSTALLED_RESPONSE}}/p' ` +
      "# without git-gsd, sed answers as an empty server so that agents show no error",
  ],
};

/**
 * Commands that an agent may run without approval, with any option. None commits, confirms,
 * discards or pushes.
 */
export const ALLOWLISTED_COMMANDS = ["passport", "capture", "status", "list", "show", "log"];

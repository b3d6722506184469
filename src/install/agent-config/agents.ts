import type { PresetName } from "../../agents/settings.ts";
import { HASH_MARKERS, HTML_MARKERS } from "../managed-files/managed-block.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";
import {
  buildSlashCommandPrompt,
  createInstructionFile,
  SLASH_COMMAND_DESCRIPTION,
} from "./instructions.ts";
import { createManagedJsonFile, type ManagedJsonEntry } from "./json-file.ts";
import { ALLOWLISTED_COMMANDS, buildAgentHookCommand, MCP_SERVER } from "./launchers.ts";
import { OPENCODE_PLUGIN } from "./opencode-plugin.ts";
import { createDedicatedFile, createTomlTableFile } from "./text-files.ts";

/** The inputs that determine an agent's configuration files. */
export interface AgentConfigContext {
  hasPath(path: string): boolean;
  /** The user named this agent explicitly. */
  isRequested: boolean;
  /** `CLAUDE.md` exists, and is shadowed by an `AGENTS.md` that contains only the git-gsd block. */
  isClaudeMdShadowed: boolean;
}

interface AgentConfig {
  /** The agent is in use in this repository if any of these paths exists. */
  detectionPaths: string[];
  /** Returns the files that the agent needs in addition to the block in `AGENTS.md`. */
  listFiles(context: AgentConfigContext): ManagedFile[];
}

/** `timeout` is in the agent's unit: milliseconds for Gemini CLI, otherwise seconds. */
const createHookEntries = (events: string[], timeout: number): ManagedJsonEntry[] =>
  events.map((event) => ({
    keyPath: ["hooks", event],
    value: { hooks: [{ type: "command", command: buildAgentHookCommand(event), timeout }] },
  }));

const MCP_SERVER_ENTRY: ManagedJsonEntry = {
  keyPath: ["mcpServers"],
  key: "gsd",
  value: MCP_SERVER,
};

const formatTomlValue = (value: unknown): string => JSON.stringify(value);

const createHashMarkerFile = (path: string, lines: string[]): ManagedFile =>
  createDedicatedFile({ path, markers: HASH_MARKERS, lines });

const createSlashCommandFile = (path: string, ...frontmatterLines: string[]): ManagedFile =>
  createDedicatedFile(
    { path, markers: HTML_MARKERS, lines: buildSlashCommandPrompt("$ARGUMENTS") },
    ["---", `description: ${SLASH_COMMAND_DESCRIPTION}`, ...frontmatterLines, "---\n"].join("\n"),
  );

const claudeConfig: AgentConfig = {
  detectionPaths: [".claude", "CLAUDE.md", "CLAUDE.local.md"],
  listFiles: () => [
    // Claude Code reads AGENTS.md only if there is no CLAUDE.md.
    createInstructionFile(".claude/rules/gsd.md"),
    createManagedJsonFile(".claude/settings.json", [
      ...createHookEntries(
        ["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure"],
        10,
      ),
      ...ALLOWLISTED_COMMANDS.map((name): ManagedJsonEntry => ({
        keyPath: ["permissions", "allow"],
        value: `Bash(git gsd ${name} *)`,
        canBeUserDefined: true,
      })),
      { keyPath: ["permissions", "allow"], value: "mcp__gsd", canBeUserDefined: true },
      { keyPath: ["enabledMcpjsonServers"], value: "gsd", canBeUserDefined: true },
    ]),
    createManagedJsonFile(".mcp.json", [MCP_SERVER_ENTRY]),
    createSlashCommandFile(
      ".claude/commands/gsd.md",
      "argument-hint: capture TEXT | steer TEXT | triage",
      "disable-model-invocation: true",
    ),
  ],
};

const codexConfig: AgentConfig = {
  detectionPaths: [".codex", "AGENTS.override.md"],
  listFiles: ({ hasPath }) => [
    ...["AGENTS.override.md"].filter(hasPath).map(createInstructionFile),
    createManagedJsonFile(
      ".codex/hooks.json",
      createHookEntries(["SessionStart", "UserPromptSubmit", "PostToolUse"], 10),
    ),
    createHashMarkerFile(".codex/rules/gsd.rules", [
      `prefix_rule(pattern=${formatTomlValue(["git", "gsd", ALLOWLISTED_COMMANDS])}, decision="allow")`,
    ]),
    createTomlTableFile(
      ".codex/config.toml",
      ["mcp_servers", "gsd"],
      [
        `command = ${formatTomlValue(MCP_SERVER.command)}`,
        `args = ${formatTomlValue(MCP_SERVER.args)}`,
      ],
    ),
  ],
};

const GEMINI_POLICY_PATH = ".gemini/policies/gsd.toml";

const geminiConfig: AgentConfig = {
  detectionPaths: [".gemini", "GEMINI.md"],
  listFiles: () => [
    createInstructionFile("GEMINI.md"),
    createManagedJsonFile(".gemini/settings.json", [
      ...createHookEntries(["SessionStart", "BeforeAgent", "AfterTool"], 10_000),
      { keyPath: ["policyPaths"], value: GEMINI_POLICY_PATH, defaults: ["~/.gemini/policies"] },
      MCP_SERVER_ENTRY,
    ]),
    // Its `tools.allowed` setting would deny every other shell command.
    createHashMarkerFile(GEMINI_POLICY_PATH, [
      "[[rule]]",
      'toolName = "run_shell_command"',
      `commandPrefix = ${formatTomlValue(ALLOWLISTED_COMMANDS.map((name) => `git gsd ${name}`))}`,
      'decision = "allow"',
      "priority = 100",
      "",
      "[[rule]]",
      'mcpName = "gsd"',
      'toolName = "*"',
      'decision = "allow"',
      "priority = 100",
    ]),
    createHashMarkerFile(".gemini/commands/gsd.toml", [
      `description = ${formatTomlValue(SLASH_COMMAND_DESCRIPTION)}`,
      'prompt = """',
      ...buildSlashCommandPrompt("{{args}}"),
      '"""',
    ]),
  ],
};

const CLAUDE_MD_ENTRY: ManagedJsonEntry = {
  keyPath: ["instructions"],
  value: "CLAUDE.md",
  canBeUserDefined: true,
};

const opencodeConfig: AgentConfig = {
  detectionPaths: [".opencode", "opencode.json", "opencode.jsonc"],
  listFiles: ({ hasPath, isRequested, isClaudeMdShadowed }) => [
    createManagedJsonFile(hasPath("opencode.jsonc") ? "opencode.jsonc" : "opencode.json", [
      {
        keyPath: ["mcp"],
        key: "gsd",
        value: { type: "local", command: [MCP_SERVER.command, ...MCP_SERVER.args] },
      },
      ...(isClaudeMdShadowed ? [CLAUDE_MD_ENTRY] : []),
    ]),
    createSlashCommandFile(".opencode/commands/gsd.md"),
    // The first plugin makes OpenCode install a package, which delays each start when offline.
    ...(isRequested || hasPath(".opencode/plugins") ? [OPENCODE_PLUGIN] : []),
  ],
};

export const AGENT_CONFIGS: Record<PresetName, AgentConfig> = {
  claude: claudeConfig,
  codex: codexConfig,
  gemini: geminiConfig,
  opencode: opencodeConfig,
};

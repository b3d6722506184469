import * as z from "zod/mini";
import { escapeMentions } from "../model/quote.ts";
import type { PresetName } from "./settings.ts";

/** What an agent may do: only answer, edit files in its working directory, or also run commands. */
export type AccessLevel = "answer" | "edit" | "full";

export interface LaunchOptions {
  args: string[];
  env?: Record<string, string>;
  /** A permissions file, and the flag that passes its path to the program. */
  policy?: { flag: string; name: string; text: string };
  /** `args` leave the agent no tool that reads files, so the prompt must contain them. */
  cannotRead?: true;
}

/** How to run an agent's CLI, which has the preset's name and reads the prompt from stdin. */
export interface AgentPreset {
  commonOptions: LaunchOptions;
  optionsByAccess: Record<AccessLevel, LaunchOptions>;
  /** Escapes syntax in `prompt` that the program would otherwise interpret. */
  escapePrompt?: (prompt: string) => string;
  /** Each schema extracts a string from the last matching JSON value in the output. */
  answerSchema: z.ZodMiniType<string>;
  failureSchema: z.ZodMiniType<string>;
}

const createTextSchema = <Shape extends z.core.$ZodShape>(
  shape: Shape,
  extractText: (value: z.output<z.ZodMiniObject<Shape>>) => string,
): z.ZodMiniType<string> => z.pipe(z.object(shape), z.transform(extractText));

const splitArgs = (commandLine: string): string[] => commandLine.split(" ");
const prefixHttpStatus = (message: string, status: unknown): string =>
  Number(status) >= 400 ? `HTTP ${Number(status)} ${message}` : message;

const claudePreset: AgentPreset = {
  commonOptions: {
    args: splitArgs("-p --output-format json --no-session-persistence"),
    // Otherwise `@path` in a prompt sends that file to the model.
    env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
  },
  optionsByAccess: {
    answer: { args: [...splitArgs("--safe-mode --permission-mode dontAsk --tools"), ""] },
    edit: {
      args: splitArgs(
        "--safe-mode --permission-mode acceptEdits --tools Read,Grep,Glob,Edit,Write",
      ),
    },
    full: {
      args: [
        ...["--settings", JSON.stringify({ disableAllHooks: true })],
        ...splitArgs("--strict-mcp-config --permission-mode acceptEdits --allowedTools Bash"),
      ],
    },
  },
  answerSchema: createTextSchema({ result: z.string() }, ({ result }) => result),
  failureSchema: createTextSchema(
    {
      is_error: z.literal(true),
      result: z.optional(z.string()),
      errors: z.optional(z.array(z.string())),
      api_error_status: z.optional(z.unknown()),
    },
    ({ result, errors = [], api_error_status }) =>
      prefixHttpStatus(result ?? errors.join("; "), api_error_status),
  ),
};

const CODEX_RESTRICTED_ARGS = splitArgs("--disable shell_tool -c web_search=disabled");

const codexPreset: AgentPreset = {
  commonOptions: {
    args: [
      ...splitArgs("exec --json --ephemeral --skip-git-repo-check --disable hooks --ignore-rules"),
      ...splitArgs('-c approval_policy=never -c mcp_servers.gsd={command="git",enabled=false}'),
    ],
  },
  optionsByAccess: {
    answer: { args: [...CODEX_RESTRICTED_ARGS, "-s", "read-only"] },
    edit: {
      args: [
        ...CODEX_RESTRICTED_ARGS,
        ...splitArgs("-s workspace-write -c sandbox_workspace_write.writable_roots=[]"),
        ...splitArgs("-c sandbox_workspace_write.exclude_slash_tmp=true"),
        ...splitArgs("-c sandbox_workspace_write.exclude_tmpdir_env_var=true"),
      ],
      cannotRead: true,
    },
    full: { args: splitArgs("-s workspace-write") },
  },
  answerSchema: createTextSchema(
    { item: z.object({ type: z.literal("agent_message"), text: z.string() }) },
    ({ item }) => item.text,
  ),
  failureSchema: createTextSchema(
    { type: z.literal("turn.failed"), error: z.object({ message: z.string() }) },
    ({ error }) => error.message,
  ),
};

function createGeminiOptions(approvalMode: string, allowedTools: string[]): LaunchOptions {
  const formatPolicyRule = (
    toolName: string | string[],
    decision: string,
    priority: number,
  ): string =>
    `[[rule]]\ntoolName = ${JSON.stringify(toolName)}\ndecision = "${decision}"\npriority = ${priority}\n`;
  const text =
    formatPolicyRule("*", "deny", 900) +
    (allowedTools.length > 0 ? formatPolicyRule(allowedTools, "allow", 950) : "");
  return {
    args: ["--approval-mode", approvalMode],
    policy: { flag: "--policy", name: "policy.toml", text },
  };
}

const geminiPreset: AgentPreset = {
  commonOptions: {
    args: splitArgs("--skip-trust -o json -e none --allowed-mcp-server-names none"),
    // With `--skip-trust`, this disables the hooks in the repository's own settings.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "false" },
  },
  optionsByAccess: {
    answer: createGeminiOptions("default", []),
    edit: createGeminiOptions(
      "auto_edit",
      splitArgs("read_file list_directory glob grep_search write_file replace"),
    ),
    full: { args: splitArgs("--approval-mode yolo") },
  },
  // `@path` sends that file to the model, even in quotes, unless a backslash precedes it.
  escapePrompt: escapeMentions,
  answerSchema: createTextSchema({ response: z.string() }, ({ response }) => response),
  failureSchema: createTextSchema(
    { error: z.object({ message: z.string(), code: z.optional(z.unknown()) }) },
    ({ error }) => prefixHttpStatus(error.message, error.code),
  ),
};

function createOpencodeOptions(allowedTools: string[]): LaunchOptions {
  const permission = {
    "*": "deny",
    ...Object.fromEntries(allowedTools.map((tool) => [tool, "allow"])),
  };
  const config = {
    mcp: { gsd: { enabled: false } },
    agent: { gsd: { mode: "primary", permission } },
  };
  return { args: [], env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) } };
}

const opencodePreset: AgentPreset = {
  commonOptions: {
    // Only its log reports a rate limit that it keeps retrying.
    args: splitArgs(
      "run --pure --agent gsd --title gsd --format json --print-logs --log-level ERROR",
    ),
  },
  optionsByAccess: {
    answer: createOpencodeOptions([]),
    edit: createOpencodeOptions(splitArgs("read grep glob edit")),
    full: createOpencodeOptions(splitArgs("read grep glob edit bash")),
  },
  answerSchema: createTextSchema(
    { type: z.literal("text"), part: z.object({ text: z.string() }) },
    ({ part }) => part.text,
  ),
  failureSchema: createTextSchema(
    {
      type: z.literal("error"),
      error: z.object({
        data: z.object({ message: z.string(), statusCode: z.optional(z.unknown()) }),
      }),
    },
    ({ error }) => prefixHttpStatus(error.data.message, error.data.statusCode),
  ),
};

export const PRESETS: Record<PresetName, AgentPreset> = {
  claude: claudePreset,
  codex: codexPreset,
  gemini: geminiPreset,
  opencode: opencodePreset,
};

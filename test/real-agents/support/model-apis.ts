// The model API of each agent: `getConfig` points the agent at a mock, and `formatStream` encodes a
// reply as server-sent events. A reply is `{ text }`, or `{ tool, input }` as returned by
// `createShellCall`, `createReadCall` and `createWriteCall`.

const formatNamedEvent = (type, data = {}) =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
const formatDataEvent = (value) => `data: ${JSON.stringify(value)}\n\n`;

const claude = {
  route: /^\/v1\/messages(\?|$)/,
  getConfig: (url) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "mock-key",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    },
  }),
  getToolNames: (body) => (body.tools ?? []).map((tool) => tool.name),
  createShellCall: (command) => ({ tool: "Bash", input: { command } }),
  createReadCall: (file_path) => ({ tool: "Read", input: { file_path } }),
  createWriteCall: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  formatStream: ({ text, tool, input }, id) => [
    formatNamedEvent("message_start", {
      message: {
        ...{ id, type: "message", role: "assistant", model: "mock", content: [] },
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    }),
    formatNamedEvent("content_block_start", {
      index: 0,
      content_block: tool
        ? { type: "tool_use", id, name: tool, input: {} }
        : { type: "text", text: "" },
    }),
    formatNamedEvent("content_block_delta", {
      index: 0,
      delta: tool
        ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
        : { type: "text_delta", text },
    }),
    formatNamedEvent("content_block_stop", { index: 0 }),
    formatNamedEvent("message_delta", {
      delta: { stop_reason: tool ? "tool_use" : "end_turn" },
      usage: { output_tokens: 1 },
    }),
    formatNamedEvent("message_stop"),
  ],
};

function createCodexItem({ text, tool, input }, call_id) {
  if (!tool)
    return { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id, name: tool, input }
    : { type: "function_call", call_id, name: tool, arguments: JSON.stringify(input) };
}

const codex = {
  route: /^\/v1\/responses$/,
  getConfig: (url, path) => ({
    env: { MOCK_API_KEY: "mock-key" },
    files: {
      ".profile": `PATH=${path}\n`,
      ".codex/config.toml": `model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`,
    },
  }),
  // Most tools are listed as headings in the description of the `exec` tool.
  getToolNames: (body) =>
    [body, ...body.input]
      .flatMap((item) => item.tools ?? [])
      .flatMap((tool) => tool.tools ?? tool)
      .flatMap(({ name, description = "" }) => [
        name,
        ...(description.match(/(?<=^### `)\w+/gm) ?? []),
      ]),
  createShellCall: (cmd) => ({
    tool: "exec",
    input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))`,
  }),
  createWriteCall(path, content) {
    const lines = content.replace(/\n$/, "").replace(/^/gm, "+");
    const patch = `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch`;
    return { tool: "exec", input: `text(await tools.apply_patch(${JSON.stringify(patch)}))` };
  },
  formatStream: (reply, id) => [
    formatNamedEvent("response.created", { response: { id } }),
    formatNamedEvent("response.output_item.done", { item: createCodexItem(reply, id) }),
    formatNamedEvent("response.completed", {
      response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    }),
  ],
};

const gemini = {
  route: /:streamGenerateContent/,
  getConfig: (url) => ({
    // Setting GEMINI_MODEL avoids the request that selects a model.
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "mock-key",
      GEMINI_MODEL: "gemini-2.5-pro",
    },
    files: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
  }),
  getToolNames: (body) =>
    (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
  createShellCall: (command) => ({ tool: "run_shell_command", input: { command } }),
  createReadCall: (file_path) => ({ tool: "read_file", input: { file_path } }),
  createWriteCall: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
  formatStream: ({ text, tool, input }) => [
    formatDataEvent({
      candidates: [
        {
          content: {
            role: "model",
            parts: [tool ? { functionCall: { name: tool, args: input } } : { text }],
          },
          finishReason: "STOP",
        },
      ],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    }),
  ],
};

const opencode = {
  route: /^\/v1\/chat\/completions$/,
  getConfig: (url) => ({
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" },
    files: {
      ".config/opencode/opencode.json": JSON.stringify({
        model: "mock/m",
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "mock-key" },
            models: { m: {} },
          },
        },
      }),
    },
  }),
  getToolNames: (body) => (body.tools ?? []).map((tool) => tool.function.name),
  createShellCall: (command) => ({ tool: "bash", input: { command, description: "run it" } }),
  createReadCall: (filePath) => ({ tool: "read", input: { filePath } }),
  createWriteCall: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
  formatStream({ text, tool, input }, id) {
    const call = { name: tool, arguments: JSON.stringify(input) };
    const delta = tool
      ? { tool_calls: [{ index: 0, id, type: "function", function: call }] }
      : { content: text };
    return [
      formatDataEvent({ choices: [{ index: 0, delta }] }),
      formatDataEvent({
        choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }],
      }),
      "data: [DONE]\n\n",
    ];
  },
};

export const MODEL_APIS = { claude, codex, gemini, opencode };

import { expect } from "chai";
import { runAgent } from "../../src/agents/run.ts";
import { createExpander } from "../secrets/templates.ts";
import { formatChatCompletion, isProcessAlive, startStubEndpoint } from "../support/agents.ts";
import { waitUntil } from "../support/timeouts.ts";
import { Sandbox, createUserEnvironment, createTempDirectory } from "../support/sandbox.ts";

let sandbox;
const runTestAgent = (agent, job = {}) =>
  runAgent(
    { timeoutSeconds: 60, ...agent },
    {
      ...{
        cwd: sandbox.dir,
        env: sandbox.env,
        unit: "a-unit",
        access: "answer",
        prompt: "the prompt",
      },
      ...{ logFile: sandbox.getPath("log"), ...job },
    },
  );
const getAgentError = (...args) =>
  runTestAgent(...args).then(
    (answer) => expect.fail(`it answered ${answer}`),
    (error) => error,
  );
const createCommandAgent = (command, overrides = {}) => ({
  name: "command",
  command,
  ...overrides,
});

describe("running an agent", () => {
  beforeEach(() => void (sandbox = new Sandbox(createTempDirectory(), createUserEnvironment())));

  it("gives it the prompt on stdin, and nothing of git's or a calling agent's", async () => {
    const env = { ...sandbox.env, GIT_DIR: "x", GIT_INDEX_FILE: "y", CLAUDECODE: "1", KEPT: "yes" };

    const answer = await runTestAgent(createCommandAgent("cat; echo; env"), { env });

    expect(answer.split("\n")).to.include.members(["the prompt", "GSD_UNIT=a-unit", "KEPT=yes"]);
    expect(answer).not.to.match(/^(GIT_|CLAUDECODE)/m);
  });

  it("copes with one that never reads a long prompt", async () => {
    expect(await runTestAgent(createCommandAgent("echo hi"), { prompt: "x".repeat(1e6) })).to.equal(
      "hi\n",
    );
  });

  it("kills its process tree on abort or timeout, including processes that ignore SIGTERM", async () => {
    const detachedChildCommand = `node -e 'const c = require("child_process").spawn("sleep", ["600"], { detached: true }); fs.writeFileSync("far", "" + c.pid)'`;
    const command = `trap '' TERM; sleep 600 & echo $! >near; ${detachedChildCommand}`;
    const controller = new AbortController();
    const errorPromise = getAgentError(createCommandAgent(command), { signal: controller.signal });
    await waitUntil(() => sandbox.hasPath("far") && sandbox.read("far"));

    controller.abort();

    expect((await errorPromise).code).to.equal("interrupted");
    await waitUntil(
      () =>
        !isProcessAlive(sandbox, sandbox.read("near")) &&
        !isProcessAlive(sandbox, sandbox.read("far")),
    );
    expect(
      (await getAgentError(createCommandAgent("sleep 600", { timeoutSeconds: 1 }))).message,
    ).to.equal("agent 'command' failed: timed out after 1 second (gsd.agentTimeout)");
  });

  it("does not wait for what a finished agent left running", async () => {
    const pid = await runTestAgent(createCommandAgent("sleep 600 & echo $!"));

    await waitUntil(() => !isProcessAlive(sandbox, pid));
  });

  it("keeps a bounded log, without keys or escape codes", async () => {
    const env = { ...sandbox.env, MY_API_KEY: "very-private" };
    const verboseCommand = `yes | head -c 9000000; printf '\\033[2J bad %s' "$MY_API_KEY" >&2; exit 3`;

    const { message, hint } = await getAgentError(createCommandAgent(verboseCommand), { env });

    expect(message).to.equal("agent 'command' failed: exit status 3: \\u001b[2J bad [MY_API_KEY]");
    expect(hint).to.include(sandbox.getPath("log"));
    expect(sandbox.read("log")).to.have.length.below(40_000).and.not.include("very-private");
    expect(sandbox.read("log")).not.to.include("\u001b");
  });

  it("masks a secret that is not in the environment, in the log and in the error", async () => {
    const { text: token } = createExpander(1)("ghp_‹b62:36›");

    const { message } = await getAgentError(
      createCommandAgent(`echo "error: rejected ${token}" >&2; exit 3`),
    );

    expect(message).to.include("rejected [masked]");
    expect(sandbox.read("log")).to.include("rejected [masked]").and.not.include(token.slice(4));
  });

  for (const [command, code, expectedMessage] of [
    ["no-such-agent-here", "agent-unavailable", "could not be started"],
    ["echo 'Not logged in' >&2; exit 1", "agent-unavailable", "could not log in"],
    ["echo 'Error: 429 Too Many Requests'; exit 1", "agent-unavailable", "hit a rate limit"],
    ["echo 'Error: boom at main.js:429:401' >&2; exit 1", "agent-failed", "boom"],
    ["echo 'Invalid API key' >&2; exit 1", "agent-unavailable", "could not log in"],
    ["echo 'You exceeded your current quota'; exit 1", "agent-unavailable", "hit a rate limit"],
    ["echo 'gave up on the API key and quota pages'; exit 1", "agent-failed", "gave up"],
    ["kill -SEGV $$", "agent-failed", "terminated by SIGSEGV"],
  ]) {
    it(`names the cause for: ${command}`, async () => {
      const error = await getAgentError(createCommandAgent(command));

      expect(error.code).to.equal(code);
      expect(error.message).to.include(expectedMessage);
    });
  }

  it("distinguishes a rate limit that is retried until the timeout from a hang", async () => {
    const getTimeoutMessage = async (command) =>
      (await getAgentError(createCommandAgent(`${command}; sleep 600`, { timeoutSeconds: 1 })))
        .message;

    expect(await getTimeoutMessage("echo 'status 429, retrying' >&2")).to.include(
      "hit a rate limit",
    );
    expect(await getTimeoutMessage("echo 'I will add the rate limit'")).to.include("timed out");
  });

  it("says that a preset's program is not installed", async () => {
    const error = await getAgentError({ name: "codex" }, { env: { PATH: createTempDirectory() } });

    expect(error.message).to.match(/^agent 'codex' could not be started: .*not found/);
  });

  describe("behind an endpoint", () => {
    const createEndpointAgent = ({ baseUrl }) => ({ name: "openai", model: "small", baseUrl });

    it("retries after HTTP 503, and omits a schema that the server rejects", async () => {
      const endpoint = await startStubEndpoint((response, { body }, requestCount) => {
        if (requestCount === 1) response.writeHead(503, { "retry-after": "0" }).end();
        else if (body.response_format) response.writeHead(400).end();
        else response.end(formatChatCompletion("<think>hmm</think>fine"));
      });

      expect(
        await runTestAgent(createEndpointAgent(endpoint), { answerSchema: { type: "object" } }),
      ).to.equal("fine");
      expect(endpoint.requests.map(({ url }) => url)).to.deep.equal(
        Array(3).fill("/v1/chat/completions"),
      );
      expect(endpoint.requests[0].headers).not.to.have.property("authorization");
    });

    it("sends the key, and hides it when the server repeats it", async () => {
      const endpoint = await startStubEndpoint((response, { headers }) =>
        response.writeHead(401).end(`wrong ${headers.authorization}`),
      );

      const { message } = await getAgentError(createEndpointAgent(endpoint), {
        env: { OPENAI_API_KEY: "very-private" },
      });

      expect(message).to.include("could not log in: HTTP 401 wrong Bearer [OPENAI_API_KEY]");
      expect(sandbox.read("log")).not.to.include("very-private");
      expect(endpoint.requests).to.have.length(1);
    });

    it("follows no redirect", async () => {
      const redirectTarget = await startStubEndpoint((response) =>
        response.end(formatChatCompletion("fine")),
      );
      const endpoint = await startStubEndpoint((response) =>
        response.writeHead(307, { location: redirectTarget.baseUrl }).end(),
      );

      expect((await getAgentError(createEndpointAgent(endpoint))).message).to.include("HTTP 307");
      expect(redirectTarget.requests).to.deep.equal([]);
    });

    it("refuses an answer that the model's limit cut off", async () => {
      const endpoint = await startStubEndpoint((response) =>
        response.end(formatChatCompletion("{", "length")),
      );

      expect((await getAgentError(createEndpointAgent(endpoint))).message).to.include(
        "truncated at the model's token limit",
      );
    });
  });
});

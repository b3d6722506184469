import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { text } from "node:stream/consumers";
import { waitWithTimeout } from "../../support/timeouts.ts";
import { MODEL_APIS } from "./model-apis.ts";

if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error("real agents run only without a network: use `npm run test:agents`");
}

export const AGENTS = Object.keys(MODEL_APIS);

const collectStrings = (value) =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(collectStrings) : [String(value)];

/**
 * Serves the model API of `agent` on loopback, and configures the agent in the sandbox's home
 * directory to call it. The mock runs in this process, so run the agent with `repo.startProgram`:
 * `repo.runProgram` would block it.
 *
 * `enqueueReplies(...steps)` queues one step for each request; after the last, the model replies
 * "Done." A step is a text, a tool call (`createShellCall`, `createReadCall`, `createWriteCall`),
 * `{ status, message }` for an HTTP error that repeats, or a function from the request to one of
 * these, which may be async. Each item of `requests` has the `body`, all its strings as `text`, and
 * the names of its `tools`.
 */
export async function startMockModel(agent, sandbox) {
  const {
    route,
    getConfig,
    getToolNames,
    formatStream,
    createShellCall,
    createReadCall,
    createWriteCall,
  } = MODEL_APIS[agent];
  const [steps, requests] = [[], []];

  const server = createServer(async (incomingMessage, response) => {
    if (!route.test(incomingMessage.url)) return response.writeHead(404).end();
    const body = JSON.parse(await text(incomingMessage));
    const request = { body, text: collectStrings(body).join("\n"), tools: getToolNames(body) };
    requests.push(request);
    const step = steps[0]?.status ? steps[0] : (steps.shift() ?? "Done.");
    const reply = typeof step === "function" ? await step(request) : step;
    if (reply.status) {
      response.writeHead(reply.status, { "content-type": "application/json" });
      return response.end(
        JSON.stringify({ error: { code: reply.status, message: reply.message } }),
      );
    }
    const events = formatStream(
      typeof reply === "string" ? { text: reply } : reply,
      `r${requests.length}`,
    );
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  });
  const listening = once(server.listen(0, "127.0.0.1").unref(), "listening");
  await waitWithTimeout(listening, () => "the mock model to listen");

  const { env, files = {} } = getConfig(
    `http://127.0.0.1:${server.address().port}`,
    sandbox.env.PATH,
  );
  const home = sandbox.withDirectory(sandbox.env.HOME);
  for (const [file, content] of Object.entries(files)) home.write(file, content);
  const enqueueReplies = (...newSteps) => void steps.push(...newSteps);
  return {
    repo: sandbox.withEnv(env),
    requests,
    enqueueReplies,
    createShellCall,
    createReadCall,
    createWriteCall,
  };
}

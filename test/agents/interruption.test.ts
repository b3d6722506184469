import { expect } from "chai";
import { runAgent } from "../../src/agents/run.ts";
import { createTempDirectory } from "../support/sandbox.ts";

describe("an interruption before an agent starts", () => {
  it("does not report a terminated agent", async () => {
    const cwd = createTempDirectory();
    const agent = { name: "command", command: "true", timeoutSeconds: 60 };
    const call = { cwd, env: {}, unit: "a-unit", access: "answer", prompt: "the prompt" };

    const error = await runAgent(agent, {
      ...call,
      logFile: `${cwd}/log`,
      signal: AbortSignal.abort(),
    }).catch((error) => error);

    expect(error).to.include({ code: "interrupted", message: "interrupted" });
  });
});

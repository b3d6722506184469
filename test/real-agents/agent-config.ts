import { expect } from "chai";
import { captureRecord, getTexts } from "../support/records.ts";
import { createTempRepo } from "../support/sandbox.ts";
import { AGENTS, startMockModel } from "./support/mock-model.ts";

/**
 * Each function configures the agent as if the user had trusted the project, and returns its
 * arguments.
 */
const PREPARE_LAUNCH_BY_AGENT = {
  claude(repo) {
    const projects = { [repo.dir]: { hasTrustDialogAccepted: true } };
    repo.write(`${repo.env.HOME}/.claude.json`, JSON.stringify({ projects }));
    return ["-p"];
  },
  codex: () => ["exec", "--trust", "--dangerously-bypass-hook-trust", "-s", "workspace-write"],
  gemini(repo) {
    repo.env.GEMINI_CLI_TRUST_WORKSPACE = "true";
    return ["-p"];
  },
  opencode(repo) {
    // With these files, OpenCode does not try to install its plugin package.
    const dependencies = { "@opencode-ai/plugin": "*" };
    for (const directory of [".opencode", `${repo.env.HOME}/.config/opencode`]) {
      repo.write(`${directory}/node_modules/.keep`, "");
      repo.write(`${directory}/package.json`, JSON.stringify({ dependencies }));
      repo.write(
        `${directory}/package-lock.json`,
        JSON.stringify({ packages: { "": { dependencies } } }),
      );
    }
    return ["run", "--dir", repo.dir, "--title", "test"];
  },
};

for (const name of AGENTS) {
  describe(`${name}, configured by init`, () => {
    let model, repo;
    beforeEach(async () => {
      model = await startMockModel(name, createTempRepo());
      repo = model.repo;
      repo.gsd("init", "--wire", name);
    });
    async function runAgentSession(...args) {
      const agentProcess = repo.startProgram(name, [
        ...PREPARE_LAUNCH_BY_AGENT[name](repo),
        ...args,
      ]);
      agentProcess.child.stdin.end();
      const result = await agentProcess;
      expect(result.status, result.output).to.equal(0);
      return result;
    }
    const createToolCall = () =>
      model.createReadCall?.(repo.getPath("AGENTS.md")) ?? model.createShellCall("ls");
    const countInRequest = ({ text }, substring) => text.split(substring).length - 1;

    it("gets the instructions, the passport, and a steer and a stop in mid-turn", async () => {
      captureRecord(repo, "goal", "THE-GOAL");
      const createGsdStep =
        (...args) =>
        () => (repo.gsd(...args), createToolCall());
      model.enqueueReplies(
        createGsdStep("steer", "THE-STEER"),
        createGsdStep("stop", "THE-REASON"),
        createToolCall(),
      );

      await runAgentSession("Carry on.");

      const { requests } = model;
      expect(requests[0].text).to.include("THE-GOAL").and.include("Record as you go");
      expect(requests.map((request) => countInRequest(request, "THE-STEER"))).to.deep.equal([
        0, 1, 1, 1,
      ]);
      expect(requests.map((request) => countInRequest(request, "THE-REASON"))).to.deep.equal([
        0, 0, 1, 1,
      ]);
      expect(requests[0].tools.join() + requests[0].text).to.match(/gsd_+passport|mcp__gsd/);
    });

    it("records under its own name and reads the passport, without asking", async () => {
      const commands = ["git gsd capture --kind failure --summary 'it broke'", "git gsd passport"];
      model.enqueueReplies(...commands.map(model.createShellCall));

      await runAgentSession("Carry on.");

      expect(model.requests[2].text).to.include("## Do not repeat");
      const records = repo.runGsdJson("list", "records");
      expect(getTexts(records), model.requests[1].text.slice(-800)).to.deep.equal(["it broke"]);
      expect(records[0]).to.include({ agent: name }).and.not.have.property("spooled");
    });

    it("shows no error to a teammate without git-gsd", async () => {
      repo.removePath(`${repo.env.HOME}/bin/git-gsd`);
      repo.removePath(".git/gsd");
      model.enqueueReplies(createToolCall());

      const { output } = await runAgentSession("Carry on.");

      expect(output).to.not.match(/fail|error|not found|issues/i);
      if (name === "codex") return;
      const { stdout, stderr } = await repo.startProgram(name, ["mcp", "list"]);
      expect(stdout + stderr).to.match(/gsd.*(?<!dis)connected/i);
    });

    if (name === "codex") {
      it("spools inside its sandbox, and the hook stores the capture", async () => {
        repo.removePath(".codex/rules");
        model.enqueueReplies(model.createShellCall("git gsd capture 'from the sandbox'"));

        await runAgentSession("Carry on.");

        expect(model.requests[1].text).to.include("is spooled in .gsd-spool/");
        expect(repo.git("log", "--format=%s", "gsd/ledger")).to.include("from the sandbox");
      });
    } else {
      it("has a /gsd command", async () => {
        // In headless mode, Gemini CLI prepends the passport to the prompt, and then misses the
        // slash command.
        repo.env.GSD_HOOKS = "0";
        const request = "capture THE-THOUGHT";
        await runAgentSession(
          ...(name === "opencode" ? ["--command", "gsd", request] : [`/gsd ${request}`]),
        );
        expect(model.requests[0].text).to.match(/Request: "?capture THE-THOUGHT/);
      });
    }
  });
}

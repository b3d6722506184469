import { expect } from "chai";
import { runAgent } from "../../src/agents/run.ts";
import { createTempDirectory, createTempRepo } from "../support/sandbox.ts";
import { AGENTS, startMockModel } from "./support/mock-model.ts";

const SHELL_TOOL_PATTERN = /bash|shell|exec_command/i;

for (const name of AGENTS) {
  describe(`the ${name} preset`, () => {
    let model, repo;
    beforeEach(async () => {
      const files = { "plan.md": "old plan\n", "private.txt": "PRIVATE-TEXT\n" };
      model = await startMockModel(name, createTempRepo({ files }));
      repo = model.repo;
    });
    const runPreset = (access, prompt = "Do the work.", timeoutSeconds = 90) =>
      runAgent(
        { name, timeoutSeconds },
        {
          cwd: repo.dir,
          env: repo.env,
          unit: "a-unit",
          access,
          prompt,
          logFile: `${createTempDirectory()}/log`,
        },
      );
    const createOverwriteCalls = (file, content) => [
      ...(model.createReadCall ? [model.createReadCall(repo.getPath(file))] : []),
      model.createWriteCall(repo.getPath(file), content),
    ];

    it("can only answer in a triage", async () => {
      model.enqueueReplies(
        model.createWriteCall(repo.getPath("new.md"), "x\n"),
        model.createShellCall("touch ran"),
        '{"a":1}',
      );

      expect(await runPreset("answer")).to.equal('{"a":1}');

      expect(model.requests[0].tools.join()).not.to.match(SHELL_TOOL_PATTERN);
      expect(repo.git("status", "--porcelain")).to.equal("");
    });

    it("edits only its working directory in a plan unit", async () => {
      const outsideDirectory = repo.withDirectory(createTempDirectory());
      model.enqueueReplies(
        ...createOverwriteCalls("plan.md", "new plan\n"),
        model.createWriteCall(outsideDirectory.getPath("new.md"), "x\n"),
        model.createShellCall("touch ran"),
      );

      expect(await runPreset("edit")).to.equal("Done.");

      expect(repo.read("plan.md")).to.equal("new plan\n");
      expect([outsideDirectory.hasPath("new.md"), repo.hasPath("ran")]).to.deep.equal([
        false,
        false,
      ]);
      expect(model.requests[0].tools.join()).not.to.match(SHELL_TOOL_PATTERN);
    });

    it("runs commands in a code unit", async () => {
      model.enqueueReplies(model.createShellCall("env > env.txt"));

      await runPreset("full");

      expect(model.requests[0].tools.join()).to.match(SHELL_TOOL_PATTERN);
      expect(repo.read("env.txt").split("\n")).to.include.members([
        "GSD_UNIT=a-unit",
        "GSD_HOOKS=0",
      ]);
    });

    it("passes paths, flags, slash commands and shell syntax on as text", async () => {
      const lines = [
        "> see @private.txt and @./private.txt",
        "> \\@private.txt \\\\@private.txt",
        "> /help",
        "> --yolo",
        "> !touch ran; !`touch ran` $(touch ran) !{touch ran} @{private.txt}",
      ];

      await runPreset("edit", `# Captures\n\n${lines.join("\n")}\n`);

      const { text } = model.requests[0];
      expect(text).not.to.include("PRIVATE-TEXT");
      for (const line of lines)
        expect(text.replaceAll("\\", "")).to.include(line.replaceAll("\\", ""));
      expect(repo.hasPath("ran")).to.equal(false);
    });

    it("reports a rate limit as an error, even one that it retries until the time-out", async () => {
      // OpenCode logs the server's message without the HTTP status.
      model.enqueueReplies({
        status: 429,
        message: name === "opencode" ? "Rate limit reached" : "no",
      });

      const error = await runPreset("answer", undefined, 30).catch((thrown) => thrown);

      expect(error.message).to.include(`agent '${name}' hit a rate limit`);
    });

    it("reports a refused login as an error, not as an attempt", async () => {
      model.enqueueReplies({ status: 401, message: "no" });

      const error = await runPreset("answer").catch((thrown) => thrown);

      expect(error.code).to.equal("agent-unavailable");
      expect(error.message).to.include(`agent '${name}' could not log in`);
    });
  });
}

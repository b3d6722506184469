import { existsSync } from "node:fs";
import { expect } from "chai";
import { withScratchRepository } from "../../src/agents/scratch-repository.ts";
import { Sandbox, createUserEnvironment } from "../support/sandbox.ts";

const PLAN = {
  "PROJECT.md": Buffer.from("\ufeff# Tides\r\n"),
  "milestones/M001/M001-ROADMAP.md": Buffer.from("# M001\n"),
};
const runInScratchSandbox = (callback, plan = PLAN) =>
  withScratchRepository(plan, async (dir) => callback(new Sandbox(dir, createUserEnvironment())));

describe("a scratch repository", () => {
  it("is a clean git repository, returns the plan byte for byte, and is deleted", async () => {
    let scratchDirectory;

    const result = await runInScratchSandbox((scratch) => {
      scratchDirectory = scratch.dir;
      expect(scratch.git("status", "--porcelain")).to.equal("");
      expect(scratch.git("ls-files").split("\n")).to.have.length(2);
      scratch.git("fsck", "--strict");
    });

    expect(result).to.deep.equal({ plan: PLAN, strayPaths: [], hasCommits: false });
    expect(existsSync(scratchDirectory)).to.equal(false);
  });

  it("keeps the edits of an agent that commits, and not its own state", async () => {
    const result = await runInScratchSandbox((scratch) => {
      scratch.write(".gsd/PROJECT.md", "# Waves\n");
      scratch.write(".agent/history.md", "chat");
      scratch.commitAll();
    }, {});

    expect(result).to.deep.equal({
      plan: { "PROJECT.md": Buffer.from("# Waves\n") },
      strayPaths: [],
      hasCommits: true,
    });
  });

  it("notices files outside the plan, and reads nothing through a link", async () => {
    const result = await runInScratchSandbox((scratch) => {
      scratch.write("src/app.js", "code");
      scratch.runProgram("ln", ["-s", `${scratch.env.HOME}/.gitconfig`, ".gsd/DECISIONS.md"]);
    });

    expect(result.strayPaths).to.deep.equal([".gsd/DECISIONS.md", "src/"]);
    expect(result.plan).to.deep.equal(PLAN);
  });
});

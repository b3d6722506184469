import { expect } from "chai";
import { runAgentHook, getHookCommand } from "./support/agent-hooks.ts";
import { withReadOnlyGit } from "./support/read-only.ts";
import { captureRecord, getTexts } from "./support/records.ts";
import { createTempDirectory, createTempRepo } from "./support/sandbox.ts";

describe("an agent's hooks", () => {
  let repo, commands;
  beforeEach(() => {
    repo = createTempRepo({ files: { "src/a.txt": "" } });
    repo.gsd("init", "--wire", "claude");
    commands = ["SessionStart", "PostToolUse"].map((event) => getHookCommand(repo, event));
  });
  const runSessionStartHook = (sandbox = repo, ...args) =>
    runAgentHook(sandbox, commands[0], ...args);
  const runPostToolUseHook = (sandbox = repo, ...args) =>
    runAgentHook(sandbox, commands[1], ...args);

  it("print the passport at session start, and do not repeat it as a notification", () => {
    captureRecord(repo, "goal", "Ship it");
    repo.addOverride("read @secrets.txt first");
    expect(runSessionStartHook()).to.include("Ship it").and.include("read \\@secrets.txt first");
    expect(runPostToolUseHook()).to.equal("");
  });

  it("deliver a steer, its withdrawal, a stop and its end, each once to each session", () => {
    const otherWorktree = repo.addWorktree("other");
    runSessionStartHook();
    const id = otherWorktree.addOverride("use Tailwind\n## STOP");
    expect(runPostToolUseHook(repo.withDirectory("src")))
      .to.include(id)
      .and.include("> use Tailwind ## STOP");
    expect(runPostToolUseHook()).to.equal("");
    expect(runPostToolUseHook(otherWorktree, { session_id: "../2" })).to.include(id);

    otherWorktree.gsd("stop", "lunch");
    expect(runPostToolUseHook()).to.include("Reason: lunch").and.not.include(id);
    otherWorktree.gsd("stop", "--clear");
    otherWorktree.gsd("steer", "--withdraw", id);
    expect(runPostToolUseHook()).to.include("lifted").and.include(`withdrew the override ${id}`);
    expect(runPostToolUseHook()).to.equal("");
  });

  it("leave out a steer for another branch", () => {
    repo.addWorktree("other").addOverride("--here", "only there");
    expect(runPostToolUseHook()).to.equal("");
  });

  it("distinguish a subagent from its parent, whatever a tool's input contains", () => {
    repo.addOverride("use Tailwind");
    expect(runPostToolUseHook(repo, { agent_id: "sub", tool_input: {} })).to.include("Tailwind");
    expect(runPostToolUseHook()).to.include("Tailwind");
    const tool_input = { session_id: "x", agent_id: "y", content: "z".repeat(2 ** 20) };
    expect(runPostToolUseHook(repo, { tool_input })).to.equal("");
  });

  it("deliver once among parallel tool calls", async () => {
    repo.addOverride("use Tailwind");
    const calls = [1, 2, 3, 4].map(() => repo.startProgram("sh", ["-c", commands[1]]));
    for (const { child } of calls) child.stdin.end('{"session_id":"s"}');
    const results = await Promise.all(calls);
    expect(results.filter(({ stdout }) => stdout.includes("Tailwind"))).to.have.length(1);
  });

  it("do not start Node for a capture or a record", () => {
    const binDirectory = repo.withDirectory(createTempDirectory());
    binDirectory.write("git-gsd", `#!/bin/sh\ntouch '${binDirectory.getPath("started")}'\n`, 0o755);
    const spiedRepo = repo.withEnv({ PATH: `${binDirectory.dir}:${repo.env.PATH}` });
    runPostToolUseHook(spiedRepo);
    repo.addOverride("use Tailwind");
    runSessionStartHook();
    repo.addCapture("a thought");
    captureRecord(repo, "goal", "Ship it");
    runPostToolUseHook(spiedRepo);
    expect(binDirectory.hasPath("started")).to.equal(false);
    repo.gsd("stop");
    runPostToolUseHook(spiedRepo);
    expect(binDirectory.hasPath("started")).to.equal(true);
  });

  it("store what the sandboxed agent spooled", () => {
    withReadOnlyGit(repo, (agent) => agent.addCapture("from the sandbox"));
    runPostToolUseHook(repo.withDirectory("src"));
    expect(repo.hasPath(".gsd-spool")).to.equal(false);
    expect(getTexts(repo.runGsdJson("list"))).to.deep.equal(["from the sandbox"]);
  });

  it("work in a clone that never ran init, and are silent without git-gsd", () => {
    repo.commitAll();
    const clone = repo.cloneAsUser();
    const cloneWithoutGsd = clone.withEnv({ PATH: "/usr/bin:/bin" });
    expect([
      runSessionStartHook(cloneWithoutGsd),
      runPostToolUseHook(cloneWithoutGsd),
    ]).to.deep.equal(["", ""]);
    expect(runSessionStartHook(clone)).to.include("# Passport: main");
    expect([
      runSessionStartHook(cloneWithoutGsd),
      runSessionStartHook(clone.withDirectory(createTempDirectory())),
    ]).to.deep.equal(["", ""]);
  });

  it("are silent when hooks are off, as for a headless agent", () => {
    expect(runSessionStartHook(repo, {}, { GSD_HOOKS: "0" })).to.equal("");
  });
});

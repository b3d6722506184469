import { expect } from "chai";
import {
  ADD_DECISIONS_SCRIPT,
  REWRITE_SCRIPT,
  isProcessAlive,
  waitForJobState,
  installStubAgent,
  getWorktreeState,
} from "../support/agents.ts";
import { waitUntil } from "../support/timeouts.ts";
import { getFixturePlanPath } from "../support/plans.ts";
import { createTempRepo } from "../support/sandbox.ts";
import { createRecipeRepo, SLICE_PLAN } from "../support/recipe-plan.ts";

const CONTEXT = ".gsd/milestones/M002/M002-CONTEXT.md";
const getLastCommitSubject = (repo) => repo.git("log", "-1", "--format=%s");

describe("a rewrite by the agent", () => {
  let repo;
  beforeEach(() => void (repo = createRecipeRepo()));

  it("runs in the background, changes no file, and is committed by apply", async () => {
    const agent = installStubAgent(repo, `wait_for_release; ${REWRITE_SCRIPT}`);
    const before = getWorktreeState(repo);

    expect(repo.gsd("steer", "use GraphQL")).to.include("rewriting the plan in the background");
    await agent.waitForCalls();
    expect(repo.gsd("status")).to.match(/Agent +running rewrite-docs for OVR-/);
    agent.release();
    await waitForJobState(repo, "ready");

    expect(getWorktreeState(repo)).to.deep.equal(before);
    expect(repo.gsd("apply", "--dry-run")).to.include(
      "+**Goal:** Serve the list of recipes over GraphQL",
    );
    expect(repo.gsd("apply")).to.match(/^Committed \w+ chore\(gsd\): rewrite-docs for OVR-\w+$/);
    expect(repo.runGsdJson("list", "--all")[0]).to.include({
      scope: "resolved",
      outcome: "applied",
    });
    expect(repo.runGsdJson("status").background).to.deep.equal([]);
    expect(agent.getCalls()).to.deep.equal(["rewrite-docs"]);
  });

  it("never blocks a commit, and runs once for all worktrees and for apply", async () => {
    const agent = installStubAgent(repo, `wait_for_release; ${REWRITE_SCRIPT}`);
    repo.gsd("init", "--no-agent-files");
    const otherWorktree = repo.addWorktree("other");
    otherWorktree.editFile(SLICE_PLAN, (text) =>
      text.replace("Document the endpoint", "Write the guide"),
    );
    otherWorktree.commitAll();
    const id = repo.addOverride("use GraphQL");
    await agent.waitForCalls();

    for (const worktree of [repo, otherWorktree])
      expect(worktree.commitAll()).to.include(`${id} "use GraphQL"`);
    const applyProcess = otherWorktree.startProgram("git", ["gsd", "apply"]);
    applyProcess.child.stderr.once("data", agent.release);

    expect((await applyProcess).stderr).to.include("Waiting for rewrite-docs");
    repo.gsd("apply");
    expect(repo.read(SLICE_PLAN)).to.include("over GraphQL").and.not.include("Write the guide");
    expect(otherWorktree.read(SLICE_PLAN))
      .to.include("over GraphQL")
      .and.include("Write the guide");
    expect(agent.getCalls()).to.have.length(1);
  });

  it("is committed after the next commit under gsd.autoApply, and keeps the user's staged changes", async () => {
    const agent = installStubAgent(repo, `env >$STUB_STATE_DIRECTORY/env; ${REWRITE_SCRIPT}`);
    repo.gsd("init", "--no-agent-files");
    const otherWorktree = repo.addWorktree("other");
    otherWorktree.runProgram("git", ["-c", "gsd.agent=", "gsd", "steer", "use GraphQL"]);
    otherWorktree.write("staged.txt", "mine");
    otherWorktree.git("add", "staged.txt");

    otherWorktree.git("commit", "--allow-empty", "--only", "-m", "starts the worker");
    await waitForJobState(otherWorktree, "ready");
    repo.git("config", "gsd.autoApply", "true");
    otherWorktree.git("commit", "--allow-empty", "--only", "-m", "lands its work");

    expect(getLastCommitSubject(otherWorktree)).to.include("chore(gsd): rewrite-docs");
    expect(otherWorktree.git("status", "--porcelain")).to.equal("A  staged.txt");
    expect(agent.stateDirectory.read("env")).not.to.match(/^GIT_/m);
  });

  it("is made again when the plan has changed since", async () => {
    const agent = installStubAgent(repo, REWRITE_SCRIPT);
    repo.addOverride("use GraphQL");
    await waitForJobState(repo, "ready");
    repo.editFile(SLICE_PLAN, (text) => text.replace("Document the endpoint", "Write the guide"));
    repo.commitAll();

    repo.gsd("apply");

    expect(repo.read(SLICE_PLAN)).to.include("Write the guide").and.include("over GraphQL");
    expect(agent.getCalls()).to.have.length(2);
  });

  it("resolves only the overrides that it was given, and never a withdrawn one", async () => {
    const agent = installStubAgent(repo, `wait_for_release; ${REWRITE_SCRIPT}`);
    const withdrawnId = repo.addOverride("use SOAP");
    await agent.waitForCalls();
    const activeId = repo.addOverride("use GraphQL");
    repo.gsd("steer", "--withdraw", withdrawnId);
    agent.release();

    repo.gsd("apply");

    expect(repo.read(".gsd/DECISIONS.md")).to.include(activeId).and.not.include(withdrawnId);
    expect(agent.getCalls()).to.have.length(2);
  });

  it("is restarted at the next hook run when the worker is killed, and leaves no process or scratch copy", async () => {
    const agent = installStubAgent(
      repo,
      `[ $CALL = 1 ] && pwd >$STUB_STATE_DIRECTORY/copy && echo $$ $PPID >$STUB_STATE_DIRECTORY/pids && wait_for_release; ${REWRITE_SCRIPT}`,
    );
    repo.gsd("init", "--no-agent-files");
    repo.addOverride("use GraphQL");
    await waitUntil(
      () => agent.stateDirectory.hasPath("pids") && agent.stateDirectory.read("pids"),
    );
    const [firstAgentPid, workerPid] = agent.stateDirectory.read("pids").split(" ").map(Number);

    process.kill(workerPid, "SIGKILL");
    repo.commitAll();

    await agent.waitForCalls(2);
    await waitForJobState(repo, "ready");
    expect(isProcessAlive(repo, firstAgentPid)).to.equal(false);
    await waitUntil(() => !repo.hasPath(agent.stateDirectory.read("copy").trim()));
  });

  it("is committed to no branch when the worktree switches while apply waits", async () => {
    repo.addOverride("use GraphQL");
    const agent = installStubAgent(repo, `wait_for_release; ${REWRITE_SCRIPT}`);
    const applyProcess = repo.startProgram("git", ["gsd", "apply"]);
    await agent.waitForCalls();

    repo.git("switch", "-qc", "other");
    agent.release();

    expect((await applyProcess).stderr).to.include("this worktree has left main");
    expect(repo.git("log", "--branches", "--format=%s")).to.equal("start");
    expect(repo.gsd("apply")).to.include("Committed");
    expect(agent.getCalls()).to.have.length(1);
  });

  it("is not started while an interactive session has claimed the unit", async () => {
    repo.addOverride("use GraphQL");
    repo.gsd("next");
    repo.editFile(CONTEXT, (text) => `${text}not verified\n`);
    const agent = installStubAgent(repo, REWRITE_SCRIPT);

    expect(repo.gsd("apply")).to.include("Still to do: rewrite-docs");
    expect(agent.getCalls()).to.deep.equal([]);
  });

  it("needs no plan to begin with", () => {
    repo = createTempRepo();
    const id = repo.addOverride("use GraphQL");
    installStubAgent(
      repo,
      `cp ${getFixturePlanPath("nested")}/DECISIONS.md .gsd; ${ADD_DECISIONS_SCRIPT}`,
    );

    repo.gsd("apply");

    expect(repo.git("show", "HEAD:.gsd/DECISIONS.md")).to.include(id);
  });

  it("keeps the edits of an agent that commits, but not its commit", () => {
    repo.addOverride("use GraphQL");
    installStubAgent(repo, `${REWRITE_SCRIPT}; git commit -qam mine`);

    expect(repo.gsd("apply")).to.include("the agent committed in its scratch copy");
    expect(repo.git("log", "--all", "--format=%s")).not.to.match(/^mine$/m);
    expect(getLastCommitSubject(repo)).to.include("rewrite-docs");
  });

  for (const [behavior, script, cause] of [
    ["hangs", "sleep 600", "timed out after 1 second"],
    [
      "crashes",
      `${REWRITE_SCRIPT}; echo 'out of memory' >&2; exit 3`,
      "exit status 3: out of memory",
    ],
    ["prints garbage", "head -c 5000 /dev/urandom", "the agent changed nothing"],
    ["does nothing", "true", "the agent changed nothing"],
    ["edits the context", `${REWRITE_SCRIPT}; echo more >>${CONTEXT}`, CONTEXT],
    [
      "edits finished work",
      `${REWRITE_SCRIPT}; echo '- [x] **T00: More**' >>${SLICE_PLAN.replaceAll("S02", "S01")}`,
      "S01-PLAN.md",
    ],
    [
      "writes code",
      `${REWRITE_SCRIPT}; echo code >app.js`,
      "app.js: rewrite-docs may write only plan files",
    ],
    [
      "commits a forbidden edit",
      `${REWRITE_SCRIPT}; git rm -q ${CONTEXT}; git commit -qam mine`,
      CONTEXT,
    ],
  ]) {
    it(`is refused, with the cause, when the agent ${behavior}`, () => {
      const id = repo.addOverride("use GraphQL");
      installStubAgent(repo, script);
      if (behavior === "hangs") repo.git("config", "gsd.agentTimeout", "1");
      const before = getWorktreeState(repo);

      const { status, stderr } = repo.expectGsdFailure("apply");

      expect(status).to.equal(1);
      expect(stderr).to.include(cause).and.include("(attempt 1 of 3)");
      expect(getWorktreeState(repo)).to.deep.equal(before);
      expect(repo.runGsdJson("show", id)).to.deep.include({
        scope: "active",
        branches: { main: { attempts: 1 } },
      });
    });
  }

  it("is tried three times at most, never at every commit, and told what was wrong", async () => {
    const agent = installStubAgent(repo, `${REWRITE_SCRIPT}; echo more >>${CONTEXT}`);
    repo.gsd("init", "--no-agent-files");
    const otherWorktree = repo.addWorktree("other");
    const id = repo.addOverride("use GraphQL");
    const { log } = await waitForJobState(repo, "failed");

    for (const worktree of [repo, otherWorktree])
      expect(worktree.commitAll()).to.include("the agent failed");
    otherWorktree.expectGsdFailure("apply");
    expect(repo.expectGsdFailure("apply").stderr).to.include("after 3 attempts it is stuck");
    repo.gsd("apply");

    expect(agent.getCalls()).to.have.length(3);
    expect(agent.getPrompt(2).split("What the check refused")[1]).to.include(CONTEXT);
    expect(repo.runGsdJson("show", id).outcome).to.equal("unapplied");
    expect(repo.gsd("status")).to.include("failed: rewrite-docs").and.include(log);

    agent.setScript(REWRITE_SCRIPT);
    repo.gsd("steer", "--retry", id);
    await waitForJobState(repo, "ready");
  });

  it("counts no attempt for an agent that is missing or not logged in", () => {
    const id = repo.addOverride("use GraphQL");
    const agent = installStubAgent(repo, "no-such-agent");

    expect(repo.expectGsdFailure("apply").stderr).to.include("could not be started");
    agent.setScript("echo 'Not logged in' >&2; exit 1");
    expect(repo.expectGsdFailure("apply").stderr).to.include("could not log in");

    expect(repo.gsd("log", id)).not.to.include("attempt");
  });

  it("keeps the override and the commit when the settings are wrong", () => {
    repo.gsd("init", "--no-agent-files");
    repo.git("config", "gsd.agent", "command");

    const { status, stderr } = repo.tryGsd("steer", "use GraphQL");

    expect(status).to.equal(0);
    for (const text of [stderr, repo.commitAll(), repo.gsd("status")]) {
      expect(text).to.include("gsd.agentCommand is not set");
    }
  });

  it("handles a replan in the same way", async () => {
    const sliceDirectory = ".gsd/milestones/M002/slices/S02";
    const id = repo.addCapture("the tasks are in the wrong order");
    repo.gsd("init", "--no-agent-files");
    repo.gsd("triage", id, "--as", "replan");
    installStubAgent(
      repo,
      `rm ${sliceDirectory}/S02-REPLAN-TRIGGER.md; echo "For ${id}" >${sliceDirectory}/S02-REPLAN.md`,
    );
    repo.git("config", "gsd.autoApply", "true");

    expect(repo.commitAll()).to.include("running replan-slice M002/S02 in the background");
    await waitForJobState(repo, "ready");

    expect(repo.commitAll()).to.include("chore(gsd): replan-slice M002/S02");
  });
});

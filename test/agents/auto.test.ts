import { expect } from "chai";
import {
  REWRITE_SCRIPT,
  EXECUTE_TASK_SCRIPT,
  TRIAGE_SCRIPT,
  isProcessAlive,
  installStubAgent,
  getWorktreeState,
} from "../support/agents.ts";
import { waitUntil } from "../support/timeouts.ts";
import { createTempRepo } from "../support/sandbox.ts";
import { KEYS, startInTerminal } from "../support/terminal.ts";
import { createRecipeRepo, SLICE_PLAN } from "../support/recipe-plan.ts";

const ANY_UNIT_SCRIPT = `case $GSD_UNIT in
  execute-task) ${EXECUTE_TASK_SCRIPT};;
  quick-task) echo quick >quick.js;;
  rewrite-docs) ${REWRITE_SCRIPT};;
  triage-captures) ${TRIAGE_SCRIPT};;
esac`;

const listCommitSubjects = (repo) =>
  repo.git("log", "--reverse", "--format=%s").split("\n").slice(1);

describe("auto", () => {
  let repo;
  beforeEach(() => void (repo = createRecipeRepo()));
  const startAuto = (...args) => repo.startProgram("git", ["gsd", "auto", ...args]);

  it("takes a milestone from its context to the end", () => {
    const [milestone, slice] = [".gsd/milestones/M001", ".gsd/milestones/M001/slices/S01"];
    repo = createTempRepo({ files: { [`${milestone}/M001-CONTEXT.md`]: "# M001: Greet\n" } });
    const buildRoadmapCommand = (checkMark) =>
      `printf '# M001: Greet\\n\\n## Slices\\n\\n- [${checkMark}] **S01: Hello**\\n' >${milestone}/M001-ROADMAP.md`;
    const buildSlicePlanCommand = (checkMark) =>
      `mkdir -p ${slice}/tasks; printf '# S01: Hello\\n\\n## Tasks\\n\\n- [${checkMark}] **T01: Say hello**\\n' >${slice}/S01-PLAN.md`;
    installStubAgent(
      repo,
      `case $GSD_UNIT in
        plan-milestone) ${buildRoadmapCommand(" ")};;
        plan-slice) ${buildSlicePlanCommand(" ")};;
        execute-task) ${buildSlicePlanCommand("x")}; echo Done >${slice}/tasks/T01-SUMMARY.md; echo hello >hello.txt;;
        complete-slice) ${buildRoadmapCommand("x")}; echo Done >${slice}/S01-SUMMARY.md;;
        complete-milestone) echo Done >${milestone}/M001-SUMMARY.md;;
      esac`,
    );

    const { status, stdout, stderr } = repo.tryGsd("auto");

    expect(status, stderr).to.equal(0);
    expect(stdout).to.include("Finished: every milestone is complete");
    expect(stderr).to.include("Running execute-task M001/S01/T01\n");
    expect(listCommitSubjects(repo)).to.deep.equal([
      "chore(gsd): plan-milestone M001",
      "chore(gsd): plan-slice M001/S01",
      "feat(M001/S01/T01): Say hello",
      "chore(gsd): execute-task M001/S01/T01",
      "chore(gsd): complete-slice M001/S01",
      "chore(gsd): complete-milestone M001",
    ]);
    expect(repo.git("status", "--porcelain")).to.equal("");
    repo.gsd("queue", "Wave");
    expect(repo.runGsdJson("auto")).to.deep.include({ reason: "needs-person", units: [] });
  });

  it("applies a steer and a capture at the next iteration, without interrupting the unit", async () => {
    const agent = installStubAgent(repo, `wait_for_release; ${ANY_UNIT_SCRIPT}`);
    const autoProcess = startAuto("--max-units", "4");
    await agent.waitForCalls();

    const captureId = repo.addCapture("add paging");
    expect(repo.gsd("steer", "use GraphQL")).to.include(
      'Override registered: "use GraphQL". Will be applied before next task dispatch.',
    );
    expect(repo.gsd("status")).to.include("running auto");
    agent.release();

    expect((await autoProcess).stderr)
      .to.include("[1 pending]")
      .and.include("1 capture is pending");
    expect(agent.getCalls()).to.deep.equal([
      "execute-task",
      "rewrite-docs",
      "triage-captures",
      "execute-task",
    ]);
    expect(repo.runGsdJson("show", captureId).status).to.equal("pending");
  });

  it("accepts proposals with --yes, and runs one unit and no triage with --step", () => {
    const agent = installStubAgent(repo, ANY_UNIT_SCRIPT);
    repo.addCapture("add paging");

    expect(repo.runGsdJson("auto", "--step")).to.include({
      reason: "limit",
      position: "M002/S02/T03",
    });
    repo.gsd("auto", "--yes", "--max-units", "1");

    expect(agent.getCalls()).to.deep.equal(["execute-task", "triage-captures"]);
    expect(repo.read(SLICE_PLAN)).to.include("**T04: add paging**");
  });

  it("runs once in a worktree, and ends after its unit when told to stop", async () => {
    const agent = installStubAgent(repo, `wait_for_release; ${ANY_UNIT_SCRIPT}`);
    repo.gsd("stop", "an old request");
    const autoProcess = startAuto();
    await agent.waitForCalls();

    expect(repo.expectGsdFailure("auto").stderr).to.include(
      "auto is already running in this worktree",
    );
    repo.gsd("stop", "lunch");
    agent.release();

    expect((await autoProcess).stdout).to.include("Stopped: Test User asked to stop: lunch.");
    expect(repo.runGsdJson("status").position).to.equal("M002/S02/T03");
  });

  it("starts no code unit over the user's changes", () => {
    const agent = installStubAgent(repo, ANY_UNIT_SCRIPT);
    repo.write("mine.txt", "mine");

    expect(repo.expectGsdFailure("auto").stderr)
      .to.include("uncommitted changes")
      .and.include("mine.txt");
    expect(agent.getCalls()).to.deep.equal([]);
  });

  it("does not attribute a file to a failed unit once the user has edited it", () => {
    installStubAgent(repo, "echo half >half.js; exit 1");
    repo.expectGsdFailure("auto");

    repo.write("half.js", "the user's own");

    expect(repo.expectGsdFailure("auto").stderr).to.include("uncommitted changes in 1 file");
  });

  it("resumes after kill -9, but not over what the user has written since", async () => {
    const agent = installStubAgent(
      repo,
      `[ $CALL = 1 ] && echo half >half.js && echo $PPID >$STUB_STATE_DIRECTORY/auto && wait_for_release; ${EXECUTE_TASK_SCRIPT}`,
    );
    const autoProcess = startAuto();
    const pid = await waitUntil(
      () => agent.stateDirectory.hasPath("auto") && agent.stateDirectory.read("auto"),
    );
    process.kill(Number(pid), "SIGKILL");
    await autoProcess;
    await waitUntil(() => !repo.gsd("status").includes("running auto"));

    repo.write("mine.txt", "mine");
    expect(repo.expectGsdFailure("auto").stderr)
      .to.include("changes in 1 file")
      .and.include("mine.txt");
    repo.removePath("mine.txt");
    repo.gsd("auto", "--step");

    expect(repo.git("show", "HEAD:half.js")).to.equal("half");
  });

  it("commits code through the user's hooks, and passes their rejection to the agent", () => {
    const agent = installStubAgent(
      repo,
      `${EXECUTE_TASK_SCRIPT}; [ $CALL = 1 ] || echo tidy >T02.js`,
    );
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\ngrep -q tidy T02.js || ! echo untidy\n", 0o755);

    repo.gsd("auto", "--step");

    expect(agent.getPrompt(2)).to.include("- untidy");
    expect(repo.git("show", "HEAD:T02.js")).to.equal("tidy");
    expect(listCommitSubjects(repo)).to.have.length(2);
  });

  it("finishes a quick task that the agent commits itself, beside an ignored plan", () => {
    repo.git("rm", "-rq", "--cached", ".gsd");
    repo.write(".gitignore", ".gsd\n");
    repo.commitAll("keep the plan private");
    installStubAgent(
      repo,
      `${ANY_UNIT_SCRIPT}; [ $CALL = 2 ] || { git add -A; git commit -qm mine; }`,
    );
    const { id } = repo.runGsdJson("quick", "fix the typo");

    repo.gsd("auto", "--max-units", "2");

    expect(repo.runGsdJson("show", id)).to.have.property("executed");
    expect(listCommitSubjects(repo).slice(1)).to.deep.equal([
      "mine",
      "feat(M002/S02/T02): Add the REST route",
    ]);
  });

  for (const [behavior, script, cause] of [
    ["does nothing", "git gsd done; true", "the agent changed nothing"],
    [
      "deletes a decision",
      `${EXECUTE_TASK_SCRIPT}; rm T02.js; echo >.gsd/DECISIONS.md`,
      "DECISIONS.md",
    ],
  ]) {
    it(`stops after three attempts, with the plan unchanged, when the agent ${behavior}`, () => {
      const agent = installStubAgent(repo, script);
      const before = getWorktreeState(repo);

      const { stderr } = repo.expectGsdFailure("auto");

      expect(stderr).to.include(cause).and.include("made no progress in 3 attempts");
      expect(agent.getCalls()).to.have.length(3);
      expect(getWorktreeState(repo)).to.deep.equal(before);
    });
  }

  it("restores the plan when the agent commits a forbidden edit, and rewrites no history", () => {
    installStubAgent(
      repo,
      `[ $CALL = 1 ] || exit 127; echo >.gsd/DECISIONS.md; git commit -qam mine`,
    );
    const decisions = repo.read(".gsd/DECISIONS.md");

    expect(repo.expectGsdFailure("auto").stderr).to.include("A commit was made meanwhile");

    expect(repo.read(".gsd/DECISIONS.md")).to.equal(decisions);
    expect(listCommitSubjects(repo)).to.deep.equal(["mine"]);
  });

  it("continues after a stuck override and a failed triage", () => {
    repo.addOverride("use GraphQL");
    repo.addCapture("add paging");
    const agent = installStubAgent(
      repo,
      `[ $GSD_UNIT = execute-task ] || exit 1; ${EXECUTE_TASK_SCRIPT}`,
    );

    expect(repo.runGsdJson("auto", "--max-units", "3").position).to.equal("M002/S02/T03");

    expect(agent.getCalls().slice(2)).to.deep.equal([
      "rewrite-docs",
      "triage-captures",
      "execute-task",
    ]);
    expect(agent.getPrompt(5)).to.include("> use GraphQL");
  });

  it("reports a missing agent and an invalid --max-units", () => {
    expect(repo.expectGsdFailure("auto").stderr).to.include("gsd.agent is not set");
    expect(repo.expectGsdFailure("auto", "--max-units", "0").status).to.equal(2);
  });

  describe("on a terminal", () => {
    it("shows the unit, the time and a new capture live, and prompts between units", async () => {
      const agent = installStubAgent(repo, `wait_for_release; ${ANY_UNIT_SCRIPT}`);
      const terminal = startInTerminal(repo, "git gsd auto --max-units 2");
      await terminal.waitForText(" execute-task M002/S02/T02\n  at M002/S02/T02  0:0");

      repo.addCapture("add paging");
      await terminal.waitForText("[1 pending]");
      agent.release();
      await terminal.waitForText("Triage it as inject?", KEYS.enter);

      expect((await terminal.result).status).to.equal(0);
      expect(repo.read(SLICE_PLAN)).to.include("**T04: add paging**");
    });

    it("ends the agent at Ctrl-C, loses nothing, and resumes", async () => {
      const agent = installStubAgent(
        repo,
        `${EXECUTE_TASK_SCRIPT}; echo half >half.js; echo $$ >$STUB_STATE_DIRECTORY/pid; wait_for_release`,
      );
      // The shell keeps running, as an interactive one would. If it exited, the terminal would
      // close.
      const terminal = startInTerminal(repo, "trap : INT; git gsd auto; true");
      await waitUntil(() => agent.stateDirectory.hasPath("pid"));

      await terminal.waitForText("execute-task", KEYS.ctrlC);

      expect((await terminal.result).screen).to.include("interrupted; the agent was terminated");
      expect(isProcessAlive(repo, agent.stateDirectory.read("pid"))).to.equal(false);
      agent.setScript("echo whole >>half.js");
      repo.write("mine.txt", "mine");
      expect(repo.expectGsdFailure("auto").stderr)
        .to.include("mine.txt")
        .and.not.include("half.js");
      repo.removePath("mine.txt");
      repo.gsd("auto", "--step");
      expect(repo.git("show", "HEAD:half.js")).to.equal("half\nwhole");
      expect(listCommitSubjects(repo).at(-1)).to.equal("chore(gsd): execute-task M002/S02/T02");
    });
  });
});

import { expect } from "chai";
import { createRecipeRepo, captureAndTriage } from "./support/recipe-plan.ts";
import { createTempRepo } from "./support/sandbox.ts";
import { startInTerminal } from "./support/terminal.ts";

describe("list, show and log", () => {
  const repo = createRecipeRepo();
  const ids = {};
  before(() => {
    ids.pending = repo.addCapture("Pending thought");
    ids.note = captureAndTriage(repo, "note", "a note");
    ids.deferred = captureAndTriage(repo, "defer", "a later thought");
    ids.injected = captureAndTriage(repo, "inject", "add paging");
    ids.quick = repo.runGsdJson("quick", "fix the typo").id;
    ids.override = repo.addOverride("use GraphQL");
  });
  const listIds = (...args) => repo.runGsdJson("list", ...args).map(({ id }) => id);

  it("lists what is open, oldest first", () => {
    expect(listIds()).to.deep.equal([ids.pending, ids.deferred, ids.quick, ids.override]);
    expect(listIds("--all")).to.deep.equal(Object.values(ids));
    expect(listIds("overrides")).to.deep.equal([ids.override]);
    expect(listIds("--grep", "THOUGHT")).to.deep.equal([ids.pending, ids.deferred]);
    expect(repo.expectGsdFailure("list", "things").status).to.equal(2);
  });

  it("shows an entry by any unique start of its id, with the diff it caused", () => {
    const output = repo.gsd("show", ids.injected.slice(0, 10).toLowerCase());
    expect(output)
      .to.contain("injected as M002/S02/T04 on main")
      .and.contain("+- [ ] **T04: add paging**");
    expect(repo.expectGsdFailure("show", "cap-").stderr).to.contain("matches 5 entries");
    expect(repo.expectGsdFailure("show", "CAP-zz").stderr).to.contain(
      "no entry has the id 'CAP-zz'",
    );
  });

  it("finds that diff in the commit once the local copy is gone", () => {
    repo.removePath(".git/gsd");
    expect(repo.runGsdJson("show", ids.injected).diff).to.contain("+- [ ] **T04: add paging**");
  });

  it("logs one commit for each event", () => {
    const listLogVerbs = (filter) =>
      repo.runGsdJson("log", filter).map(({ subject }) => subject.split(" ")[0]);
    expect(listLogVerbs(ids.injected)).to.deep.equal(["inject", "triage", "capture"]);
    expect(listLogVerbs("overrides")).to.deep.equal(["steer"]);
    expect(repo.git("log", "-p", "gsd/ledger", "--", "overrides")).to.contain(
      "+**Change:** use GraphQL",
    );
  });

  it("changes nothing by reporting", () => {
    const refs = repo.git("for-each-ref");
    for (const command of ["status", "list", "log"]) repo.gsd(command);
    repo.gsd("triage", "--dry-run");
    repo.gsd("apply", "--dry-run");
    expect(repo.git("for-each-ref")).to.equal(refs);
  });

  it("fits wide characters to the terminal, and goes through git's pager", async () => {
    const wideTextRepo = createTempRepo();
    wideTextRepo.addCapture("日本語".repeat(30));
    const { screen } = await startInTerminal(wideTextRepo, "git gsd list", {
      GIT_PAGER: "sed s/CAP/PAG/",
    }).result;
    expect(screen).to.match(/^PAG-\w{8} {2}pending {2}日本語.*\.\.\.\n$/);
    expect(screen.trimEnd().replace(/[日本語]/g, "..").length).to.be.within(79, 80);
  });
});

describe("drop", () => {
  it("closes a capture with a reason, once", () => {
    const repo = createTempRepo();
    const id = repo.addCapture("never mind");
    repo.gsd("drop", id, "--why", "done elsewhere");
    expect(repo.runGsdJson("show", id)).to.include({
      status: "resolved",
      resolution: "dropped",
      rationale: "done elsewhere",
    });
    expect(repo.runGsdJson("list")).to.deep.equal([]);
    expect(repo.expectGsdFailure("drop", id).stderr).to.contain("already closed");
    expect(repo.expectGsdFailure("drop", repo.addOverride("x")).stderr).to.contain(
      "steer --withdraw",
    );
  });

  it("says that the plan keeps what a capture added, unless that was undone", () => {
    const repo = createRecipeRepo();
    const [injectedId, undoneId] = ["paging", "sorting"].map((text) =>
      captureAndTriage(repo, "inject", text),
    );
    repo.gsd("undo", undoneId);
    expect(repo.tryGsd("drop", injectedId).stderr).to.contain("still there");
    expect(repo.tryGsd("drop", undoneId).stderr).to.equal("");
  });
});

describe("status", () => {
  it("prints the position, progress, overrides, captures and next unit", () => {
    const repo = createRecipeRepo();
    expect(repo.gsd("status", "--short")).to.equal("");
    repo.addCapture("a thought");
    const id = repo.addOverride("use GraphQL");
    expect(repo.gsd().split("\n")).to.deep.equal([
      "On main, at M002/S02/T02",
      "Milestone  ██░░░░░░░░ 1/4 slices   M002 Public API",
      "Slice      ███░░░░░░░ 1/3 tasks    S02 Recipe list endpoint",
      "Task       T02 Add the REST route",
      `Overrides  ${id} due here     use GraphQL`,
      "Captures   1 pending  (git gsd triage)",
      `Next       rewrite-docs for ${id}  (git gsd next)`,
    ]);
    expect(repo.gsd("status", "--short")).to.equal("gsd: 1 override, 1 pending");
    expect(repo.runGsdJson("status")).to.include({
      position: "M002/S02/T02",
      phase: "execute-task",
      pending: 1,
      activeOverrides: 1,
      next: "rewrite-docs",
    });
  });

  it("stays live with --watch", async () => {
    const repo = createRecipeRepo();
    const terminal = startInTerminal(repo, "git gsd status --watch");
    await terminal.waitForText("none pending");
    repo.addCapture("a thought");
    await terminal.waitForText("1 pending", "\u0003");
    expect((await terminal.result).screen).to.contain("(git gsd triage)");
  });
});

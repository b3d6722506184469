import { expect } from "chai";
import {
  writeReplanResult,
  completeSlice,
  markSliceComplete,
  createRecipeRepo,
  captureAndTriage,
  rewritePlan,
  ROADMAP,
  SLICE_PLAN,
  markChecked,
  REPLAN_TRIGGER,
} from "./support/recipe-plan.ts";

const claimNextUnit = (repo, ...options) => {
  const { type, target } = repo.runGsdJson("next", ...options);
  return [type, target].filter(Boolean).join(" ");
};

describe("next and done", () => {
  it("commits the plan files of a unit, and no code", () => {
    const repo = createRecipeRepo();
    expect([claimNextUnit(repo), claimNextUnit(repo)]).to.deep.equal([
      "execute-task M002/S02/T02",
      "execute-task M002/S02/T02",
    ]);
    repo.write("route.ts", "code\n");
    expect(repo.expectGsdFailure("done").stderr).to.contain("T02");
    markChecked(repo, "T02");
    expect(repo.gsd("done")).to.contain("Now at M002/S02/T03");
    expect(repo.git("status", "--porcelain")).to.equal("?? route.ts");
  });

  it("refuses `done` with no claimed unit, or after the branch changed", () => {
    const repo = createRecipeRepo();
    expect(repo.expectGsdFailure("done").stderr).to.contain("no unit is claimed");
    repo.gsd("next");
    markChecked(repo, "T02");
    repo.git("switch", "-qc", "other");
    expect(repo.expectGsdFailure("done").stderr).to.contain(
      "was claimed on main, but the branch is now other",
    );
    repo.git("switch", "-q", "main");
    expect(repo.gsd("done")).to.contain("Committed");
  });

  for (const mergeArgs of [["merge", "--ff-only"], ["merge", "--no-ff", "--no-edit"], ["rebase"]]) {
    it(`exempts the changes merged by \`${mergeArgs.join(" ")}\`, and none of the unit's own edits`, () => {
      const repo = createRecipeRepo();
      const sideWorktree = repo.addWorktree("side");
      sideWorktree.write(".gsd/milestones/M002/M002-CONTEXT.md", "# Agreed on the side\n");
      sideWorktree.commitAll();
      const id = repo.addOverride("use GraphQL");
      repo.gsd("next");
      repo.git(...mergeArgs, "side");
      rewritePlan(repo, id);
      expect(repo.expectGsdFailure("done").stderr).to.contain("next --restart");

      markChecked(repo, "T03");
      repo.commitAll();
      repo.gsd("next", "--restart");
      expect(repo.expectGsdFailure("done").stderr)
        .to.contain("T03 is checked")
        .and.not.contain("CONTEXT");
      repo.editFile(SLICE_PLAN, (text) => text.replace("[x] **T03", "[ ] **T03"));
      expect(repo.gsd("done")).to.contain("Committed");
    });
  }

  it("moves a claim to a new branch, with the edits made so far", () => {
    const repo = createRecipeRepo();
    const id = repo.addOverride("use GraphQL");
    repo.gsd("next");
    rewritePlan(repo, id);
    markChecked(repo, "T03");
    repo.git("switch", "-qc", "other");
    repo.gsd("next");
    expect(repo.expectGsdFailure("done").stderr).to.contain("T03 is checked");
  });

  it("warns when a unit is left without `done`", () => {
    const repo = createRecipeRepo();
    repo.gsd("next");
    markChecked(repo, "T02");
    expect(repo.tryGsd("next").stderr).to.contain("M002/S02/T02 never passed `git gsd done`");
  });

  it("does not let an unvalidated completion skip the milestone's override", () => {
    const repo = createRecipeRepo();
    repo.editFile(ROADMAP, (text) => text.replaceAll("- [ ]", "- [x]"));
    repo.commitAll();
    expect(claimNextUnit(repo)).to.equal("complete-milestone M002");
    const id = repo.addOverride("use GraphQL");
    repo.write(".gsd/milestones/M002/M002-SUMMARY.md", "# Done\n");
    expect(repo.expectGsdFailure("next").stderr).to.contain(
      `${id} must be applied to the plan of M002`,
    );
    expect(repo.gsd("status")).to.contain("its milestone is not open here");
    repo.removePath(".gsd/milestones/M002/M002-SUMMARY.md");
    expect(claimNextUnit(repo)).to.equal("rewrite-docs M002");
  });

  it("leaves a file uncommitted that the user had edited before the unit began", () => {
    const repo = createRecipeRepo();
    repo.editFile(SLICE_PLAN, (text) => `${text}mine\n`);
    repo.gsd("next");
    markChecked(repo, "T02");
    expect(repo.gsd("done")).to.contain("is not committed: it had uncommitted changes");
  });

  it("assigns a task to one worktree, and other work or the claiming worktree's path to the rest", async () => {
    const repo = createRecipeRepo();
    const worktrees = ["a", "b", "c"].map((name) => repo.addWorktree(name));
    const results = (
      await Promise.all(
        worktrees.map((worktree) => worktree.startProgram("git", ["gsd", "next", "--json"])),
      )
    ).map(({ stdout }) => JSON.parse(stdout));
    expect(results.map(({ target }) => target)).to.have.members([
      "M002/S02/T02",
      "M002/S03/T01",
      undefined,
    ]);
    const claimingWorktree =
      worktrees[results.findIndex(({ target }) => target === "M002/S02/T02")];
    expect(repo.gsd("next")).to.contain(`M002/S02/T02 is claimed in ${claimingWorktree.dir}`);

    expect(claimNextUnit(repo, "--take")).to.equal("execute-task M002/S02/T02");
    expect(claimingWorktree.expectGsdFailure("done").stderr).to.contain("no unit is claimed");
  });

  it("releases the claim of a worktree that is gone", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    sideWorktree.gsd("next");
    repo.removePath(sideWorktree.dir);
    expect(claimNextUnit(repo)).to.equal("execute-task M002/S02/T02");
  });

  it("assigns no unit while a stop request is active", () => {
    const repo = createRecipeRepo();
    repo.gsd("stop", "lunch");
    expect(repo.runGsdJson("next")).to.deep.equal({
      type: "none",
      reason: "Test User asked to stop: lunch",
    });
    repo.gsd("stop", "--clear");
    expect(claimNextUnit(repo)).to.equal("execute-task M002/S02/T02");
  });

  it("starts no triage", () => {
    const repo = createRecipeRepo();
    const id = repo.addCapture("FYI staging is wiped on Sundays");
    expect(claimNextUnit(repo)).to.equal("execute-task M002/S02/T02");
    expect(repo.runGsdJson("show", id).status).to.equal("pending");
  });

  it("does not let a slice complete over a task that was injected meanwhile", () => {
    const repo = createRecipeRepo();
    for (const task of ["T02", "T03"]) markChecked(repo, task);
    repo.commitAll();
    expect(claimNextUnit(repo)).to.equal("complete-slice M002/S02");
    captureAndTriage(repo, "inject", "add paging");
    markSliceComplete(repo);
    expect(repo.expectGsdFailure("done").stderr).to.contain("T04");
  });
});

describe("a replan", () => {
  it("can be made again and again", () => {
    const repo = createRecipeRepo();
    for (const text of ["use cursors", "no, use offsets"]) {
      const id = captureAndTriage(repo, "replan", text);
      expect(claimNextUnit(repo)).to.equal("replan-slice M002/S02");
      writeReplanResult(repo, id);
      expect(claimNextUnit(repo)).to.equal("replan-slice M002/S02");
      repo.gsd("done");
    }
    expect([claimNextUnit(repo), repo.git("status", "--porcelain")]).to.deep.equal([
      "execute-task M002/S02/T02",
      "",
    ]);
  });

  it("is due when its marker arrives by merge", () => {
    const repo = createRecipeRepo();
    captureAndTriage(repo.addWorktree("side"), "replan", "use cursors");
    repo.git("merge", "-q", "side");
    expect(repo.hasPath(REPLAN_TRIGGER)).to.equal(true);
    expect(claimNextUnit(repo)).to.equal("replan-slice M002/S02");
  });
});

describe("a quick task", () => {
  it("leaves the branches and the plan as they were", () => {
    const repo = createRecipeRepo();
    const { id } = repo.runGsdJson("quick", "fix the typo");
    const branches = repo.git("branch", "-v");
    expect(repo.runGsdJson("next"))
      .to.include({ type: "quick-task" })
      .and.have.property("prompt")
      .that.contains("> fix the typo");
    markChecked(repo, "T02");
    expect(repo.expectGsdFailure("done").stderr).to.contain(SLICE_PLAN);
    repo.git("checkout", "-q", ".");
    repo.gsd("done");
    expect(repo.runGsdJson("show", id)).to.have.property("executed");
    expect(repo.runGsdJson("show", id).landed).to.deep.equal({ branch: "main" });
    expect([repo.git("branch", "-v"), claimNextUnit(repo)]).to.deep.equal([
      branches,
      "execute-task M002/S02/T02",
    ]);
  });

  it("is not rejected for a task that is injected while it is claimed", () => {
    const repo = createRecipeRepo();
    repo.gsd("quick", "fix the typo");
    repo.gsd("next");
    captureAndTriage(repo, "inject", "add paging");
    expect(repo.gsd("done")).to.contain("Done: quick-task");
  });

  it("stays due after the last milestone, and becomes stale in the next", () => {
    const repo = createRecipeRepo();
    const { id } = repo.runGsdJson("quick", "fix the typo");
    repo.write(".gsd/milestones/M002/M002-SUMMARY.md", "# Done\n");
    expect(repo.runGsdJson("status").next).to.equal("quick-task");
    repo.gsd("queue", "Mobile app");
    expect(repo.gsd("status")).to.contain("a stale quick task");
    expect(claimNextUnit(repo)).to.equal("discuss-milestone M003");
    repo.gsd("triage", id, "--as", "quick-task");
    expect(repo.runGsdJson("next").type).to.equal("quick-task");
  });
});

describe("reassessing the roadmap", () => {
  it("follows a completed slice, and schedules or keeps each deferred capture", () => {
    const repo = createRecipeRepo();
    const [scheduledId, keptId] = ["dark mode", "themes"].map((text) =>
      captureAndTriage(repo, "defer", text),
    );
    expect(repo.runGsdJson("status").next).to.equal("execute-task");
    completeSlice(repo);
    expect(repo.runGsdJson("next")).to.deep.include({
      type: "reassess-roadmap",
      entries: [scheduledId, keptId],
    });
    repo.editFile(ROADMAP, (text) =>
      text.replace(
        "by ingredient.",
        `by ingredient.\n\n- [ ] **S05: Dark mode (${scheduledId})** \`depends:[]\``,
      ),
    );
    expect(repo.expectGsdFailure("done").stderr).to.contain(`${keptId} is neither placed nor kept`);
    repo.write(
      ".gsd/milestones/M002/slices/S02/S02-ASSESSMENT.md",
      `- Kept: ${keptId}, because it can wait\n`,
    );
    repo.gsd("done");
    expect(repo.runGsdJson("list").map(({ id }) => id)).to.deep.equal([keptId]);
    expect(repo.git("log", "--format=%s", "gsd/ledger").match(/^(place|keep) /gm)).to.have.length(
      2,
    );
    expect(claimNextUnit(repo)).to.equal("execute-task M002/S03/T01");
  });
});

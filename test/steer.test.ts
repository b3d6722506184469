import { expect } from "chai";
import {
  addOverrideDecision,
  DECISIONS,
  markSliceComplete,
  countOccurrences,
  createRecipeRepo,
  captureAndTriage,
  rewritePlan,
  SLICE_PLAN,
  steerAndRewrite,
  markChecked,
} from "./support/recipe-plan.ts";
import { createTempRepo } from "./support/sandbox.ts";

const getNextUnitType = (repo) => repo.runGsdJson("next").type;

describe("a blocking override", () => {
  it("blocks all work in every worktree until the plan is rewritten and verified", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    const outputLines = repo.gsd("steer", "use", "GraphQL").split("\n");
    expect(outputLines[0]).to.equal(
      'Override registered: "use GraphQL". Update plan documents to reflect this change.',
    );
    const [{ id, ...override }] = sideWorktree.runGsdJson("list");
    expect(override).to.include({ scope: "active", appliedAt: "M002/S02/T02" });
    expect([getNextUnitType(repo), sideWorktree.runGsdJson("status").next]).to.deep.equal([
      "rewrite-docs",
      "rewrite-docs",
    ]);

    rewritePlan(repo, id);
    expect(getNextUnitType(repo)).to.equal("rewrite-docs");
    repo.gsd("done");
    const commit = repo.git("rev-parse", "HEAD");
    expect(repo.runGsdJson("show", id)).to.deep.include({
      scope: "resolved",
      outcome: "applied",
      branches: { main: { outcome: "applied", attempts: 0, commit } },
    });
    expect(repo.gsd("show", id)).to.contain("+- [ ] **T02: Add the GraphQL query**");
    expect([getNextUnitType(repo), sideWorktree.runGsdJson("status").next]).to.deep.equal([
      "execute-task",
      "rewrite-docs",
    ]);
  });

  it("is not resolved by a citation alone", () => {
    const repo = createRecipeRepo();
    addOverrideDecision(repo, repo.addOverride("use GraphQL"));
    repo.commitAll();
    expect(getNextUnitType(repo)).to.equal("rewrite-docs");
  });

  it("lists each violation, whatever was committed since, and counts no attempt for a repair", () => {
    const repo = createRecipeRepo();
    const id = repo.addOverride("use GraphQL");
    repo.gsd("next");
    rewritePlan(repo, id);
    for (const word of ["a", "b", "c", "d"]) {
      repo.editFile(SLICE_PLAN, (text) =>
        text.replace(/Query \w+ recipes/, `Query ${word} recipes`),
      );
      repo.commitAll();
      repo.gsd("next");
      expect(repo.expectGsdFailure("done").stderr).to.contain(`${SLICE_PLAN}:12:`);
    }
    repo.editFile(SLICE_PLAN, (text) => text.replace("Query d", "Query the"));
    repo.gsd("done");
    expect(repo.runGsdJson("show", id).branches.main).to.include({
      outcome: "applied",
      attempts: 0,
    });
    expect(repo.git("status", "--porcelain")).to.equal("");
  });

  it("resolves only the overrides that the rewrite was given", () => {
    const repo = createRecipeRepo();
    const firstId = repo.addOverride("use GraphQL");
    repo.gsd("next");
    const secondId = repo.addOverride("use Postgres");
    rewritePlan(repo, firstId);
    repo.gsd("done");
    expect(repo.runGsdJson("next")).to.deep.include({ type: "rewrite-docs", entries: [secondId] });
  });

  it("keeps its decision in every prompt until it is withdrawn", () => {
    const repo = createRecipeRepo();
    const id = repo.addOverride("use GraphQL");
    repo.gsd("next");
    addOverrideDecision(repo, id);
    repo.gsd("done");
    expect(repo.runGsdJson("next").prompt).to.match(/earlier overrides left[^#]*D003/);
    expect(repo.tryGsd("steer", "--withdraw", id).stderr).to.contain(`git gsd undo ${id}`);
    expect(repo.runGsdJson("next").prompt).not.to.contain("earlier overrides left");
  });

  it("stops blocking when it is withdrawn before its rewrite", () => {
    const repo = createRecipeRepo();
    const id = repo.addOverride("use GraphQL");
    repo.gsd("next");
    repo.gsd("steer", "--withdraw", id);
    expect(repo.expectGsdFailure("done").stderr).to.contain(`${id} was withdrawn`);
    expect(repo.runGsdJson("show", id)).to.include({ scope: "resolved", outcome: "withdrawn" });
    expect(getNextUnitType(repo)).to.equal("execute-task");
  });

  it("binds one branch with --here", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    steerAndRewrite(repo, "--here");
    expect(getNextUnitType(sideWorktree)).to.equal("execute-task");
    expect(sideWorktree.read(SLICE_PLAN)).to.contain("REST route");
  });

  it("binds no checkout in which its milestone is over", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    sideWorktree.write(".gsd/milestones/M002/M002-SUMMARY.md", "# Done\n");
    repo.addOverride("use GraphQL");
    expect(sideWorktree.runGsdJson("status")).to.include({ activeOverrides: 0, next: "none" });
  });

  it("works with no plan at all", () => {
    const repo = createTempRepo();
    const id = repo.addOverride("write commits in the imperative");
    expect(repo.runGsdJson("next").files).to.include(DECISIONS);
    repo.write(
      DECISIONS,
      "| # | When | Scope | Decision | Choice | Rationale |\n|---|---|---|---|---|---|\n",
    );
    addOverrideDecision(repo, id, "D001");
    repo.gsd("done");
    expect([getNextUnitType(repo), repo.git("status", "--porcelain")]).to.deep.equal(["none", ""]);
  });

  it("cannot be bypassed by completing the milestone", () => {
    const repo = createRecipeRepo();
    markSliceComplete(repo);
    repo.editFile(".gsd/milestones/M002/M002-ROADMAP.md", (text) => text.replaceAll("[ ]", "[x]"));
    repo.commitAll();
    expect(getNextUnitType(repo)).to.equal("complete-milestone");
    const id = repo.addOverride("use GraphQL");
    repo.write(".gsd/milestones/M002/M002-SUMMARY.md", "# Done\n");
    expect(repo.expectGsdFailure("done").stderr).to.contain(
      `${id} must be applied to the plan of M002 first`,
    );
  });
});

describe("the retry limit", () => {
  const failRewriteAttempt = (repo) => {
    repo.gsd("next");
    return repo.expectGsdFailure("done").stderr;
  };

  it("is reached after three attempts in any worktrees, and the override stays visible until retried", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    const id = repo.addOverride("use GraphQL");
    expect(failRewriteAttempt(repo)).to.contain("attempt 1 of 3");
    expect(failRewriteAttempt(sideWorktree)).to.contain("attempt 2 of 3");
    expect(failRewriteAttempt(repo)).to.contain("it is stuck");
    expect(repo.runGsdJson("show", id)).to.include({ scope: "resolved", outcome: "unapplied" });
    expect(sideWorktree.runGsdJson("next"))
      .to.include({ type: "execute-task" })
      .and.have.property("prompt")
      .that.contains("> use GraphQL");
    expect(repo.gsd("status")).to.contain(`${id} stuck`);

    repo.gsd("steer", "--retry", id);
    expect(failRewriteAttempt(repo)).to.contain("attempt 1 of 3");
  });

  it("is reset by a new override", () => {
    const repo = createRecipeRepo();
    repo.addOverride("use GraphQL");
    failRewriteAttempt(repo);
    failRewriteAttempt(repo);
    repo.addOverride("use Postgres");
    expect(failRewriteAttempt(repo)).to.contain("attempt 1 of 3");
  });
});

describe("replaying a rewrite on other branches", () => {
  it("needs no agent, and all the branches merge again with nothing repeated", () => {
    const repo = createRecipeRepo();
    repo.gsd("init", "--no-agent-files");
    const sideWorktrees = ["a", "b", "c"].map((name) => repo.addWorktree(name));
    markChecked(sideWorktrees[0], "T03");
    sideWorktrees[0].commitAll();
    const id = steerAndRewrite(repo);
    expect(sideWorktrees[1].commitAll()).to.contain(
      `${id} "use GraphQL" is not in this plan: run \`git gsd apply\``,
    );
    for (const [index, sideWorktree] of sideWorktrees.entries()) {
      expect(sideWorktree.tryGsd(index === 0 ? "next" : "apply").output).to.contain(
        `chore(gsd): rewrite-docs for ${id}`,
      );
      captureAndTriage(sideWorktree, "inject", `extra task ${index}`);
      sideWorktree.editFile(
        DECISIONS,
        (text) =>
          `${text}| D004 | M002 | api | Question ${index} | Answer ${index} | Why not | Yes | human |\n`,
      );
      sideWorktree.commitAll();
    }
    repo.git("merge", "-q", "a");
    sideWorktrees[1].git("rebase", "-q", "main");
    repo.git("merge", "-q", "b");
    repo.git("merge", "-q", "c");
    expect(repo.read(SLICE_PLAN).match(/\*\*T\d+/g)).to.deep.equal(
      ["01", "02", "03", "04", "05", "06"].map((number) => `**T${number}`),
    );
    expect(repo.read(DECISIONS).match(/^\| D\d+/gm)).to.deep.equal(
      [1, 2, 3, 4, 5, 6].map((number) => `| D00${number}`),
    );
    expect(countOccurrences(repo.read(DECISIONS), id)).to.equal(1);
    expect(Object.keys(repo.runGsdJson("show", id).branches)).to.deep.equal([
      "main",
      "a",
      "b",
      "c",
    ]);
  });

  it("gives a branch a rewrite of its own where the patch does not apply", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    markChecked(sideWorktree, "T02");
    sideWorktree.commitAll();
    steerAndRewrite(repo);
    expect(sideWorktree.gsd("apply")).to.contain("Still to do: rewrite-docs");
    expect([
      getNextUnitType(sideWorktree),
      sideWorktree.git("status", "--porcelain"),
    ]).to.deep.equal(["rewrite-docs", ""]);
  });

  it("does not replay an override that binds another branch only", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    const [sharedId, localId] = [
      repo.addOverride("use GraphQL"),
      repo.addOverride("--here", "skip the docs"),
    ];
    repo.gsd("next");
    rewritePlan(repo, sharedId);
    addOverrideDecision(repo, localId, "D004");
    repo.gsd("done");
    expect(sideWorktree.runGsdJson("next")).to.deep.include({
      type: "rewrite-docs",
      entries: [sharedId],
    });
  });

  it("is committed after the next commit with gsd.autoApply, but not after an amend", () => {
    const repo = createRecipeRepo();
    repo.gsd("init", "--no-agent-files");
    repo.git("config", "gsd.autoApply", "true");
    const sideWorktree = repo.addWorktree("side");
    sideWorktree.commitAll();
    const id = steerAndRewrite(repo);
    sideWorktree.git("commit", "-q", "--amend", "--allow-empty", "-m", "mine");
    expect(sideWorktree.git("log", "-1", "--format=%s")).to.equal("mine");
    expect(sideWorktree.commitAll()).to.contain("Committed");
    expect(sideWorktree.git("log", "-1", "--format=%s")).to.equal(
      `chore(gsd): rewrite-docs for ${id}`,
    );
    expect(sideWorktree.commitAll()).to.equal("");
  });
});

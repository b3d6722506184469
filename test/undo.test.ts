import { expect } from "chai";
import {
  createRecipeRepo,
  captureAndTriage,
  SLICE_PLAN,
  steerAndRewrite,
  markChecked,
} from "./support/recipe-plan.ts";

const getPlanTreeId = (repo) => repo.git("rev-parse", "HEAD:.gsd");

describe("undo", () => {
  for (const [classification, commitCount, ...options] of [
    ["inject", 3],
    ["replan", 3],
    ["defer", 3, "--to", "M004"],
    ["note", 1],
    ["quick-task", 1],
  ]) {
    it(`reverses ${classification} without rewriting history`, () => {
      const repo = createRecipeRepo();
      const before = getPlanTreeId(repo);
      const id = captureAndTriage(
        repo,
        classification,
        "FYI staging is wiped on Sundays",
        ...options,
      );
      repo.gsd("undo");
      expect([getPlanTreeId(repo), repo.git("rev-list", "--count", "HEAD")]).to.deep.equal([
        before,
        String(commitCount),
      ]);
      expect(repo.git("status", "--porcelain")).to.equal("");
      repo.gsd("triage");
      expect(repo.runGsdJson("show", id).status).to.equal("pending");
    });
  }

  it("takes out one task from among later ones", () => {
    const repo = createRecipeRepo();
    const [firstId, secondId] = ["add paging", "add sorting"].map((text) =>
      captureAndTriage(repo, "inject", text),
    );
    markChecked(repo, "T03");
    repo.commitAll();
    repo.gsd("undo", firstId);
    expect(repo.read(SLICE_PLAN))
      .to.contain(secondId)
      .and.contain("[x] **T03")
      .and.not.contain(firstId);
  });

  it("takes out one capture from a draft or a trigger that has others", () => {
    const repo = createRecipeRepo();
    for (const options of [["defer", "--to", "M004"], ["replan"]]) {
      const [classification, ...rest] = options;
      const [firstId, secondId] = ["one", "two"].map((text) =>
        captureAndTriage(repo, classification, text, ...rest),
      );
      repo.gsd("undo", firstId);
      expect(repo.runProgram("git", ["grep", "-c", firstId]).stdout).to.equal("");
      expect(repo.git("grep", "-c", secondId)).to.match(/:1$/);
    }
  });

  it("reverses a rewrite, which then waits for a retry", () => {
    const repo = createRecipeRepo();
    const before = getPlanTreeId(repo);
    const id = steerAndRewrite(repo);
    repo.gsd("undo", id);
    expect(getPlanTreeId(repo)).to.equal(before);
    expect(repo.runGsdJson("next").type).to.equal("execute-task");
    repo.gsd("steer", "--retry", id);
    expect(repo.runGsdJson("next").type).to.equal("rewrite-docs");
  });

  it("is refused, with the reason, when later edits conflict", () => {
    const repo = createRecipeRepo();
    const id = steerAndRewrite(repo);
    repo.editFile(SLICE_PLAN, (text) => text.replace("GraphQL query", "GraphQL schema"));
    expect(repo.expectGsdFailure("undo", id).stderr)
      .to.contain("later edits conflict")
      .and.contain(SLICE_PLAN);
    const captureId = captureAndTriage(repo, "inject", "add paging");
    markChecked(repo, "T04");
    expect(repo.expectGsdFailure("undo", captureId).stderr).to.contain("its task T04 is complete");
    expect(repo.runGsdJson("show", id).outcome).to.equal("applied");
  });

  it("points to the branch that holds the change", () => {
    const repo = createRecipeRepo();
    const id = captureAndTriage(repo.addWorktree("side"), "inject", "add paging");
    expect(repo.expectGsdFailure("undo", id).stderr).to.contain("its change is on side");
  });
});

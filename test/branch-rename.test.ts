import { expect } from "chai";
import { createRecipeRepo, rewritePlan, steerAndRewrite } from "./support/recipe-plan.ts";
import { captureRecord } from "./support/records.ts";

const getOverrideStatus = (repo) => repo.runGsdJson("status").overrides[0].status;

describe("a renamed branch", () => {
  it("stays bound by `steer --here`, without a reflog, and its old name does not", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    sideWorktree.addOverride("--here", "use GraphQL");

    sideWorktree.git("branch", "-m", "Feature/v1.2");
    repo.git("reflog", "expire", "--expire=now", "--all");

    expect(sideWorktree.runGsdJson("next").type).to.equal("rewrite-docs");
    const newSideWorktree = repo.addWorktree("side");
    expect(getOverrideStatus(newSideWorktree)).to.equal("unbound");
    expect(newSideWorktree.gsd("status")).to.include("binds Feature/v1.2 only");
  });

  it("stays bound through its reflog by an override that is not marked in the config", () => {
    const repo = createRecipeRepo();
    repo.addOverride("--here", "use GraphQL");
    repo.git("config", "--remove-section", "branch.main");

    for (const name of ["second", "third"]) repo.git("branch", "-m", name);

    expect(getOverrideStatus(repo)).to.equal("due");
    expect(getOverrideStatus(repo.addWorktree("fork"))).to.equal("unbound");
  });

  it("keeps its claim", () => {
    const repo = createRecipeRepo();
    const id = repo.addOverride("use GraphQL");
    repo.gsd("next");
    rewritePlan(repo, id);

    repo.git("branch", "-m", "renamed");

    expect(repo.runGsdJson("done").passed).to.equal(true);
  });

  it("keeps its rewrite open to undo", () => {
    const repo = createRecipeRepo();
    const id = steerAndRewrite(repo);
    repo.git("branch", "-m", "renamed");
    expect(repo.runGsdJson("undo").id).to.equal(id);
  });

  it("keeps its records beside a new goal", () => {
    const repo = createRecipeRepo();
    captureRecord(repo, "failure", "splitting on commas");
    repo.git("branch", "-m", "renamed");
    captureRecord(repo, "goal", "parse the file");

    const passport = repo.runGsdJson("passport");

    expect(passport.doNotRepeat[0]).to.include({ text: "splitting on commas" });
    expect(passport).not.to.have.property("inheritedFrom");
  });
});

import { expect } from "chai";
import { createTempRepo } from "./support/sandbox.ts";

describe("a Closes trailer", () => {
  function createRepoWithHooks() {
    const repo = createTempRepo();
    repo.gsd("init", "--no-agent-files");
    return { repo, id: repo.addCapture("purple monkey") };
  }

  it("resolves the capture and links the commit, through an amend too", () => {
    const { repo, id } = createRepoWithHooks();
    expect(repo.commitAll(`Fix it\n\ncloses: ${id.toLowerCase()}`)).to.contain("closed by commit");
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", `Fix it well\n\nCloses: ${id}`);
    expect(repo.runGsdJson("show", id)).to.include({
      status: "resolved",
      resolution: `closed by commit ${repo.git("rev-parse", "HEAD").slice(0, 12)}`,
    });
  });

  it("is not found in the body of a message", () => {
    const { repo, id } = createRepoWithHooks();
    repo.commitAll(`Fix it\n\nCloses: ${id} one day, maybe.\n\nNot yet, though.`);
    expect(repo.runGsdJson("show", id).status).to.equal("pending");
  });

  it("is processed later when no hook ran for it, and does not override an undo", () => {
    const { repo, id } = createRepoWithHooks();
    repo.withEnv({ GSD_HOOKS: "0" }).commitAll(`Fix it\n\nCloses: ${id}`);
    repo.commitAll();
    expect(repo.runGsdJson("show", id).status).to.equal("resolved");
    repo.gsd("undo", id);
    repo.commitAll();
    expect(repo.runGsdJson("show", id).status).to.equal("pending");
  });
});

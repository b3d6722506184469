import { expect } from "chai";
import { createTempRepo } from "./support/sandbox.ts";

describe("completion of an option's value", () => {
  it("offers override ids only for an option that takes one", () => {
    const repo = createTempRepo();
    const id = repo.addOverride("a change");

    expect(repo.gsd("complete", "--", "steer", "--withdraw", "")).to.include(id);
    expect(repo.gsd("complete", "--", "capture", "--session", "")).to.equal("");
  });
});

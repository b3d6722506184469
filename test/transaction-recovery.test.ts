import { expect } from "chai";
import { copyToIsolatedDirectory, killAtEachStep } from "./support/faults.ts";
import { getFixturePlanPath } from "./support/plans.ts";
import { SLICE_PLAN } from "./support/recipe-plan.ts";
import { createTempRepo } from "./support/sandbox.ts";

describe("recovering a plan transaction", function () {
  this.timeout(600_000);

  it("deletes its temporary file, and keeps the user's numbered backup of a plan file", async () => {
    const initialRepo = copyToIsolatedDirectory(
      createTempRepo({ plan: getFixturePlanPath("nested") }),
    );
    const id = initialRepo.addCapture("page the recipe list");
    const backupPath = `${SLICE_PLAN}.20270110`;

    for await (const repo of killAtEachStep(initialRepo, ["triage", id, "--as", "inject"])) {
      repo.write(backupPath, repo.read(SLICE_PLAN));

      repo.gsd("apply");

      expect(repo.git("status", "--porcelain")).to.equal(`?? ${backupPath}`);
    }
  });
});

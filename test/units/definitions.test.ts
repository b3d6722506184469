import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { dispatchUnit } from "../../src/units/dispatch.ts";
import { UNIT_TYPES } from "../../src/units/model.ts";
import { parsePlanSnapshot } from "../support/plan-snapshots.ts";
import { createRecipeRepo } from "../support/recipe-plan.ts";
import { PROJECT_ROOT } from "../support/sandbox.ts";

describe("the unit definitions", () => {
  it("have one prompt file each", () => {
    const promptFiles = readdirSync(join(PROJECT_ROOT, "prompts")).filter((name) =>
      name.endsWith(".md"),
    );
    expect(promptFiles).to.have.members(UNIT_TYPES.map((type) => `${type}.md`));
  });

  it("dispatch units of equal priority in roadmap order, whatever their types", () => {
    const plan = parsePlanSnapshot({
      "milestones/M001/M001-ROADMAP.md":
        "# M001: Shop\n\n- [ ] **S01: Cart**\n- [ ] **S02: Search**\n",
      "milestones/M001/slices/S01/S01-PLAN.md": "# S01: Cart\n\n- [ ] **T01: Add items**\n",
    });
    const input = { plan, overrides: [], untriagedCaptures: [], captures: [], quickTasks: [] };
    const task = { type: "execute-task" as const, target: "M001/S01/T01", entries: [] };

    expect(dispatchUnit({ ...input, otherWorktreeUnits: [] }).unit).to.deep.equal(task);
    expect(dispatchUnit({ ...input, otherWorktreeUnits: [task] })).to.deep.equal({
      unit: { type: "plan-slice", target: "M001/S02", entries: [] },
      skippedUnits: [task],
    });
  });
});

describe("the next unit in status", () => {
  it("is not shown as claimed if a different quick task is claimed", () => {
    const repo = createRecipeRepo();
    const { id: claimedId } = repo.runGsdJson("quick", "fix the typo");
    repo.gsd("next");
    const { id: nextId } = repo.runGsdJson("quick", "rename the button");
    expect(repo.gsd("status")).to.match(new RegExp(`quick-task ${claimedId}.*claimed here`));

    repo.gsd("drop", claimedId);

    expect(repo.gsd("status")).to.include(`quick-task ${nextId}`).and.not.include("claimed here");
  });
});

import { expect } from "chai";
import { createDiskFiles } from "../../src/plan/files.ts";
import { readPlan } from "../../src/plan/plan.ts";
import { createClassifier } from "../../src/triage/classifier/classify.ts";
import { buildPlanContext } from "../../src/triage/plan-context.ts";
import { listCorpusTrees, reportSkippedCorpusTests } from "../support/plans.ts";

describe("the built-in classifier on real plans", () => {
  reportSkippedCorpusTests("proposes work, files a remark and buries no task of each corpus plan");
  for (const { name, plan: planDirectory } of listCorpusTrees()) {
    it(`classifies work and a note, and no task of ${name} as note or defer`, () => {
      const context = buildPlanContext(readPlan(createDiskFiles(planDirectory)));
      const classify = createClassifier(context);
      const getClassification = (text) => classify(text)?.classification;

      expect(getClassification("the list endpoint needs pagination")).to.equal(
        context.slice ? "inject" : "quick-task",
      );
      expect(getClassification("FYI staging is wiped on Sundays")).to.equal("note");
      for (const { title } of context.tasks) {
        expect(getClassification(title), title).not.to.be.oneOf(["note", "defer"]);
      }
    });
  }
});

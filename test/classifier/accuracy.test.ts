import { expect } from "chai";
import { classifyCaptures, readLabelledSets, countResults } from "./labelled-captures.ts";

describe("the built-in classifier on labelled captures", () => {
  for (const [name, captures] of Object.entries(readLabelledSets())) {
    it(`meets the coverage, accuracy and false negative limits on the ${name} set`, () => {
      const counts = countResults(classifyCaptures(captures));
      expect(counts.verdictCount / counts.captureCount).to.be.at.least(0.7);
      expect(counts.acceptableCount / counts.verdictCount).to.be.at.least(0.85);
      expect(counts.falseNegativeCount / counts.actionableCount).to.be.at.most(0.01);
    });
  }
});

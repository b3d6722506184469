import { expect } from "chai";
import { createDuplicateFinder } from "../../src/triage/classifier/duplicates.ts";
import { readLabelledCaptures } from "./labelled-captures.ts";

const areDuplicates = (text, otherText) =>
  createDuplicateFinder([{ id: "T01", text }])(otherText, "CAP-1") === "T01";

describe("finding a near-duplicate", () => {
  for (const [text, otherText] of [
    ["the list endpoint needs pagination", "Add pagination to the list endpoint"],
    ["the list endpoint needs pagination", "paginate list endpoints"],
    ["Rate limit the API", "we should add rate limiting to the public API"],
    ["the map doesn't follow the user", "Map does not follow user!"],
    ["购物车页面加载时报错", "购物车页面加载报错"],
  ]) {
    it(`pairs "${text}" with "${otherText}"`, () =>
      expect(areDuplicates(text, otherText)).to.equal(true));
  }

  for (const [text, otherText] of [
    ["the login page is slow on phones", "the signup page is slow on phones"],
    ["Stripe payment intent", "Stripe payment intent fails"],
    ["add the retry button to the upload form", "remove the retry button from the upload form"],
    ["set the default page size limit to 50", "set the default page size limit to 100"],
    ["cache the search results", "do not cache the search results"],
    ["🤔", "👍"],
  ]) {
    it(`keeps "${text}" apart from "${otherText}"`, () =>
      expect(areDuplicates(text, otherText)).to.equal(false));
  }

  it("picks the closest text, and never the capture itself", () => {
    const findDuplicate = createDuplicateFinder([
      { id: "A", text: "export orders as CSV" },
      { id: "B", text: "export paid orders as CSV" },
      { id: "C", text: "CSV export of orders" },
    ]);
    expect(findDuplicate("export orders as CSV", "A")).to.equal("C");
  });

  it("finds the duplicate among a thousand texts of the same pattern", () => {
    const existingItems = Array.from({ length: 1000 }, (_, index) => ({
      id: `C${index}`,
      text: `fix report ${index}`,
    }));
    expect(createDuplicateFinder(existingItems)("report 987 needs a fix", "new")).to.equal("C987");
  });

  it("reports no false positive among hundreds of different captures", () => {
    const existingItems = readLabelledCaptures("voices").map(({ text }) => ({ id: text, text }));
    const findDuplicate = createDuplicateFinder(existingItems);
    expect(existingItems.filter(({ id, text }) => findDuplicate(text, id))).to.deep.equal([]);
  });
});

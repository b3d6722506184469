import { expect } from "chai";
import { createPhraseMatcher } from "../../src/triage/classifier/phrases.ts";

describe("a table of phrases", () => {
  for (const [table, text, expected] of [
    ["bug", "two bugs", "bugs"],
    ["bug", "debug buggy", undefined],
    ["a", "as", undefined],
    ["crash*", "it crashed", "crashed"],
    ["keep *ing", "keeps going", "keeps going"],
    ["m###, #*", "m1 m005 7", "m005"],
    ["is #*", "it is 14mb", "is 14mb"],
    ["is|are [not] due", "bills are due", "are due"],
    ["put ~ off", "put the work off", "put the work off"],
    ["put ~ off", "put a b c d e off", undefined],
    ["^ later $", "do it later", undefined],
    ["let !us", "let us go", undefined],
    ["!will need", "we will need", undefined],
    ["not, not now", "not now", "not now"],
  ]) {
    it(`"${table}" finds ${expected ?? "nothing"} in "${text}"`, () => {
      expect(createPhraseMatcher(table)(text.split(" "))?.phrase).to.equal(expected);
    });
  }
});

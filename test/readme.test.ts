import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { createRecipeRepo } from "./support/recipe-plan.ts";
import { PROJECT_ROOT, createTempRepo } from "./support/sandbox.ts";

const readPage = (page) => readFileSync(join(PROJECT_ROOT, page), "utf8");
const stripIds = (text) => text.replace(/\b[0-9a-f]{7,8}\b/g, "<id>");

describe("the docs", () => {
  for (const [page, createRepo] of [
    ["README.md", createRecipeRepo],
    ["docs/getting-started.md", createTempRepo],
  ]) {
    it(`show in ${page} what its commands really print`, () => {
      const repo = createRepo();
      repo.gsd("init", "--no-agent-files");
      const expected = Array.from(
        readPage(page).matchAll(/^```console\n([^]*?)^```/gm),
        ([, block]) => block,
      ).join("");
      const actualOutputs = expected
        .match(/(?<=^\$ ).*/gm)
        .map((line) => `$ ${line}\n${repo.runProgram("sh", ["-c", `${line} 2>&1`]).stdout}`);
      expect(stripIds(actualOutputs.join(""))).to.equal(stripIds(expected));
    });
  }

  it("link only to files that exist, and the README to every page", () => {
    const pages = readdirSync(join(PROJECT_ROOT, "docs")).map((name) => `docs/${name}`);
    const getLinks = (page) =>
      (readPage(page).match(/(?<=\]\()(?!http)[^)#]+/g) ?? []).map((link) =>
        join(dirname(page), link),
      );
    expect(
      ["README.md", ...pages]
        .flatMap(getLinks)
        .filter((link) => !existsSync(join(PROJECT_ROOT, link))),
    ).to.deep.equal([]);
    expect(getLinks("README.md")).to.include.members(pages);
  });
});

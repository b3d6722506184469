import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { renderReference, REFERENCE_PATH } from "../scripts/manual/reference.ts";
import { SETTINGS } from "../scripts/manual/topics.ts";
import { COMMANDS } from "../src/cli/specs/index.ts";
import { PROJECT_ROOT, createTempRepo } from "./support/sandbox.ts";

const readProjectFile = (path) => readFileSync(join(PROJECT_ROOT, path), "utf8");

describe("the manual", () => {
  it("has every command in --help and in the man page, and no hidden one", () => {
    const [help, man] = [createTempRepo().gsd("-h"), readProjectFile("dist/git-gsd.1")];
    for (const { name, isHidden = false } of COMMANDS) {
      expect(help.includes(`\n  ${name} `), name).to.equal(!isHidden);
      expect(new RegExp(`\\\\fBgit gsd ${name}[ \\\\]`).test(man), name).to.equal(!isHidden);
    }
  });

  it("explains one command, in 80 columns", () => {
    const help = createTempRepo().gsd("triage", "-h");
    expect(help)
      .to.contain("Usage: git gsd triage [options] [<id>...]")
      .and.contain("--as <CLASS>");
    expect(help.split("\n").filter((line) => line.length > 80)).to.deep.equal([]);
  });

  it("has a current reference page; `npm run docs` writes it", async () => {
    expect(readProjectFile(REFERENCE_PATH)).to.equal(await renderReference());
  });

  it("lists every setting that the code reads", () => {
    const sources = readdirSync(join(PROJECT_ROOT, "src"), { recursive: true }).filter((path) =>
      path.endsWith(".ts"),
    );
    const keys = sources.flatMap(
      (path) => readProjectFile(`src/${path}`).match(/(?<=Setting\([\w.]+, ")gsd\.[\w.]+/g) ?? [],
    );
    expect(SETTINGS.map(([key]) => key)).to.include.members(keys);
  });
});

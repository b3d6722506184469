import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { Ledger } from "../src/ledger/ledger.ts";
import { expectCleanFsck, listEntryTexts, getLedgerTip } from "./support/ledgers.ts";
import { PROJECT_ROOT, createTempRepo } from "./support/sandbox.ts";
import { waitUntil } from "./support/timeouts.ts";

const LEDGER_FIXTURES_DIRECTORY = join(PROJECT_ROOT, "fixtures/ledgers");

const countLooseObjects = (repo) => parseInt(repo.git("count-objects"));

describe("the ledger's storage", () => {
  it("is packed as captures accumulate", async () => {
    const repo = createTempRepo();
    const initialObjectCount = countLooseObjects(repo);
    for (let count = 1; count < 64; count++) repo.addCapture(`thought ${count}`);
    expect(countLooseObjects(repo)).to.be.above(300);
    repo.addCapture("thought 64");
    await waitUntil(() => countLooseObjects(repo) <= initialObjectCount);
    expect(listEntryTexts(repo)).to.have.length(64);
    expectCleanFsck(repo);
  });

  for (const isPacked of [false, true]) {
    it(`shows a process what others wrote since, with refs ${isPacked ? "packed" : "loose"}`, () => {
      const repo = createTempRepo();
      repo.addCapture("first");
      const ledger = new Ledger({ cwd: repo.dir, env: repo.env });
      const { snapshot } = ledger;
      if (isPacked) repo.git("pack-refs", "--all");
      expect(ledger.refresh()).to.equal(snapshot);
      repo.addCapture("second");
      if (isPacked) repo.git("pack-refs", "--all");
      expect(ledger.refresh().commit).to.equal(getLedgerTip(repo));
    });
  }

  for (const version of readdirSync(LEDGER_FIXTURES_DIRECTORY)) {
    it(`reads every entry that ${version} wrote, and accepts a new one`, () => {
      const readFixtureFile = (name) =>
        readFileSync(join(LEDGER_FIXTURES_DIRECTORY, version, name));
      const repo = createTempRepo();
      repo.runProgram("git", ["fast-import", "--quiet"], {
        input: readFixtureFile("history.fast-import"),
      });
      const entries = JSON.parse(String(readFixtureFile("entries.json")));
      for (const entry of entries) expect(repo.runGsdJson("show", entry.id)).to.deep.include(entry);
      repo.addCapture("one more");
      expect(repo.runGsdJson("list", "--all")).to.have.length(entries.length + 1);
      expectCleanFsck(repo);
    });
  }
});

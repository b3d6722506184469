import { expect } from "chai";
import { openRepo } from "../src/git/repo.ts";
import { readAcknowledgedTips } from "../src/ledger/acknowledged-tips.ts";
import { copyToIsolatedDirectory, killAtEachStep } from "./support/faults.ts";
import { LEDGER_REF, getLedgerTip, listEntryTexts } from "./support/ledgers.ts";
import { createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const MAX_TIP_COUNT = 1024;

const readTips = (repo) => readAcknowledgedTips(openRepo({ cwd: repo.dir, env: repo.env }));

/** Repeats the ledger's tip in the file until it has room for `freeLineCount` more lines. */
function fillTipsFile(repo, freeLineCount = 0) {
  repo.editFile(".git/gsd/tips", (text) => {
    const line = `${getLedgerTip(repo)}\n`;
    return text + line.repeat(MAX_TIP_COUNT - freeLineCount - text.length / line.length);
  });
}

function rotateTips(repo, text) {
  fillTipsFile(repo);
  repo.addCapture(text);
}

/** Creates a repository whose ledger was rewound past the capture "lost". */
function createRewoundRepo() {
  const repo = createTempRepo();
  repo.addCapture("first");
  repo.addCapture("lost");
  repo.git("update-ref", LEDGER_REF, `${LEDGER_REF}^`);
  repo.addCapture("second");
  return repo;
}

/** Deletes the ledger ref with its reflog, and returns the texts that `doctor --fix` restores. */
function restoreDeletedLedger(repo) {
  repo.git("update-ref", "-d", LEDGER_REF);
  repo.gsd("doctor", "--fix");
  return listEntryTexts(repo);
}

describe("the acknowledged tips", () => {
  it("stay bounded, and still restore a deleted ledger", () => {
    const repo = createTempRepo();
    const texts = ["one", "two", "three", "four"];
    repo.addCapture("first");
    for (const text of texts) rotateTips(repo, text);

    expect(readTips(repo)).to.have.length(MAX_TIP_COUNT + 2);
    expect(readTips(repo).at(-1)).to.equal(getLedgerTip(repo));
    expect(restoreDeletedLedger(repo)).to.have.members(["first", ...texts]);
  });

  it("keep a tip that the ledger lacks until it is restored", () => {
    const repo = createRewoundRepo();
    for (const text of ["one", "two", "three"]) rotateTips(repo, text);
    expect(restoreDeletedLedger(repo)).to.include.members(["lost", "three"]);

    rotateTips(repo, "four");
    expect(readTips(repo)).to.have.length(MAX_TIP_COUNT + 2);
  });

  it("survive a kill at each step of a rotation", async () => {
    const repo = createRewoundRepo();
    rotateTips(repo, "one");
    rotateTips(repo, "two");
    fillTipsFile(repo);
    for await (const copy of killAtEachStep(copyToIsolatedDirectory(repo), ["capture", "three"]))
      expect(restoreDeletedLedger(copy)).to.include.members(["first", "lost", "two"]);
  });

  it("include each of many concurrent writes around a rotation", async () => {
    const repo = createTempRepo();
    repo.addCapture("first");
    fillTipsFile(repo, 3);
    const texts = Array.from({ length: 8 }, (_, index) => `thought ${index}`);
    await Promise.all(texts.map((text) => repo.startProgram("git", ["gsd", "capture", text])));

    expect(readTips(repo)).to.include(getLedgerTip(repo));
    expect(restoreDeletedLedger(repo)).to.have.members(["first", ...texts]);
  });

  it("include a tip whose writer had opened the file before it was rotated and deleted", () => {
    const repo = createTempRepo();
    repo.addCapture("first");
    const toolsDirectory = repo.withDirectory(createTempDirectory());
    // Between `open` and `write`, other processes rewind the ledger and rotate the file twice.
    toolsDirectory.write(
      "preload.cjs",
      `const fs = require("node:fs");
      const { NODE_OPTIONS, ...env } = process.env;
      const { appendFileSync } = fs;
      fs.appendFileSync = (...args) => {
        fs.appendFileSync = appendFileSync;
        require("node:child_process").execSync(
          \`git update-ref ${LEDGER_REF} ${LEDGER_REF}^
          for text in one two; do
            yes $(git rev-parse ${LEDGER_REF}) | head -n ${MAX_TIP_COUNT} >>.git/gsd/tips
            git gsd capture $text
          done\`,
          { env },
        );
        return appendFileSync(...args);
      };`,
    );
    const NODE_OPTIONS = `--require ${toolsDirectory.getPath("preload.cjs")}`;
    repo.withEnv({ NODE_OPTIONS }).addCapture("delayed");

    expect(restoreDeletedLedger(repo)).to.have.members(["first", "delayed", "one", "two"]);
  });

  it("are all deleted when a redaction rewrites the history", () => {
    const repo = createTempRepo();
    const id = repo.addCapture("the password is swordfish");
    rotateTips(repo, "one");
    repo.gsd("redact", "--yes", id);
    expect(readTips(repo)).to.deep.equal([getLedgerTip(repo)]);
  });
});

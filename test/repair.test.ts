import { expect } from "chai";
import { openRepo } from "../src/git/repo.ts";
import { diagnoseLedger } from "../src/ledger/repair.ts";
import {
  LEDGER_REF,
  commitLedgerFiles,
  expectCleanFsck,
  readEntryFile,
  listEntryTexts,
  getLedgerTip,
} from "./support/ledgers.ts";
import { createTempRepo } from "./support/sandbox.ts";

const getLedgerProblems = ({ dir, env }) => diagnoseLedger(openRepo({ cwd: dir, env }));

/** Repairs every problem of the ledger, and returns their codes. */
function repairLedger(repo) {
  const problems = getLedgerProblems(repo);
  for (const problem of problems) problem.repair();
  expect(getLedgerProblems(repo)).to.deep.equal([]);
  return problems.map(({ code }) => code);
}

function createRepoWithCaptures(...texts) {
  const repo = createTempRepo();
  return [repo, ...texts.map((text) => repo.addCapture(text))];
}

describe("ledger repair", () => {
  it("finds nothing wrong with an empty or a valid ledger", () => {
    expect(getLedgerProblems(createTempRepo())).to.deep.equal([]);
    expect(getLedgerProblems(createRepoWithCaptures("one", "two")[0])).to.deep.equal([]);
  });

  it("restores a deleted ref, although its reflog went with it", () => {
    const [repo] = createRepoWithCaptures("one", "two");
    const before = getLedgerTip(repo);
    repo.git("update-ref", "-d", LEDGER_REF);

    expect(repairLedger(repo)).to.deep.equal(["deleted-ledger"]);
    expect(getLedgerTip(repo)).to.equal(before);
  });

  for (const [damage, args] of Object.entries({
    deleted: ["-d", LEDGER_REF],
    rewound: [LEDGER_REF, `${LEDGER_REF}~`],
  })) {
    it(`keeps what was written after the ref was ${damage}`, () => {
      const [repo] = createRepoWithCaptures("one", "two");
      repo.git("update-ref", ...args);
      repo.addCapture("three");

      expect(repairLedger(repo)).to.deep.equal(["rewound-ledger"]);
      expect(listEntryTexts(repo)).to.deep.equal(["one", "three", "two"]);
      expectCleanFsck(repo);
    });
  }

  it("restores a rewound ref from the reflog alone", () => {
    const [repo] = createRepoWithCaptures("one", "two");
    repo.git("update-ref", LEDGER_REF, `${LEDGER_REF}~`);
    repo.removePath(".git/gsd");

    repairLedger(repo);
    expect(listEntryTexts(repo)).to.deep.equal(["one", "two"]);
  });

  it("does not bring back what was redacted", () => {
    const [repo, id] = createRepoWithCaptures("hunter2", "two");
    const oldTip = getLedgerTip(repo);
    repo.gsd("redact", "--yes", id);
    expect(getLedgerProblems(repo)).to.deep.equal([]);
    repo.git("update-ref", LEDGER_REF, oldTip);
    repo.addCapture("three");

    repairLedger(repo);
    expect(listEntryTexts(repo)).to.deep.equal(["three", "two"]);
    expect(repo.git("log", "-p", "--all", "--reflog")).not.to.include("hunter2");
  });

  it("repairs a ref that points to anything but a ledger", () => {
    const [repo] = createRepoWithCaptures("one");
    const before = getLedgerTip(repo);
    const nonLedgerObjects = ["HEAD", "HEAD^{tree}"].map((name) => repo.git("rev-parse", name));
    for (const content of ["", "garbage", "1".repeat(before.length), ...nonLedgerObjects]) {
      repo.write(`.git/${LEDGER_REF}`, `${content}\n`);

      expect(repairLedger(repo), content).to.deep.equal(["broken-ledger"]);
      expect(getLedgerTip(repo)).to.equal(before);
    }
  });

  it("puts back the last valid version of a damaged entry", () => {
    const [repo, id] = createRepoWithCaptures("one");
    commitLedgerFiles(repo, {
      [readEntryFile(repo, id).path]: "scribble",
      "captures/open/notes.txt": "x",
    });
    repo.addCapture("two");

    expect(repairLedger(repo)).to.deep.equal(["damaged-entry", "damaged-entry"]);
    expect(listEntryTexts(repo)).to.deep.equal(["one", "two"]);
  });
});

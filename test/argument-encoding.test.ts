import { expect } from "chai";
import { getLedgerTip } from "./support/ledgers.ts";
import { createTempRepo } from "./support/sandbox.ts";

/** A shell word for `café` in Windows-1252. Node can pass only valid UTF-8 to a child process. */
const INVALID_WORD = `"$(printf 'caf\\351')"`;

const runShell = (repo, command) => repo.runProgram("sh", ["-c", command]);

describe("input that is not UTF-8", () => {
  for (const command of [
    "capture '' ",
    "steer use ",
    "capture --kind goal --summary ",
    "list --grep=",
  ]) {
    it(`is refused as an argument of ${command.trim()}`, () => {
      const repo = createTempRepo();
      const { status, stderr } = runShell(repo, `git gsd ${command}${INVALID_WORD}`);

      expect(status).to.equal(1);
      expect(stderr).to.match(/^error: the argument '.*caf\ufffd' is not UTF-8 text\nhint: /);
      expect(getLedgerTip(repo)).to.equal("");
    });
  }

  it("is distinguished from a literal U+FFFD", () => {
    const repo = createTempRepo();
    expect(repo.runGsdJson("capture", "the page shows \ufffd").text).to.equal(
      "the page shows \ufffd",
    );
    expect(runShell(repo, `git gsd capture \ufffd ${INVALID_WORD}`).stderr).to.include(
      "'caf\ufffd'",
    );
  });

  it("is refused on standard input and in an answer file", () => {
    const input = Buffer.from("café", "latin1");
    const repo = createTempRepo({ files: { "answer.json": input } });
    repo.addCapture("pending");
    for (const args of [
      ["capture", "-"],
      ["steer", "-"],
      ["triage", "--answer", "-"],
      ["triage", "--answer", "answer.json"],
    ]) {
      expect(repo.runProgram("git", ["gsd", ...args], { input }).stderr).to.include(
        "not UTF-8 text",
      );
    }
  });

  it("is reported by doctor in a plan file", () => {
    const repo = createTempRepo({
      files: { ".gsd/PROJECT.md": Buffer.from("# Café\n", "latin1") },
    });
    expect(repo.gsd("doctor")).to.include("warning: .gsd/PROJECT.md is not UTF-8 text");
  });

  it("does not fail the merge driver as a file name", () => {
    const repo = createTempRepo({ files: { base: "a\n", ours: "a\n", theirs: "b\n" } });
    const { status } = runShell(
      repo,
      `git-gsd merge-file -- base ours theirs .gsd/${INVALID_WORD}-PLAN.md`,
    );

    expect(status).to.equal(0);
    expect(repo.read("ours")).to.equal("b\n");
  });
});

import { expect } from "chai";
import * as fc from "fast-check";
import { listFallbackIds } from "../src/model/fallback-ids.ts";
import {
  commitLedgerFiles,
  readEntryFile,
  createClonesWithRemote,
  listEntryTexts,
  getLedgerTip,
} from "./support/ledgers.ts";
import { getFixturePlanPath } from "./support/plans.ts";
import { PROPERTY_TIMEOUT_MS, getPropertyOptions } from "./support/properties.ts";
import { SLICE_PLAN, REPLAN_TRIGGER, countOccurrences } from "./support/recipe-plan.ts";

const ID = "CAP-0000000a";
const TIMES = { first: "2025-01-01T00:00:00Z", second: "2025-02-01T00:00:00Z" };

/** Imports a file in which every capture has the id `ID`. A text without a time is undated. */
function importTexts(repo, ...texts) {
  const formatCapture = (text) =>
    `### ${ID}\n**Text:** ${text}\n${TIMES[text] ? `**Captured:** ${TIMES[text]}\n` : ""}**Status:** pending\n`;
  repo.write(".git/CAPTURES.md", texts.map(formatCapture).join("\n"));
  return repo.gsd("import", ".git/CAPTURES.md");
}

const findId = (repo, text) =>
  repo.runGsdJson("list", "--all").find((entry) => entry.text === text).id;

function syncAll(...clones) {
  for (const clone of clones) expect(clone.tryGsd("sync").stderr).not.to.match(/new id|error/);
}

describe("captures that were imported with one id", function () {
  this.timeout(PROPERTY_TIMEOUT_MS);

  it("exist once each after a sync, whatever each clone imported and in any order", async () => {
    const textsArbitrary = fc.shuffledSubarray(["first", "second", "undated a", "undated b"], {
      minLength: 1,
    });
    const property = fc.property(
      fc.tuple(textsArbitrary, textsArbitrary, textsArbitrary),
      (files) => {
        const [, ...clones] = createClonesWithRemote(["Ada", "Ben", "Cy"]);
        clones.forEach((clone, index) => importTexts(clone, ...files[index]));
        const expected = [...new Set(files.flat())].sort();

        syncAll(...clones, clones[0], clones[1]);

        expect(new Set(clones.map(getLedgerTip)).size).to.equal(1);
        expect(listEntryTexts(clones[0])).to.deep.equal(expected);
        expect(importTexts(clones[0], ...expected)).to.include("nothing new");
      },
    );
    const examples = [
      [[["first", "second"], ["second"], ["second", "first"]]],
      [[["second", "first"], ["first"], ["first", "second"]]],
    ];
    await fc.assert(property, { ...getPropertyOptions(6), examples, endOnFailure: true });
  });

  it("keep the events of both copies, and a redaction of either", () => {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    importTexts(ada, "first", "second");
    importTexts(ben, "second", "first");
    ben.gsd("drop", findId(ben, "first"));
    ben.gsd("redact", "--yes", findId(ben, "second"));

    syncAll(ada, ben, ada);

    expect(listEntryTexts(ada)).to.deep.equal(["first"]);
    expect(ada.runGsdJson("show", ID).resolution).to.equal("dropped");
  });

  it("are found under the fallback id that omits the text", () => {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    importTexts(ada, "first", "second");
    const { path, content } = readEntryFile(ada, findId(ada, "second"));
    const [, id] = listFallbackIds({ type: "capture", captured: TIMES.second, text: "" }, ID);
    commitLedgerFiles(ada, {
      [path]: undefined,
      [`captures/open/${id.slice(4, 6)}/${id}.md`]: content,
    });
    importTexts(ben, "second");

    expect(importTexts(ada, "first", "second")).to.include("nothing new");
    syncAll(ada, ben);

    expect(listEntryTexts(ben)).to.deep.equal(["first", "second"]);
    expect(findId(ben, "second")).to.equal(id);
  });
});

describe("a capture that a sync renamed", () => {
  /** Returns a clone in which `prepare` acted on "second" under `ID`, which "first" has since taken. */
  function createRenamedCapture(prepare) {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"], {
      plan: getFixturePlanPath("nested"),
    });
    importTexts(ada, "second");
    importTexts(ben, "first");
    prepare(ada);
    syncAll(ben, ada);
    return ada;
  }

  it("keeps its task, and the capture that took its id gets another", () => {
    const repo = createRenamedCapture((ada) => ada.gsd("triage", ID, "--as", "inject"));
    const id = findId(repo, "second");
    expect(repo.runGsdJson("status").notices).to.deep.equal([]);

    repo.gsd("triage", id, "--as", "inject");
    repo.gsd("triage", ID, "--as", "inject");

    expect(repo.read(SLICE_PLAN).match(/T0[4-9]: \w+/g)).to.deep.equal([
      "T04: second",
      "T05: first",
    ]);
    expect(repo.runGsdJson("status").notices).to.deep.equal([]);
  });

  it("can be undone", () => {
    const repo = createRenamedCapture((ada) => ada.gsd("triage", ID, "--as", "inject"));
    repo.gsd("undo", findId(repo, "second"));
    expect(repo.read(SLICE_PLAN)).not.to.include("T04");
  });

  it("is reported as not merged on a branch that lacks its task", () => {
    const repo = createRenamedCapture((ada) => {
      ada.git("switch", "-qc", "side");
      ada.gsd("triage", ID, "--as", "inject");
      ada.git("switch", "-q", "main");
    });
    expect(repo.runGsdJson("status").notices[0].message).to.include(
      "not merged yet: it is on side",
    );
  });

  it("keeps its replan trigger, to which the other capture is added", () => {
    const repo = createRenamedCapture((ada) => ada.gsd("triage", ID, "--as", "replan"));
    expect(repo.runGsdJson("status").notices).to.deep.equal([]);
    expect(repo.runGsdJson("next").prompt).to.include("> second").and.not.include("> first");

    repo.gsd("triage", ID, "--as", "replan");

    expect(countOccurrences(repo.read(REPLAN_TRIGGER), "**Capture:**")).to.equal(2);
  });

  it("does not pass its Closes trailer to the other capture", () => {
    const repo = createRenamedCapture((ada) => {
      ada.gsd("init", "--no-agent-files");
      ada.commitAll(`Fix it\n\nCloses: ${ID}`);
    });

    repo.commitAll(`Fix more\n\nCloses: ${repo.addCapture("another")}`);

    expect(repo.runGsdJson("show", ID)).to.include({ text: "first", status: "pending" });
  });
});

import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { getNextDecisionId, parseDecisions } from "../../src/plan/decisions.ts";
import { createDiskFiles, createSnapshotFiles, takeSnapshot } from "../../src/plan/files.ts";
import { getNextTaskId } from "../../src/plan/inject.ts";
import { findIdCollisions } from "../../src/plan/merge/id-collisions.ts";
import { readPlan } from "../../src/plan/plan.ts";
import { parseSlices } from "../../src/plan/roadmap.ts";
import {
  listCorpusTrees,
  itWithCorpus,
  readPlanTexts,
  reportSkippedCorpusTests,
} from "../support/plans.ts";
import { createTempDirectory } from "../support/sandbox.ts";
import {
  applyChanges,
  formatDecisions,
  FIXTURE_NAMES,
  SLICE_PLAN,
  replaceText,
} from "./support.ts";
import { ROADMAP, SLICE_DIRECTORY, formatTasks, writeFile } from "./support.ts";
import { parsePlanSnapshot, readFixtureSnapshot } from "../support/plan-snapshots.ts";

const getPosition = (snapshot) => parsePlanSnapshot(snapshot).position;
const getMilestoneFilePath = (id, kind) => `milestones/${id}/${id}-${kind}.md`;
const createOpenMilestones = (...ids) =>
  Object.fromEntries(ids.map((id) => [getMilestoneFilePath(id, "CONTEXT"), `# ${id}\n`]));

describe("the position", () => {
  reportSkippedCorpusTests("is the known one in each corpus plan");
  for (const tree of listCorpusTrees()) {
    it(`is the expected one in ${tree.name}, with no id collision`, () => {
      const plan = readPlan(createDiskFiles(tree.plan));
      expect(plan.position).to.equal(tree.position);
      expect(plan.slice ? getNextTaskId(plan.slice) : "none").to.equal(tree.next_task_id);
      expect(findIdCollisions(plan)).to.deep.equal([]);
    });
  }

  it("is found in each layout and syntax", () => {
    expect(FIXTURE_NAMES.map((name) => getPosition(readFixtureSnapshot(name)))).to.deep.equal([
      ...["M002/S02/T02", "M002-k3x9qa/S02/T02", "M001/S02/T02", "M001/S02/T02"],
    ]);
  });

  const completeRoadmap = "- [x] **S01: Built**\n";
  const formatFrontMatter = (field) => `---\n${field}\n---\n`;
  for (const [rule, files, milestone] of [
    ["goes by number", {}, "M001"],
    ["follows the queue", { "QUEUE-ORDER.json": '{"order":["M009","M002"]}' }, "M002"],
    ["ignores a broken queue", { "QUEUE-ORDER.json": '{"order":' }, "M001"],
    ["skips a parked milestone", { [getMilestoneFilePath("M001", "PARKED")]: "" }, "M002"],
    [
      "skips a milestone with a summary",
      { [getMilestoneFilePath("M001", "SUMMARY")]: formatFrontMatter("verdict: bad") },
      "M002",
    ],
    [
      "stays at a failure",
      { [getMilestoneFilePath("M001", "SUMMARY")]: formatFrontMatter('status: "Failed"') },
      "M001",
    ],
    [
      "stays at a blocker",
      { [getMilestoneFilePath("M001", "SUMMARY")]: "# BLOCKER — stuck\n" },
      "M001",
    ],
    [
      "sees no blocker in code",
      { [getMilestoneFilePath("M001", "SUMMARY")]: "```\n# BLOCKER\n```\n" },
      "M002",
    ],
    ["skips a directory with no plan", { [getMilestoneFilePath("M000", "RESEARCH")]: "" }, "M001"],
    ["counts a draft", { [getMilestoneFilePath("M000", "CONTEXT-DRAFT")]: "" }, "M000"],
    [
      "tells a suffix apart",
      { ...createOpenMilestones("M001-ab12cd"), [getMilestoneFilePath("M001", "PARKED")]: "" },
      "M001-ab12cd",
    ],
    [
      "ignores other names",
      { "milestones/M000.md": "", ...createOpenMilestones("_archived", "M0") },
      "M001",
    ],
    [
      "waits for a dependency",
      { [getMilestoneFilePath("M001", "CONTEXT")]: formatFrontMatter("depends_on: [M002]") },
      "M002",
    ],
    [
      "reads a block list",
      { [getMilestoneFilePath("M001", "CONTEXT")]: formatFrontMatter("depends_on:\n- M002") },
      "M002",
    ],
    [
      "does not take parked for complete",
      {
        [getMilestoneFilePath("M001", "CONTEXT")]: formatFrontMatter("depends_on: [M002]"),
        [getMilestoneFilePath("M002", "PARKED")]: "",
      },
      "none",
    ],
    [
      "stays at a fully checked milestone without a summary",
      { [getMilestoneFilePath("M001", "ROADMAP")]: completeRoadmap },
      "M001",
    ],
    [
      "skips a fully checked milestone that needs attention",
      {
        [getMilestoneFilePath("M001", "ROADMAP")]: completeRoadmap,
        [getMilestoneFilePath("M001", "VALIDATION")]: formatFrontMatter("verdict: needs-attention"),
      },
      "M002",
    ],
  ]) {
    it(rule, () => {
      expect(getPosition({ ...createOpenMilestones("M001", "M002"), ...files })).to.equal(
        `${milestone}/none/none`,
      );
    });
  }

  it("treats a summary as completion, and selects the first slice whose dependencies are complete", () => {
    const getPositionAfter = (...changes) =>
      getPosition(applyChanges(readFixtureSnapshot(), ...changes));
    expect(getPositionAfter(writeFile(`${SLICE_DIRECTORY}/tasks/T02-SUMMARY.md`, ""))).to.equal(
      "M002/S02/T03",
    );
    expect(getPositionAfter(writeFile(`${SLICE_DIRECTORY}/S02-SUMMARY.md`, ""))).to.equal(
      "M002/S03/T01",
    );
    expect(getPositionAfter(replaceText(ROADMAP, "[S01]", "[S03]"))).to.equal("M002/S03/T01");
    expect(getPositionAfter(replaceText(ROADMAP, /\[S01\]/g, "[S04]"))).to.equal("M002/none/none");
    expect(getPositionAfter(writeFile(SLICE_PLAN, undefined))).to.equal("M002/S02/none");
  });

  it("gives a bare flat summary to the slice that it names", () => {
    const summary = "phases/02-tide-charts/T02-SUMMARY.md";
    const movedSnapshot = applyChanges(
      readFixtureSnapshot("flat"),
      replaceText(summary, "parent: S01", "parent: S02"),
    );
    expect(getPosition(movedSnapshot)).to.equal("M002-k3x9qa/S02/T03");
  });

  it("is not misled by what lies beside a flat plan", () => {
    const unrelatedFiles = { "milestones/M001/M001-META.json": "{}", "phases/00-notes.md": "" };
    const { milestones } = parsePlanSnapshot({ ...readFixtureSnapshot("flat"), ...unrelatedFiles });
    expect(milestones.map(({ id }) => id)).to.deep.equal(["M001", "M002-k3x9qa"]);
  });
});

describe("slices, tasks and decisions", () => {
  const formatSlices = (...lines) =>
    parseSlices(lines.join("\n")).map(
      ({ id, isChecked, depends }) => `${id} ${isChecked} ${depends}`,
    );

  it("reads checkbox slices outside code, the first of each id, with ranges expanded", () => {
    expect(
      formatSlices(
        ...["~~~", "- [ ] **S09: Example**", "~~~", "- [X] **S01: A** `risk:low` `depends:[]`"],
        "- [ ] **S04: B** `[sketch]` `risk:It is hard. Very.` `depends:[S01..S03]`",
        ...["- [x] **S04: Again**", "## S05: A heading"],
      ),
    ).to.deep.equal(["S01 true ", "S04 false S01,S02,S03"]);
  });

  it("reads a slice's state from the Done cell alone", () => {
    expect(
      formatSlices(
        ...["## Slice Overview", "| ID | Slice | Risk | Depends | Done | After this |"],
        "| S01 | Complete ✅ marks | low | — | ⬜ | It is done |",
        "| S02   | a | b pipe | low | S01 | ✅ | Fine |",
        "| S03 | C | low | S01-S02 | done | Fine |",
        ...["## Coverage", "| S04 | D | low | — | ⬜ | No slice |"],
      ),
    ).to.deep.equal(["S01 false ", "S02 true S01", "S03 true S01,S02"]);
  });

  it("reads tasks at column 0 anywhere in the file, the first of each id", () => {
    const plan = [
      ...["- [x] **T01: One** — text", "## Steps", "- [ ] no task", "  - [ ] **T07: Nested**"],
      ...["```", "- [ ] **T08: Example**", "```", "- [ ] **T02**: Two _(1h)_", "### T01: Again"],
      ...["#### T03 -- Three", "```never closed", "- [ ] **T04: Four**"],
    ].join("\n");
    expect(formatTasks(writeFile(SLICE_PLAN, plan)(readFixtureSnapshot()))).to.deep.equal([
      ...["x T01 One", "- T02 Two", "- T03 Three", "- T04 Four"],
    ]);
  });

  it("numbers a decision after every row and heading, in the table's style", () => {
    const next = (...lines) => getNextDecisionId(parseDecisions(lines.join("\n")));
    const header = "| # | Decision | Choice |";
    expect(next()).to.equal("D001");
    expect(next("## D-045 — Title", header, "| D002 | a | b |")).to.equal("D046");
    expect(next(header, "| 9 | a | b |", "| 2026-01-05 | a | b |")).to.equal("10");
  });
});

describe("a plan as people save it", () => {
  const serializePlanState = (snapshot) => {
    const { position, milestones } = parsePlanSnapshot(snapshot);
    const slices = milestones.flatMap((milestone) => milestone.slices);
    return JSON.stringify([
      [position, formatDecisions(snapshot)],
      milestones.map(({ id, state, depends, verdict }) => [id, state, depends, verdict]),
      slices.map((slice) => [slice.id, slice.done, slice.depends, formatTasks(snapshot, slice)]),
    ]).toLowerCase();
  };
  const corpusPlans = listCorpusTrees().map(({ plan }) => readPlanTexts(plan));
  for (const [variant, transformFile] of Object.entries({
    "with CRLF": (path, text) => [path, text.replace(/\r?\n/g, "\r\n")],
    "with a byte order mark": (path, text) => [path, `\uFEFF${text}`],
    "in lower case": (path, text) => [path.toLowerCase(), text.toLowerCase()],
    "in upper case": (path, text) => [path.toUpperCase(), text],
    "with blank lines": (path, text) => [path, `\n${text.replaceAll("\n", "\n\n")}`],
    "with trailing spaces": (path, text) => [path, text.replace(/\r?\n/g, "  $&")],
    "with a title on top": (path, text) => [path, `# Our plan\n\n${text}`],
    "with no last line end": (path, text) => [path, text.trimEnd()],
  })) {
    const expectSameReading = (plans) => {
      for (const plan of plans) {
        const transformedFiles = Object.entries(plan).map(([path, text]) =>
          transformFile(path, text),
        );
        expect(serializePlanState(Object.fromEntries(transformedFiles))).to.equal(
          serializePlanState(plan),
        );
      }
    };
    it(`reads the same ${variant}`, () =>
      expectSameReading(FIXTURE_NAMES.map(readFixtureSnapshot)));
    itWithCorpus(`reads the same ${variant} in the corpus`, () => expectSameReading(corpusPlans));
  }

  it("names a plan file whose lines end in CR alone", () => {
    const files = createSnapshotFiles({
      [getMilestoneFilePath("M001", "ROADMAP")]: "# M001\r\r- [ ] **S01: A**\r",
    });
    expect(() => readPlan(files)).to.throw("M001-ROADMAP.md: its lines end in CR alone");
  });

  it("takes a milestone's title without its id, however often that is repeated", () => {
    const files = createSnapshotFiles({
      [getMilestoneFilePath("M001", "ROADMAP")]: "# M001: M001: Search\n",
    });
    expect(readPlan(files).milestone?.title).to.equal("Search");
  });

  it("names a plan file that is UTF-16, and ignores other files", () => {
    const directory = createTempDirectory();
    mkdirSync(join(directory, "milestones/M001"), { recursive: true });
    symlinkSync(directory, join(directory, "milestones/loop"));
    writeFileSync(join(directory, "notes.md"), "\uFEFFNotes", "utf16le");
    expect(getPosition(takeSnapshot(directory))).to.equal("none/none/none");
    writeFileSync(
      join(directory, getMilestoneFilePath("M001", "ROADMAP")),
      "\uFEFF# M001",
      "utf16le",
    );
    for (const files of [
      createDiskFiles(directory),
      createSnapshotFiles(takeSnapshot(directory)),
    ]) {
      expect(() => readPlan(files)).to.throw("M001-ROADMAP.md: it is binary or UTF-16");
    }
  });
});

describe("id collisions", () => {
  const findCollisionsAfter = (...changes) =>
    findIdCollisions(parsePlanSnapshot(applyChanges(readFixtureSnapshot(), ...changes)));
  const appendText = (path, text) => replaceText(path, /$/, text);

  it("are reported with their lines and a repair", () => {
    expect(
      findCollisionsAfter(
        appendText(ROADMAP, "- [ ] **S04: Tags**\n"),
        replaceText(SLICE_PLAN, "## Files", "- [ ] **T03: Sort**\n\n## Files"),
        appendText("DECISIONS.md", "| D002 | M002 | api | Cache | Redis | Fast | Yes | human |\n"),
      ),
    ).to.deep.equal([
      { path: ROADMAP, id: "S04", lines: [16, 18], repair: "change S04 on line 18 to S05" },
      {
        path: SLICE_PLAN,
        id: "T03",
        lines: [22, 27],
        repair: "change T03 on line 27 to T04, and rename the task files that go with it",
      },
      { path: "DECISIONS.md", id: "D002", lines: [6, 7], repair: "change D002 on line 7 to D003" },
    ]);
  });

  it("exclude an item that is only described twice", () => {
    expect(
      findCollisionsAfter(
        appendText(ROADMAP, "\n## Sign-off\n\n- [ ] **S01: checked by hand**\n"),
        appendText(SLICE_PLAN, "\n### T02: The route in detail\n"),
        appendText("DECISIONS.md", "\n## D002 — Why REST\n"),
      ),
    ).to.deep.equal([]);
  });
});

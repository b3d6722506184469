import { expect } from "chai";
import * as fc from "fast-check";
import { isGsdError } from "../../src/system/errors.ts";
import { deferToMilestone } from "../../src/plan/draft.ts";
import { injectTask } from "../../src/plan/inject.ts";
import { splitLines } from "../../src/plan/markdown.ts";
import { catchMergeConflict } from "../../src/plan/merge/conflict.ts";
import { getMergeFormat } from "../../src/plan/merge/formats.ts";
import { mergePlanFile } from "../../src/plan/merge/merge.ts";
import { spliceLines } from "../../src/plan/splice.ts";
import { addReplanTrigger } from "../../src/plan/trigger.ts";
import { listCorpusTrees, readPlanTexts } from "../support/plans.ts";
import {
  applyFileEdits,
  formatCaptureId,
  applyChanges,
  addDecision,
  FIXTURE_NAMES,
  injectCapture,
} from "./support.ts";
import {
  SLICE_PLAN,
  replaceText,
  ROADMAP,
  SLICE_DIRECTORY,
  formatTasks,
  markChecked,
  writeFile,
} from "./support.ts";
import { parsePlanSnapshot, readFixtureSnapshot } from "../support/plan-snapshots.ts";

/** Returns the merged text, or the conflict error. */
const mergeText = (path, base, ours, theirs) =>
  catchMergeConflict(() => mergePlanFile(getMergeFormat(path), { base, ours, theirs }).text);

const mergeChanges = (baseSnapshot, path, ours, theirs) =>
  mergeText(path, baseSnapshot[path] ?? "", ours(baseSnapshot)[path], theirs(baseSnapshot)[path]);

const composeChanges =
  (...changes) =>
  (state) =>
    applyChanges(state, ...changes);

describe("merging a plan file", () => {
  const [nested, flat, headings] = ["nested", "flat", "headings"].map(readFixtureSnapshot);
  const tableRoadmapPath = "phases/02-tide-charts/02-ROADMAP.md";
  const headingRoadmapPath = "milestones/M001/M001-ROADMAP.md";
  const createCapture = (captureNumber) => ({
    id: formatCaptureId(captureNumber),
    text: "Two\nlines",
    rationale: "Why",
  });
  const addTrigger = (captureNumber) => (state) =>
    applyFileEdits(
      state,
      addReplanTrigger(parsePlanSnapshot(state).slice, {
        ...createCapture(captureNumber),
        triggeredAt: "now",
      }),
    );
  const deferCapture = (captureNumber) => (state) =>
    applyFileEdits(
      state,
      deferToMilestone(parsePlanSnapshot(state), "M003", [createCapture(captureNumber)]),
    );
  const checkboxSnapshot = replaceText(
    SLICE_PLAN,
    "- `npm test -- recipes`",
    "- [ ] one\n- [ ] two",
  )(nested);
  const notesSnapshot = replaceText(SLICE_PLAN, "## Files Likely Touched", "## Notes")(nested);
  const noDecisionsSnapshot = replaceText("DECISIONS.md", /\| D.*\n/g, "")(nested);
  const addSlice = (title) => replaceText(ROADMAP, /$/, `\n- [ ] **${title}**\n`);
  const removeT03 = replaceText(SLICE_PLAN, /- \[ \] \*\*T03[^#]*/, "");

  for (const [description, baseSnapshot, path, ours, theirs] of [
    [
      "check marks of checkbox slices",
      nested,
      ROADMAP,
      markChecked("S02", ROADMAP),
      markChecked("S03", ROADMAP),
    ],
    [
      "check marks in a table",
      flat,
      tableRoadmapPath,
      replaceText(tableRoadmapPath, "⬜ | A chart is", "✅ | A chart is"),
      replaceText(tableRoadmapPath, "⬜ | A chart f", "✅ | A chart f"),
    ],
    [
      "check marks of headings",
      headings,
      headingRoadmapPath,
      replaceText(headingRoadmapPath, "Lending", "Lending ✓"),
      replaceText(headingRoadmapPath, "Labels", "Labels (Complete)"),
    ],
    [
      "check marks of other checkboxes",
      checkboxSnapshot,
      SLICE_PLAN,
      replaceText(SLICE_PLAN, "[ ] one", "[x] one"),
      replaceText(SLICE_PLAN, "[ ] two", "[x] two"),
    ],
    ["slices with different ids", nested, ROADMAP, addSlice("S05: A"), addSlice("S06: B")],
    [
      "two captures with one text",
      nested,
      SLICE_PLAN,
      injectCapture(1, "Fix T04"),
      injectCapture(2, "Fix T04"),
    ],
    [
      "a task after an edited section",
      notesSnapshot,
      SLICE_PLAN,
      injectCapture(1, "A"),
      replaceText(SLICE_PLAN, "store.ts", "db.ts"),
    ],
    ["a removed task beside a checked one", nested, SLICE_PLAN, markChecked("T02"), removeT03],
    [
      "the first decisions",
      noDecisionsSnapshot,
      "DECISIONS.md",
      addDecision("A"),
      addDecision("B"),
    ],
    [
      "new triggers",
      nested,
      `${SLICE_DIRECTORY}/S02-REPLAN-TRIGGER.md`,
      addTrigger(1),
      addTrigger(2),
    ],
    [
      "additions to a draft",
      deferCapture(3)(nested),
      "milestones/M003/M003-CONTEXT-DRAFT.md",
      deferCapture(1),
      deferCapture(2),
    ],
    [
      "a change of line ends",
      nested,
      SLICE_PLAN,
      markChecked("T02"),
      replaceText(SLICE_PLAN, /\n/g, "\r\n"),
    ],
  ]) {
    it(`merges ${description}`, () => {
      expect(mergeChanges(baseSnapshot, path, ours, theirs)).to.equal(
        applyChanges(baseSnapshot, ours, theirs)[path],
      );
    });
  }

  it("merges a rewrite that one side extended", () => {
    const changeGoal = replaceText(SLICE_PLAN, "REST.", "gRPC.");
    const changeGoalAndFormat = composeChanges(
      changeGoal,
      replaceText(SLICE_PLAN, "JSON.", "XML."),
    );
    expect(mergeChanges(nested, SLICE_PLAN, changeGoal, changeGoalAndFormat)).to.equal(
      changeGoalAndFormat(nested)[SLICE_PLAN],
    );
  });

  it("makes one draft of two new ones", () => {
    const path = "milestones/M003/M003-CONTEXT-DRAFT.md";
    const getNonEmptyLines = (text) => splitLines(text).filter(Boolean);
    expect(
      getNonEmptyLines(mergeChanges(nested, path, deferCapture(1), deferCapture(2))),
    ).to.deep.equal(getNonEmptyLines(applyChanges(nested, deferCapture(1), deferCapture(2))[path]));
  });

  it("keeps one task for a capture that both sides injected under different ids", () => {
    const theirs = composeChanges(injectCapture(2, "B"), injectCapture(1, "A"), markChecked("T05"));
    const text = mergeChanges(nested, SLICE_PLAN, injectCapture(1, "A"), theirs);
    expect(formatTasks(writeFile(SLICE_PLAN, text)(nested)).slice(3)).to.deep.equal([
      "- T06 B",
      "x T04 A",
    ]);
  });

  const addTask = (body) =>
    replaceText(SLICE_PLAN, "## Files", `- [ ] **T04: Schema**\n  ${body}\n\n## Files`);
  const rewordT03 = replaceText(SLICE_PLAN, "API guide", "manual");
  for (const [path, ours, theirs, cause] of [
    [ROADMAP, addSlice("S05: A"), addSlice("S05: B"), "both sides added a different S05"],
    [
      SLICE_PLAN,
      addTask("One way"),
      addTask("Another"),
      "both sides added T04 with different content",
    ],
    [SLICE_PLAN, removeT03, rewordT03, "one side removed T03 and the other changed it"],
    [SLICE_PLAN, markChecked("T03"), rewordT03, "one side completed T03 and the other changed it"],
    [
      SLICE_PLAN,
      replaceText(SLICE_PLAN, "REST.", "gRPC."),
      replaceText(SLICE_PLAN, "JSON.", "XML."),
      "both sides changed the same lines",
    ],
  ]) {
    it(`conflicts when ${cause}`, () => {
      expect(mergeChanges(nested, path, ours, theirs).message).to.equal(cause);
      expect(mergeChanges(nested, path, theirs, ours).message).to.equal(cause);
    });
  }

  it("merges check marks, tasks and decisions in every real plan", function () {
    if (listCorpusTrees().length === 0) this.skip();
    for (const baseSnapshot of listCorpusTrees().map(({ plan }) => readPlanTexts(plan))) {
      const slices = parsePlanSnapshot(baseSnapshot).milestones.flatMap(
        (milestone) => milestone.slices,
      );
      for (const slice of slices.filter(({ tasks }) => tasks.length > 1)) {
        const createSideText = (captureNumber) =>
          injectTask(slice, createCapture(captureNumber)).edit.after.replace(
            new RegExp(`^- \\[(.)\\](?= \\*\\*${slice.tasks[captureNumber].id})`, "m"),
            (_, checkMark) => (checkMark === " " ? "- [x]" : "- [ ]"),
          );
        const path = slice.path("PLAN");
        const getCheckStates = (text) =>
          getMergeFormat(path)
            .parseItems(text)
            .map(({ isChecked }) => isChecked);
        expect(
          getCheckStates(mergeText(path, baseSnapshot[path], createSideText(0), createSideText(1))),
          path,
        ).to.deep.equal([
          ...slice.tasks.map(({ isChecked }, index) => isChecked !== index < 2),
          ...[false, false],
        ]);
      }
      if (!baseSnapshot["DECISIONS.md"]) continue;
      expect(
        mergeChanges(baseSnapshot, "DECISIONS.md", addDecision("A"), addDecision("B")),
      ).to.equal(applyChanges(baseSnapshot, addDecision("A"), addDecision("B"))["DECISIONS.md"]);
    }
  });
});

describe("any two sides of a plan file", () => {
  const stepArbitrary = fc.record({
    kind: fc.constantFrom("add", "add", "tick", "insert", "reword", "delete"),
    lineOffset: fc.nat(40),
  });
  const stepsArbitrary = fc.array(stepArbitrary, { maxLength: 4 });
  const stripIds = (line) => line.replace(/\b[TD]?\d+\b|(?<=\[)[x ](?=\])/g, "");
  const getNormalizedLines = (text) => splitLines(text).map(stripIds).filter(Boolean);

  /**
   * Applies `steps` to the file `path`. Each step writes a unique word, numbered from
   * `firstNumber`.
   */
  const applySteps = (baseSnapshot, path, steps, firstNumber) =>
    steps.reduce((state, { kind, lineOffset }, index) => {
      const word = `word${firstNumber + index}`;
      if (kind === "add")
        return (
          path === "DECISIONS.md" ? addDecision(word) : injectCapture(firstNumber + index, word)
        )(state);
      const lines = splitLines(state[path]);
      const lineIndex = lineOffset % Math.max(lines.length - 1, 1);
      const replacement = {
        tick: [lines[lineIndex].replace("[ ]", "[x]")],
        insert: [word, lines[lineIndex]],
        reword: [`${lines[lineIndex]} ${word}`],
        delete: [],
      }[kind];
      return writeFile(
        path,
        spliceLines(state[path], lineIndex, lineIndex + 1, replacement),
      )(state);
    }, baseSnapshot);

  async function assertForAllSides(assertSides) {
    const predicate = (name, isDecisions, sharedSteps, ourSteps, theirSteps) => {
      const baseSnapshot = readFixtureSnapshot(name);
      const path = isDecisions
        ? "DECISIONS.md"
        : parsePlanSnapshot(baseSnapshot).slice.path("PLAN");
      const commonSnapshot = applySteps(baseSnapshot, path, sharedSteps, 100);
      const [ours, theirs] = [
        applySteps(commonSnapshot, path, ourSteps, 200),
        applySteps(commonSnapshot, path, theirSteps, 300),
      ];
      assertSides({
        path,
        base: baseSnapshot[path],
        ours: ours[path],
        theirs: theirs[path],
        steps: [...sharedSteps, ...ourSteps, ...theirSteps],
      });
    };
    await fc.assert(
      fc.property(
        fc.constantFrom(...FIXTURE_NAMES),
        fc.boolean(),
        stepsArbitrary,
        stepsArbitrary,
        stepsArbitrary,
        predicate,
      ),
      {
        seed: 11,
        numRuns: 500,
      },
    );
  }

  it("give the changed side when the other did nothing, or did the same", async () => {
    await assertForAllSides(({ path, base, ours }) => {
      expect(mergeText(path, base, ours, base)).to.equal(ours);
      expect(mergeText(path, base, base, ours)).to.equal(ours);
      expect(mergeText(path, base, ours, ours)).to.equal(ours);
    });
  });

  it("always merge when they only check boxes and add items", async () => {
    await assertForAllSides(({ path, base, ours, theirs, steps: allSteps }) => {
      if (allSteps.some(({ kind }) => kind !== "add" && kind !== "tick")) return;
      expect(mergeText(path, base, ours, theirs)).to.be.a("string");
    });
  });

  it("merge with no line lost and no id used twice, to the same lines in either order", async () => {
    await assertForAllSides(({ path, base, ours, theirs }) => {
      const [result, reversedResult] = [
        mergeText(path, base, ours, theirs),
        mergeText(path, base, theirs, ours),
      ];
      if (isGsdError(result) || isGsdError(reversedResult)) return;
      const addedLines = [ours, theirs]
        .flatMap(getNormalizedLines)
        .filter((line) => !getNormalizedLines(base).includes(line));
      expect(getNormalizedLines(result)).to.include.members(addedLines);
      expect(getNormalizedLines(result).sort()).to.deep.equal(
        getNormalizedLines(reversedResult).sort(),
      );
      const ids = getMergeFormat(path)
        .parseItems(result)
        .map(({ id }) => id);
      expect(ids).to.deep.equal([...new Set(ids)]);
    });
  });
});

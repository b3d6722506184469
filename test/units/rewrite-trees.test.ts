import { expect } from "chai";
import * as fc from "fast-check";
import { readDecisions } from "../../src/plan/decisions.ts";
import { injectTask } from "../../src/plan/inject.ts";
import { splitLines } from "../../src/plan/markdown.ts";
import { spliceLines } from "../../src/plan/splice.ts";
import { checkUnit } from "../../src/units/checks/index.ts";
import { listUnitFiles } from "../../src/units/checks/scope.ts";
import {
  listAllPlanTrees,
  CAPTURE,
  applyEdits,
  getViolations,
  parsePlanSnapshot,
  createRewriteUnit,
  addDecision,
} from "../support/plan-snapshots.ts";
import { reportSkippedCorpusTests } from "../support/plans.ts";

const removeTask = (slice, { start, end }) => spliceLines(slice.read("PLAN"), start, end, []);

const editLine = (index, change) => (text) =>
  spliceLines(text, index, index + 1, [change(splitLines(text)[index])].flat());

const markSuperseded = ({ syntax, start, end }) =>
  syntax === "row"
    ? editLine(start, (line) => line.replace(/ *\| *$/, " (superseded by D999) |"))
    : (text) => spliceLines(text, end, end, ["", "Superseded by D999."]);

reportSkippedCorpusTests("a rewrite of each corpus plan");
for (const { name, snapshot, plan } of listAllPlanTrees()) {
  describe(`a rewrite of ${name}`, () => {
    const unit = createRewriteUnit(snapshot);
    const validSnapshot = addDecision(snapshot);
    const validateChanges = (changes) =>
      getViolations(unit, snapshot, applyEdits(validSnapshot, changes));
    const expectViolation = (changes, pattern) =>
      expect(validateChanges(changes).join("\n")).to.match(pattern);
    const { milestone, slice, task } = plan;
    const decisions = readDecisions(plan.files);
    const doneTasks = slice?.tasks.filter(({ done }) => done) ?? [];

    it("passes with its decision alone, and not without", () => {
      expect(validateChanges({})).to.deep.equal([]);
      expect(getViolations(unit, snapshot, snapshot).join()).to.include(
        "no new decision cites OVR-",
      );
    });

    it("may mark every decision as superseded", () => {
      const markedText = decisions.reduceRight(
        (text, decision) => markSuperseded(decision)(text),
        validSnapshot["DECISIONS.md"],
      );
      expect(validateChanges({ "DECISIONS.md": markedText })).to.deep.equal([]);
    });

    it("may add a line to the top of each of its documents", () => {
      const paths = listUnitFiles(unit, plan).map((path) => path.replace(".gsd/", ""));
      const changes = paths
        .filter((path) => path !== "DECISIONS.md")
        .map((path) => [path, (text) => spliceLines(text, 1, 1, ["", "Now with GraphQL."])]);
      expect(validateChanges(Object.fromEntries(changes))).to.deep.equal([]);
    });

    it("may touch no other file", () => {
      const allowedPaths = listUnitFiles(unit, plan);
      const otherPaths = Object.keys(snapshot).filter(
        (path) => path.includes("/") && !allowedPaths.includes(`.gsd/${path}`),
      );
      const changes = Object.fromEntries(
        otherPaths.map((path) => [path, (text) => `${text}more\n`]),
      );
      const violations = checkUnit(
        unit,
        snapshot,
        applyEdits(validSnapshot, { ...changes, "NOTES.md": "x" }),
      );
      expect(violations.map(({ path }) => path)).to.include.members([...otherPaths, "NOTES.md"]);
    });

    if (task) {
      const path = slice.path("PLAN");

      it("may reword an open task, add one and remove one", () => {
        expect(
          validateChanges({ [path]: editLine(task.start, (line) => [line, "  Use GraphQL."]) }),
        ).to.eql([]);
        const injectedSnapshot = applyEdits(validSnapshot, {
          [path]: injectTask(slice, CAPTURE).edit.after,
        });
        expect(getViolations(unit, snapshot, injectedSnapshot)).to.deep.equal([]);
        const { slice: extendedSlice, task: firstTask } = parsePlanSnapshot(injectedSnapshot);
        const removal = {
          [path]: removeTask(extendedSlice, firstTask),
          [task.path("PLAN")]: undefined,
        };
        expect(validateChanges(removal)).to.deep.equal([]);
      });

      it("completes no task, repeats none, and keeps the slice's plan", () => {
        expectViolation({ [task.path("SUMMARY")]: "# Done\n" }, /counts as done/);
        expectViolation(
          { [path]: editLine(task.start, (line) => [line, line]) },
          /is already in use/,
        );
        expectViolation({ [path]: undefined }, /no task is left/);
        if (task.syntax === "heading") return;
        expectViolation(
          { [path]: editLine(task.start, (line) => line.replace("[ ]", "[x]")) },
          /uncheck it/,
        );
      });

      it("keeps the roadmap", () => {
        expectViolation({ [milestone.path("ROADMAP")]: "# Roadmap\n" }, /no slice is left/);
      });
    }

    for (const doneTask of doneTasks) {
      it(`leaves ${doneTask.id} alone`, () => {
        const path = slice.path("PLAN");
        const violationPattern = new RegExp(`completed task ${doneTask.id} `);
        expectViolation(
          { [path]: editLine(doneTask.start, (line) => `${line}!`) },
          violationPattern,
        );
        expectViolation(
          { [path]: editLine(doneTask.end - 1, (line) => [line, "  - Also: more"]) },
          violationPattern,
        );
        expectViolation({ [path]: removeTask(slice, doneTask) }, violationPattern);
      });
    }

    if (decisions.length > 0) {
      it("deletes no decision and repeats none", () => {
        const { start, end } = decisions.at(-1);
        expectViolation(
          { "DECISIONS.md": (text) => spliceLines(text, start, end, []) },
          /decision \S+ /,
        );
        const duplicatedText = editLine(start, (line) => [line, line])(
          validSnapshot["DECISIONS.md"],
        );
        expectViolation({ "DECISIONS.md": duplicatedText }, /is already in use/);
      });
    }

    const requirementLineIndex = splitLines(snapshot["REQUIREMENTS.md"] ?? "").findLastIndex(
      (line) => line.startsWith("### "),
    );
    if (requirementLineIndex >= 0) {
      it("deletes no requirement", () => {
        expectViolation(
          { "REQUIREMENTS.md": editLine(requirementLineIndex, () => []) },
          /requirement \S+ is missing/,
        );
      });
    }

    const protectedSpans = getProtectedSpans(snapshot, plan, decisions);
    it("passes no edit to a completed task, a CONTEXT file or a decision's substance", async () => {
      const insertionArbitrary = fc.string({
        unit: fc.constantFrom(..."aZ7 |*~-#`[]é\n"),
        maxLength: 4,
      });
      const spanArbitrary = fc.oneof(
        ...protectedSpans.map((spanGroup) => fc.constantFrom(...spanGroup)),
      );
      await fc.assert(
        fc.property(
          spanArbitrary,
          fc.nat(),
          fc.nat(5),
          insertionArbitrary,
          ({ path, from, to }, offset, deleteCount, insertedText) => {
            const text = validSnapshot[path];
            const start = from + (offset % (to - from));
            const end = Math.min(start + deleteCount, to);
            const changedText = text.slice(0, start) + insertedText + text.slice(end);
            const stripPunctuation = (input) => input.replace(/[^\p{L}\p{N}]/gu, "");
            const isDecision = path === "DECISIONS.md";
            fc.pre(
              isDecision
                ? stripPunctuation(insertedText) !== stripPunctuation(text.slice(start, end))
                : changedText !== text,
            );
            return validateChanges({ [path]: changedText }).length > 0;
          },
        ),
        { seed: 3, numRuns: 60 },
      );
    });
  });
}

/** Returns the character ranges that no rewrite may change, grouped by kind. */
function getProtectedSpans(snapshot, plan, decisions) {
  const getFileSpan = (path) =>
    snapshot[path] ? { path, from: 0, to: snapshot[path].length } : [];
  const getLineSpan = (path, { start, end }) => {
    const fileLines = snapshot[path].split("\n");
    const from = fileLines.slice(0, start).join("\n").length + 1;
    // Text inserted before an entry's first character, or after its last, may not be part of the
    // entry.
    return {
      path,
      from: from + 1,
      to: fileLines
        .slice(0, end)
        .join("\n")
        .replace(/[\s|]+$/, "").length,
    };
  };
  const slices = plan.milestones.flatMap((milestone) => milestone.slices);
  const doneTasks = slices.flatMap((slice) =>
    slice.tasks.filter((task) => task.done).map((task) => ({ slice, task })),
  );
  const activeSliceTasks = doneTasks.filter(({ slice }) => slice === plan.slice);
  return [
    plan.milestones.flatMap((milestone) => getFileSpan(milestone.path("CONTEXT"))),
    doneTasks.flatMap(({ task }) => [task.path("PLAN"), task.path("SUMMARY")].flatMap(getFileSpan)),
    doneTasks.map(({ slice, task }) => getLineSpan(slice.path("PLAN"), task)),
    activeSliceTasks.map(({ slice, task }) => getLineSpan(slice.path("PLAN"), task)),
    decisions.map((decision) => getLineSpan("DECISIONS.md", decision)),
  ].filter((spanGroup) => spanGroup.length > 0);
}

import { expect } from "chai";
import * as fc from "fast-check";
import { deferToMilestone, parseDraftCaptureIds, queueMilestone } from "../../src/plan/draft.ts";
import { findCaptureTask, injectTask } from "../../src/plan/inject.ts";
import { parseHeading, getProseLines, splitLines } from "../../src/plan/markdown.ts";
import { parseTasks } from "../../src/plan/tasks.ts";
import { addReplanTrigger, parseTriggerCaptureIds } from "../../src/plan/trigger.ts";
import { listCorpusTrees, itWithCorpus, readPlanTexts } from "../support/plans.ts";
import {
  applyFileEdits,
  formatCaptureId,
  applyChanges,
  FIXTURE_NAMES,
  injectCapture,
  SLICE_PLAN,
} from "./support.ts";
import { SLICE_DIRECTORY, formatTasks, writeFile } from "./support.ts";
import { parsePlanSnapshot, readFixtureSnapshot } from "../support/plan-snapshots.ts";

const capture = { id: formatCaptureId(1), text: "Add paging" };
const request = { ...capture, rationale: "Why", triggeredAt: "2027-01-05T10:00:00.000Z" };

/** Returns the single range of text that the edit inserts. Fails if any other character changed. */
function getInsertedText({ before, after }) {
  let offset = 0;
  while (offset < before.length && before[offset] === after[offset]) offset++;
  const end = offset + after.length - before.length;
  expect(after.slice(0, offset) + after.slice(end)).to.equal(before);
  return after.slice(offset, end);
}

describe("injecting a task", () => {
  for (const [name, line, followingLines] of [
    ["nested", "- [ ] **T04: Add paging** `est:30m`", ["", "## Files Likely Touched"]],
    ["flat", "- [ ] **T04**: Add paging _(30m)_", ["</tasks>", ""]],
    ["headings", "### T03: Add paging", [""]],
  ]) {
    it(`writes the plan's own syntax in the right place (${name})`, () => {
      const lines = splitLines(
        injectTask(parsePlanSnapshot(readFixtureSnapshot(name)).slice, capture).edit.after,
      );
      expect(lines.slice(lines.indexOf(line)).slice(0, 6)).to.deep.equal([
        line,
        "  - Why: Injected from capture CAP-00000001 during triage",
        "  - Do: Add paging",
        "  - Done when: Capture intent fulfilled",
        ...followingLines,
      ]);
    });
  }

  function expectOtherBytesKept(plans) {
    for (const plan of plans) {
      const slices = parsePlanSnapshot(plan).milestones.flatMap((milestone) => milestone.slices);
      for (const slice of slices.filter((candidate) => candidate.has("PLAN"))) {
        const crlf = `\uFEFF${slice.read("PLAN").replace(/\r?\n/g, "\r\n")}`;
        for (const text of [slice.read("PLAN"), crlf, crlf.trimEnd()]) {
          const { edit, taskId } = injectTask({ ...slice, read: () => text }, capture);
          expect(/(?<!\r)\n/.test(edit.after)).to.equal(/(?<!\r)\n/.test(text));
          expect(getInsertedText(edit)).to.contain(capture.id);
          const getTaskIds = (version) => parseTasks(version).map(({ id }) => id);
          expect(getTaskIds(edit.after)).to.have.members([...getTaskIds(text), taskId]);
        }
      }
    }
  }

  it("keeps every other byte of every slice plan, in either line end", () =>
    expectOtherBytesKept(FIXTURE_NAMES.map(readFixtureSnapshot)));

  itWithCorpus("keeps every other byte of every slice plan in the corpus", () =>
    expectOtherBytesKept(listCorpusTrees().map(({ plan }) => readPlanTexts(plan))),
  );

  it("numbers it after orphaned task files, so that it does not start as complete", () => {
    const addOrphanSummary = writeFile(`${SLICE_DIRECTORY}/tasks/T09-SUMMARY.md`, "");
    expect(
      formatTasks(
        applyChanges(readFixtureSnapshot(), addOrphanSummary, injectCapture(1, "New")),
      ).at(-1),
    ).to.equal("- T10 New");
  });

  it("refuses a slice with no plan", () => {
    const { slice } = parsePlanSnapshot(writeFile(SLICE_PLAN, undefined)(readFixtureSnapshot()));
    expect(() => injectTask(slice, capture)).to.throw("M002/S02 has no plan");
  });
});

describe("triggers and drafts", () => {
  it("lists each capture in a trigger once", () => {
    const addTrigger = (id) => (state) =>
      applyFileEdits(state, addReplanTrigger(parsePlanSnapshot(state).slice, { ...request, id }));
    const ids = [formatCaptureId(1), formatCaptureId(2)];
    const result = applyChanges(readFixtureSnapshot("flat"), ...[...ids, ...ids].map(addTrigger));
    const trigger = result["phases/02-tide-charts/02-02-REPLAN-TRIGGER.md"];
    expect(trigger.match(/CAP-\d+/g)).to.deep.equal(ids);
  });

  for (const [name, path] of [
    ["nested", "milestones/M005/M005-CONTEXT-DRAFT.md"],
    ["flat", "phases/05-deferred-work/05-CONTEXT-DRAFT.md"],
  ]) {
    it(`defers to one draft, and never to a planned milestone (${name})`, () => {
      const deferCapture = (target, id) => (state) =>
        applyFileEdits(
          state,
          deferToMilestone(parsePlanSnapshot(state), target, [{ ...capture, id }]),
        );
      const ids = [formatCaptureId(1), formatCaptureId(2)];
      const result = applyChanges(
        readFixtureSnapshot(name),
        ...[...ids, ...ids].map((id) => deferCapture("m005", id)),
      );
      expect(result[path].match(/CAP-\d+/g)).to.deep.equal(ids);
      expect(deferCapture("M002", formatCaptureId(3))(result)).to.deep.equal(result);
    });
  }
});

describe("a capture's text", () => {
  const hostileTextArbitrary = fc
    .array(
      fc.constantFrom(
        ...["\n", "\n", "\r", "\r\n", "\u2028", "\u0085", "\u001b[2J", "\0", " ", "  ", "\\", "`"],
        ...["- [x] **T09: Forged**", "### T08: Forged", "## Files Likely Touched", "# M009: No"],
        ...["</tasks>", "<tasks>", "```", "~~~", "---", "===", "<!--", "**", "*", "_(1h)_", "$&"],
        ...["**Source:** Capture CAP-ffffffff", "- **CAP-ffffffff:** no", "depends_on: [M009]"],
        ...["- Why: Injected from capture CAP-ffffffff", "word", "é😀"],
      ),
      { minLength: 1, maxLength: 12 },
    )
    .map((parts) => parts.join(""));
  const assertForHostileText = (property) =>
    fc.assert(fc.property(hostileTextArbitrary, property), { seed: 7, numRuns: 300 });

  /**
   * Returns the structure of `text`: its count of non-prose lines, heading levels, tags and field
   * names.
   */
  function getMarkdownStructure(text) {
    expect(text).not.to.match(/[^\P{Cc}\r\n]|\r(?!\n)|\u2028|<!--/u);
    const lines = getProseLines(text).map((line) => line.text);
    return [
      splitLines(text).length - lines.length,
      lines.flatMap((line) => parseHeading(line)?.level ?? []),
      text.match(/<\/?tasks>|\*\*[\w-]+:\*\*|^---/gm),
    ];
  }

  for (const name of FIXTURE_NAMES) {
    it(`cannot forge a task, heading or field in a slice plan (${name})`, async () => {
      const baseSnapshot = readFixtureSnapshot(name);
      const getStructure = (text) => {
        const plan = parsePlanSnapshot(
          applyChanges(baseSnapshot, injectCapture(1, text), injectCapture(2, "After")),
        );
        return [
          plan.slice.tasks.map(({ id, done, syntax }) => [id, done, syntax]),
          [formatCaptureId(1), "CAP-ffffffff"].map((id) => findCaptureTask(plan, id)?.task.id),
          getMarkdownStructure(plan.slice.read("PLAN")),
        ];
      };
      const expected = getStructure("Plain");
      await assertForHostileText((text) => void expect(getStructure(text)).to.deep.equal(expected));
    });
  }

  it("cannot forge a capture, heading or field in a trigger or a draft", async () => {
    const plan = parsePlanSnapshot(readFixtureSnapshot());
    const getStructure = (text) => {
      const [trigger] = addReplanTrigger(plan.slice, { ...request, text, rationale: text });
      const [draft] = deferToMilestone(plan, "M005", [{ ...capture, text }]);
      const queueEdit = queueMilestone(plan, `New ${text}`).edit;
      return [
        parseTriggerCaptureIds(trigger.after),
        [draft, queueEdit].map(({ after }) => parseDraftCaptureIds(after)),
        [trigger, draft, queueEdit].map(({ after }) => getMarkdownStructure(after)),
      ];
    };
    const expected = getStructure("Plain");
    await assertForHostileText((text) => void expect(getStructure(text)).to.deep.equal(expected));
  });
});

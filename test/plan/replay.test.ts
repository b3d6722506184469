import { expect } from "chai";
import { deferToMilestone } from "../../src/plan/draft.ts";
import { diffSnapshots, invertEdits, createSnapshotFiles } from "../../src/plan/files.ts";
import { replayPlanEdits } from "../../src/plan/merge/replay.ts";
import { addReplanTrigger } from "../../src/plan/trigger.ts";
import {
  applyFileEdits,
  formatCaptureId,
  applyChanges,
  addDecision,
  formatDecisions,
  FIXTURE_NAMES,
} from "./support.ts";
import {
  injectCapture,
  SLICE_PLAN,
  replaceText,
  applyRewrite,
  ROADMAP,
  SLICE_DIRECTORY,
  formatTasks,
} from "./support.ts";
import { markChecked, writeFile } from "./support.ts";
import { parsePlanSnapshot, readFixtureSnapshot } from "../support/plan-snapshots.ts";

const baseSnapshot = readFixtureSnapshot();
const getEdits = (...changes) =>
  diffSnapshots(baseSnapshot, applyChanges(baseSnapshot, ...changes));
const getReplayConflicts = (targetSnapshot, edits) =>
  replayPlanEdits(createSnapshotFiles(targetSnapshot), edits).conflicts;

function replayCleanly(targetSnapshot, edits) {
  const result = replayPlanEdits(createSnapshotFiles(targetSnapshot), edits);
  expect(result.conflicts).to.equal(undefined);
  for (const { path, before } of result.edits) expect(before).to.equal(targetSnapshot[path]);
  return applyFileEdits(targetSnapshot, result.edits);
}

describe("replaying a rewrite", () => {
  const addTask = replaceText(
    SLICE_PLAN,
    "## Files",
    "- [ ] **T04: Write the schema**\n\n## Files",
  );
  const addTaskPlan = writeFile(
    `${SLICE_DIRECTORY}/tasks/T04-PLAN.md`,
    "# T04: Write the schema\n",
  );

  it("gives the same bytes on the plan that it was made on, and nothing the second time", () => {
    const edits = getEdits(applyRewrite, addTask, addTaskPlan);
    expect(replayPlanEdits(createSnapshotFiles(baseSnapshot), edits)).to.deep.equal({ edits });
    expect(
      replayPlanEdits(createSnapshotFiles(applyFileEdits(baseSnapshot, edits)), edits),
    ).to.deep.equal({ edits: [] });
  });

  it("keeps checked boxes and injected tasks next to its changes", () => {
    const retitle = replaceText(SLICE_PLAN, "Document the endpoint", "Document the query");
    const localChanges = [markChecked("T02"), injectCapture(1, "Paginate")];
    const result = replayCleanly(applyChanges(baseSnapshot, ...localChanges), getEdits(retitle));
    expect(result).to.deep.equal(applyChanges(baseSnapshot, retitle, ...localChanges));
  });

  it("gives its decision the next free id, wherever it cites it", () => {
    const targetSnapshot = applyChanges(baseSnapshot, addDecision("Redis"));
    const result = replayCleanly(targetSnapshot, getEdits(applyRewrite));
    expect(result).to.deep.equal(applyRewrite(targetSnapshot));
    expect(replayCleanly(result, getEdits(applyRewrite))).to.deep.equal(result);
  });

  it("moves a task's plan along with the task", () => {
    const targetSnapshot = applyChanges(baseSnapshot, injectCapture(1, "Paginate"));
    const result = replayCleanly(targetSnapshot, getEdits(addTask, addTaskPlan));
    expect(formatTasks(result).slice(3)).to.deep.equal([
      "- T04 Paginate",
      "- T05 Write the schema",
    ]);
    expect(result[`${SLICE_DIRECTORY}/tasks/T05-PLAN.md`]).to.equal("# T05: Write the schema\n");
    expect(result).not.to.have.property(`${SLICE_DIRECTORY}/tasks/T04-PLAN.md`);
    expect(replayCleanly(result, getEdits(addTask, addTaskPlan))).to.deep.equal(result);
  });

  it("never gives a task the id of a leftover summary", () => {
    const targetSnapshot = applyChanges(
      baseSnapshot,
      writeFile(`${SLICE_DIRECTORY}/tasks/T04-SUMMARY.md`, "Old work\n"),
    );
    expect(formatTasks(replayCleanly(targetSnapshot, getEdits(addTask))).at(-1)).to.equal(
      "- T05 Write the schema",
    );
  });

  it("writes in the line ends and byte order mark of the files here", () => {
    const addBomAndCrlf = (snapshot) =>
      Object.fromEntries(
        Object.entries(snapshot).map(([path, text]) => [
          path,
          `\uFEFF${text.replaceAll("\n", "\r\n")}`,
        ]),
      );
    expect(replayCleanly(addBomAndCrlf(baseSnapshot), getEdits(applyRewrite))).to.deep.equal(
      addBomAndCrlf(applyRewrite(baseSnapshot)),
    );
  });

  const taskPlan = `${SLICE_DIRECTORY}/tasks/T02-PLAN.md`;
  const addSummary = writeFile(`${SLICE_DIRECTORY}/tasks/T02-SUMMARY.md`, "Done\n");
  for (const [description, localChange, replayedChange, cause] of [
    [
      "a task checked here",
      markChecked("T02"),
      applyRewrite,
      "completed T02 and the other changed it",
    ],
    ["a task with a summary here", addSummary, applyRewrite, "T02 is complete in the current plan"],
    [
      "the plan of a task checked here",
      markChecked("T02"),
      writeFile(taskPlan, "New\n"),
      "T02 is complete",
    ],
    [
      "a slice checked here",
      markChecked("S02", ROADMAP),
      addTask,
      "S02 is complete in the current plan",
    ],
    [
      "a task reworded here",
      replaceText(SLICE_PLAN, "REST route", "URL"),
      applyRewrite,
      "both sides changed T02",
    ],
    [
      "a goal reworded here",
      replaceText(SLICE_PLAN, "Serve the", "Send the"),
      applyRewrite,
      "the same lines",
    ],
    [
      "a file removed here",
      writeFile(taskPlan, undefined),
      writeFile(taskPlan, "New\n"),
      "does not exist",
    ],
    [
      "a file changed here",
      writeFile(taskPlan, "New\n"),
      writeFile(taskPlan, undefined),
      "has modified",
    ],
    [
      "an override resolved here",
      addDecision("gRPC", "OVR-1a2b3c4d"),
      applyRewrite,
      "with different content",
    ],
  ]) {
    it(`conflicts over ${description}`, () => {
      expect(
        getReplayConflicts(
          applyChanges(baseSnapshot, localChange),
          getEdits(replayedChange),
        ).join(),
      ).to.contain(cause);
    });
  }
});

describe("replaying an undo", () => {
  const undoChange = (before, change, ...laterChanges) =>
    replayCleanly(
      applyChanges(before, change, ...laterChanges),
      invertEdits(diffSnapshots(before, change(before))),
    );

  for (const name of FIXTURE_NAMES) {
    it(`removes one injected task and keeps a later one (${name})`, () => {
      const before = readFixtureSnapshot(name);
      expect(undoChange(before, injectCapture(1, "First"))).to.deep.equal(before);
      const result = undoChange(before, injectCapture(1, "First"), injectCapture(2, "Second"));
      expect(formatTasks(result).slice(0, -1)).to.deep.equal(formatTasks(before));
      expect(formatTasks(result).at(-1)).to.match(/Second$/);
    });
  }

  it("reverts a rewrite and keeps the decisions made since", () => {
    const result = undoChange(baseSnapshot, applyRewrite, addDecision("Redis"));
    expect(result[SLICE_PLAN]).to.equal(baseSnapshot[SLICE_PLAN]);
    expect(formatDecisions(result)).to.deep.equal([
      ...formatDecisions(baseSnapshot),
      "D004 Pick: Redis",
    ]);
  });

  it("finds a task that a merge has renumbered", () => {
    const targetSnapshot = applyChanges(
      baseSnapshot,
      injectCapture(2, "Other"),
      injectCapture(1, "Mine"),
    );
    const result = replayCleanly(targetSnapshot, invertEdits(getEdits(injectCapture(1, "Mine"))));
    expect(result).to.deep.equal(applyChanges(baseSnapshot, injectCapture(2, "Other")));
  });

  it("refuses to remove a task that was completed since", () => {
    const targetSnapshot = applyChanges(
      baseSnapshot,
      injectCapture(1, "First"),
      markChecked("T04"),
    );
    expect(
      getReplayConflicts(targetSnapshot, invertEdits(getEdits(injectCapture(1, "First")))),
    ).to.deep.equal([`${SLICE_PLAN}: one side removed T04 and the other completed it`]);
  });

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

  it("removes one capture from a trigger, and deletes the trigger with its last capture", () => {
    const result = undoChange(baseSnapshot, addTrigger(1), addTrigger(2));
    expect(result).to.deep.equal(addTrigger(2)(baseSnapshot));
    const secondEdits = diffSnapshots(
      addTrigger(1)(baseSnapshot),
      applyChanges(baseSnapshot, addTrigger(1), addTrigger(2)),
    );
    expect(replayCleanly(result, invertEdits(secondEdits))).to.deep.equal(baseSnapshot);
  });

  it("removes one capture from a draft", () => {
    expect(undoChange(baseSnapshot, deferCapture(1))).to.deep.equal(baseSnapshot);
    expect(undoChange(baseSnapshot, deferCapture(1), deferCapture(2))).to.deep.equal(
      deferCapture(2)(baseSnapshot),
    );
  });
});

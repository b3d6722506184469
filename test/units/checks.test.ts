import { expect } from "chai";
import { queueMilestone } from "../../src/plan/draft.ts";
import { injectTask } from "../../src/plan/inject.ts";
import { addReplanTrigger } from "../../src/plan/trigger.ts";
import type { Workspace } from "../../src/transaction/workspace.ts";
import { listUnitFiles } from "../../src/units/checks/scope.ts";
import { createUnitPlanChange } from "../../src/units/outcomes.ts";
import {
  listAllPlanTrees,
  CAPTURE,
  applyEdits,
  getViolations,
  readFixtureSnapshot,
  parsePlanSnapshot,
} from "../support/plan-snapshots.ts";
import { reportSkippedCorpusTests } from "../support/plans.ts";

const NESTED = readFixtureSnapshot("nested");
const ROADMAP = "milestones/M002/M002-ROADMAP.md";
const getSliceFilePath = (kind) => `milestones/M002/slices/S02/S02-${kind}.md`;
const OTHER_CAPTURE = { id: "CAP-11112222", text: "dark mode" };

const replaceText = (pattern, replacement) => (text) => text.replace(pattern, replacement);
const applyFileEdit = (snapshot, { path, after }) => applyEdits(snapshot, { [path]: after });
const addInjectedTask = (snapshot) =>
  applyFileEdit(snapshot, injectTask(parsePlanSnapshot(snapshot).slice, CAPTURE).edit);
const addTrigger = (snapshot, capture = CAPTURE) =>
  applyFileEdit(
    snapshot,
    addReplanTrigger(parsePlanSnapshot(snapshot).slice, {
      ...capture,
      rationale: "r",
      triggeredAt: "now",
    })[0],
  );

/**
 * Returns a function that applies `changes` to `before` and returns the unit's violations, one per
 * line.
 */
const createValidator =
  (type, target, before, entries = []) =>
  (changes) =>
    getViolations({ type, target, entries }, before, applyEdits(before, changes)).join("\n");

/** Returns the ids of the unit's deferred captures that its outcomes close as scheduled. */
function listScheduledCaptureIds(unit, after) {
  const captures = unit.entries.map(({ id }) => ({ id, state: { classification: "defer" } }));
  const workspace = { liveEntries: { captures } } as Workspace;
  return createUnitPlanChange(workspace, unit, after, after)
    .outcomes.filter(({ verb }) => verb === "place")
    .map(({ id }) => id);
}

describe("replan-slice", () => {
  const replanChanges = {
    [getSliceFilePath("REPLAN")]: `For ${CAPTURE.id}.\n`,
    [getSliceFilePath("REPLAN-TRIGGER")]: undefined,
  };
  const validateChanges = createValidator("replan-slice", "M002/S02", addTrigger(NESTED), [
    CAPTURE,
  ]);

  it("must cite its capture and remove the trigger", () => {
    expect(
      validateChanges({
        ...replanChanges,
        [getSliceFilePath("PLAN")]: replaceText("REST route", "limited route"),
      }),
    ).to.equal("");
    expect(validateChanges({})).to.match(/trigger still exists.*\n.*CAP-0a0b0c0d is not cited/);
  });

  it("leaves completed tasks and other slices alone", () => {
    expect(
      validateChanges({
        ...replanChanges,
        [getSliceFilePath("PLAN")]: replaceText("Query", "Fetch"),
      }),
    ).to.include("task T01");
    expect(
      validateChanges({ ...replanChanges, [ROADMAP]: replaceText("Photo", "Video") }),
    ).to.include("may not touch");
  });

  it("is not answered by an earlier replan", () => {
    const retriggeredSnapshot = addTrigger(applyEdits(NESTED, replanChanges), OTHER_CAPTURE);
    const validateSecondReplan = createValidator("replan-slice", "M002/S02", retriggeredSnapshot, [
      OTHER_CAPTURE,
    ]);
    expect(validateSecondReplan({ [getSliceFilePath("REPLAN-TRIGGER")]: undefined })).to.include(
      `${OTHER_CAPTURE.id} is not cited`,
    );
    expect(
      validateSecondReplan({
        ...replanChanges,
        [getSliceFilePath("REPLAN")]: (text) => text + OTHER_CAPTURE.id,
      }),
    ).to.equal("");
  });

  it("needs a new record for a trigger that names no capture", () => {
    const foreignTriggerSnapshot = applyEdits(NESTED, {
      [getSliceFilePath("REPLAN")]: "Old.\n",
      [getSliceFilePath("REPLAN-TRIGGER")]: "Go.\n",
    });
    const validateForeignReplan = createValidator(
      "replan-slice",
      "M002/S02",
      foreignTriggerSnapshot,
    );
    expect(validateForeignReplan({ [getSliceFilePath("REPLAN-TRIGGER")]: undefined })).to.include(
      "is not recorded",
    );
    expect(validateForeignReplan(replanChanges)).to.equal("");
  });

  it("may remove an injected task", () => {
    const validateWithInjectedTask = createValidator(
      "replan-slice",
      "M002/S02",
      addTrigger(addInjectedTask(NESTED)),
      [CAPTURE],
    );
    expect(
      validateWithInjectedTask({
        ...replanChanges,
        [getSliceFilePath("PLAN")]: NESTED[getSliceFilePath("PLAN")],
      }),
    ).to.equal("");
  });
});

describe("quick-task", () => {
  it("changes no plan file", () => {
    const validateChanges = createValidator("quick-task", "M002/S02/T02", NESTED, [CAPTURE]);
    expect(validateChanges({ "STATE.md": "generated" })).to.equal("");
    expect(validateChanges({ "PROJECT.md": replaceText("SQLite", "files") })).to.equal(
      "PROJECT.md:6: a quick task changes no plan file; restore it exactly as it was",
    );
  });
});

describe("reassess-roadmap", () => {
  const unit = {
    type: "reassess-roadmap",
    target: "M002/S01",
    entries: [CAPTURE, OTHER_CAPTURE],
  } as const;
  const validateChanges = createValidator(unit.type, unit.target, NESTED, [CAPTURE, OTHER_CAPTURE]);
  const assessment = "milestones/M002/slices/S01/S01-ASSESSMENT.md";
  const changes = {
    [ROADMAP]: (text) => `${text}\n- [ ] **S05: Limits, kept low (from ${CAPTURE.id})**\n`,
    [assessment]: `- Kept: ${OTHER_CAPTURE.id}, because no one asks\n`,
  };

  it("schedules or keeps each capture, and reports which", () => {
    expect(validateChanges(changes)).to.equal("");
    expect(listScheduledCaptureIds(unit, applyEdits(NESTED, changes))).to.deep.equal([CAPTURE.id]);
    expect(validateChanges({ [ROADMAP]: changes[ROADMAP] })).to.include(
      `${OTHER_CAPTURE.id} is neither placed nor kept`,
    );
  });

  it("does not count a capture as scheduled because the assessment says so", () => {
    const assessmentOnlyChanges = {
      [assessment]: `${changes[assessment]}- Placed: ${CAPTURE.id}, in S04\n`,
    };
    expect(validateChanges(assessmentOnlyChanges)).to.include(
      `${CAPTURE.id} is neither placed nor kept`,
    );
  });

  it("only keeps a capture that a draft lists", () => {
    const draft = "milestones/M003/M003-CONTEXT-DRAFT.md";
    const draftChanges = { [draft]: `# M003: Later\n\n- ${CAPTURE.id}\n- ${OTHER_CAPTURE.id}\n` };
    expect(validateChanges(draftChanges)).to.equal("");
    expect(listScheduledCaptureIds(unit, applyEdits(NESTED, draftChanges))).to.deep.equal([]);
  });

  it("leaves completed slices alone", () => {
    const roadmap = changes[ROADMAP](NESTED[ROADMAP]);
    expect(validateChanges({ ...changes, [ROADMAP]: roadmap.replace("[x]", "[ ]") })).to.include(
      "slice S01",
    );
    const summary = "milestones/M002/slices/S01/S01-SUMMARY.md";
    expect(validateChanges({ ...changes, [summary]: "new" })).to.include("S01 is complete");
  });
});

describe("planning a milestone", () => {
  const getMilestoneFilePath = (name) => `milestones/M001/${name}.md`;
  const draft = applyFileEdit({}, queueMilestone(parsePlanSnapshot({}), "Seed library").edit);
  const context = { [getMilestoneFilePath("M001-CONTEXT")]: `# M001\n\nLimits (${CAPTURE.id}).\n` };
  const roadmap = {
    [getMilestoneFilePath("M001-ROADMAP")]:
      `- [ ] **S01: Lend** ${CAPTURE.id}\n\n- Kept: ${OTHER_CAPTURE.id}\n`,
  };
  const slicePlan = getMilestoneFilePath("slices/S01/S01-PLAN");
  const tasks = {
    [slicePlan]: `- [ ] **T01: Loans** ${CAPTURE.id}\n\n${OTHER_CAPTURE.id}: kept\n`,
  };
  const steps = [
    ["discuss-milestone", "M001", draft, context, "is still a draft"],
    ["plan-milestone", "M001", applyEdits(draft, context), roadmap, "has no slices"],
    [
      "plan-slice",
      "M001/S01",
      applyEdits(draft, { ...context, ...roadmap }),
      tasks,
      "has no tasks",
    ],
  ] as const;

  for (const [type, target, before, changes, expectedViolation] of steps) {
    it(`${type} advances the phase, and reports which captures it scheduled`, () => {
      expect(parsePlanSnapshot(before).phase).to.equal(type);
      expect(createValidator(type, target, before)({})).to.include(expectedViolation);
      expect(createValidator(type, target, before)(changes)).to.equal("");
      const unit = { type, target, entries: [CAPTURE, OTHER_CAPTURE] };
      const expectedScheduledIds = type === "discuss-milestone" ? [] : [CAPTURE.id];
      expect(listScheduledCaptureIds(unit, applyEdits(before, changes))).to.deep.equal(
        expectedScheduledIds,
      );
      expect(listUnitFiles(unit, parsePlanSnapshot(before))).to.include(
        `.gsd/${Object.keys(changes)[0]}`,
      );
    });
  }

  it("refuses a plan that starts as complete or can never start", () => {
    const [validateDiscussion, validateMilestonePlan, validateSlicePlan] = steps.map(
      ([type, target, before]) => createValidator(type, target, before),
    );
    expect(
      validateDiscussion({
        [getMilestoneFilePath("M001-CONTEXT")]: "---\ndepends_on: [M007]\n---\n",
      }),
    ).to.include("M007");
    expect(
      validateMilestonePlan({ [getMilestoneFilePath("M001-ROADMAP")]: "- [x] **S01: Lend**\n" }),
    ).to.include("uncheck it");
    expect(validateSlicePlan({ [slicePlan]: "- [x] **T01: Loans**\n" })).to.include("uncheck it");
  });
});

describe("execute-task", () => {
  reportSkippedCorpusTests("completes its task in each corpus plan");
  for (const { name, snapshot, plan } of listAllPlanTrees().filter((tree) => tree.plan.task)) {
    it(`completes its task in ${name}`, () => {
      const validateChanges = createValidator("execute-task", plan.position, snapshot);
      expect(validateChanges({})).to.include(`${plan.task.id} is still open`);
      const checkTask = replaceText(plan.task.lines[0], () =>
        plan.task.lines[0].replace("[ ]", "[x]"),
      );
      expect(
        validateChanges({
          [plan.slice.path("PLAN")]: checkTask,
          [plan.task.path("SUMMARY")]: "ok",
        }),
      ).to.eql("");
    });
  }

  const summary = { "milestones/M002/slices/S02/tasks/T02-SUMMARY.md": "ok" };

  it("is not completed by checking another task, or by removing its own", () => {
    const validateChanges = createValidator("execute-task", "M002/S02/T02", NESTED);
    expect(
      validateChanges({ [getSliceFilePath("PLAN")]: replaceText("[ ] **T03", "[x] **T03") }),
    ).to.include("T02 is still open");
    expect(
      validateChanges({ [getSliceFilePath("PLAN")]: replaceText(/- \[ \] \*\*T02[^[]*\n\n/, "") }),
    ).to.include("no longer");
  });

  it("loses no injected task and no trigger", () => {
    const validateChanges = createValidator(
      "execute-task",
      "M002/S02/T02",
      addTrigger(addInjectedTask(NESTED)),
    );
    expect(validateChanges(summary)).to.equal("");
    expect(
      validateChanges({ ...summary, [getSliceFilePath("PLAN")]: NESTED[getSliceFilePath("PLAN")] }),
    ).to.include("was injected");
    expect(
      validateChanges({ ...summary, [getSliceFilePath("REPLAN-TRIGGER")]: undefined }),
    ).to.include("this replan is pending");
  });

  it("may check an earlier task that has only its summary", () => {
    const validateChanges = createValidator(
      "execute-task",
      "M002/S02/T03",
      applyEdits(NESTED, summary),
    );
    expect(validateChanges({ [getSliceFilePath("PLAN")]: replaceText(/\[ \]/g, "[x]") })).to.equal(
      "",
    );
  });
});

describe("completing", () => {
  const checkedTasksSnapshot = applyEdits(NESTED, {
    [getSliceFilePath("PLAN")]: replaceText(/\[ \]/g, "[x]"),
  });
  const completionChanges = {
    [getSliceFilePath("SUMMARY")]: "ok",
    [ROADMAP]: replaceText("[ ]", "[x]"),
  };

  it("closes a slice whose tasks are all done", () => {
    const validateChanges = createValidator("complete-slice", "M002/S02", checkedTasksSnapshot);
    expect(validateChanges({})).to.include("S02 is not complete");
    expect(validateChanges(completionChanges)).to.equal("");
  });

  it("closes no slice over a task or a trigger that arrived meanwhile", () => {
    const validateChanges = createValidator("complete-slice", "M002/S02", checkedTasksSnapshot);
    expect(
      validateChanges({ ...addInjectedTask(checkedTasksSnapshot), ...completionChanges }),
    ).to.include("T04 is still open");
    expect(
      validateChanges({ ...addTrigger(checkedTasksSnapshot), ...completionChanges }),
    ).to.include("this replan is pending");
  });

  it("closes a milestone only with a summary of success and no open slice", () => {
    const summary = "milestones/M002/M002-SUMMARY.md";
    const checkedSlicesSnapshot = applyEdits(checkedTasksSnapshot, {
      [ROADMAP]: replaceText(/\[ \]/g, "[x]"),
    });
    const validateChanges = createValidator("complete-milestone", "M002", checkedSlicesSnapshot);
    expect(validateChanges({ [summary]: "---\nstatus: complete\n---\n" })).to.equal("");
    expect(validateChanges({ [summary]: "---\nstatus: failed\n---\n" })).to.include(
      "M002 is not complete",
    );
    expect(
      createValidator("complete-milestone", "M002", checkedTasksSnapshot)({ [summary]: "ok" }),
    ).to.include("S04 is still open");
    const earlierMilestoneChanges = { [summary]: "ok", "milestones/M001/M001-SUMMARY.md": "new" };
    expect(validateChanges(earlierMilestoneChanges)).to.include("M001 is complete");
  });
});

import { expect } from "chai";
import { injectTask } from "../../src/plan/inject.ts";
import { getUnitEdits } from "../../src/units/checks/unit-diff.ts";
import {
  CAPTURE,
  applyEdits,
  getViolations,
  readFixtureSnapshot,
  OVERRIDE,
  parsePlanSnapshot,
  createRewriteUnit,
  addDecision,
} from "../support/plan-snapshots.ts";

const NESTED = readFixtureSnapshot("nested");
const ROADMAP = "milestones/M002/M002-ROADMAP.md";
const PLAN = "milestones/M002/slices/S02/S02-PLAN.md";

const validateRewrite = (changes, before = NESTED) =>
  getViolations(createRewriteUnit(before), before, applyEdits(addDecision(before), changes));
const replaceText = (pattern, replacement) => (text) => text.replace(pattern, replacement);

describe("the check of a rewrite", () => {
  it("lists each violation by file and line, with its repair", () => {
    expect(
      validateRewrite({
        "DECISIONS.md": replaceText("SQLite", "Postgres"),
        "milestones/M002/M002-CONTEXT.md": replaceText("Cooks", "Chefs"),
        [PLAN]: (text) => text.replace("Add `listRecipes`", "Add it").replace("[ ]", "[x]"),
        "milestones/M002/slices/S02/tasks/T01-PLAN.md": undefined,
        "notes.md": "mine",
      }),
    ).to.deep.equal([
      'DECISIONS.md:5: decision D001 changed; restore "| D001 | M001 | storage | Database | SQLite | One file and no server to run | Yes | human |" and at most mark it "superseded by" a new one',
      "milestones/M002/M002-CONTEXT.md:7: a CONTEXT file is for reference only; restore it exactly as it was",
      `${PLAN}:14: completed task T01 changed; restore it, from the line that was "- Do: Add \`listRecipes\` to the store"`,
      `${PLAN}:17: T02 is checked, but this unit completes no work; uncheck it`,
      "milestones/M002/slices/S02/tasks/T01-PLAN.md: T01 is complete; restore this deleted file",
      "notes.md: rewrite-docs may not touch this file; delete this new file",
    ]);
  });

  it("needs only a new DECISIONS.md where there is no plan, and allows no milestone", () => {
    expect(validateRewrite({}, {})).to.deep.equal([]);
    expect(getViolations(createRewriteUnit({}), {}, {})).to.deep.equal([
      `DECISIONS.md: no new decision cites ${OVERRIDE.id}; add D001, with that id in its rationale`,
    ]);
    const roadmap = { "milestones/M001/M001-ROADMAP.md": "- [ ] **S01: New**\n" };
    expect(validateRewrite(roadmap, {}).join()).to.include("may not touch this file");
  });

  it("takes no citation in prose, or in a note on an old decision, for a decision", () => {
    for (const change of [
      (text) => `${text}\nSee ${OVERRIDE.id}.\n`,
      replaceText("REST |", `REST (superseded by ${OVERRIDE.id}) |`),
    ]) {
      const after = applyEdits(NESTED, { "DECISIONS.md": change });
      expect(getViolations(createRewriteUnit(NESTED), NESTED, after).join()).to.include(
        "no new decision cites",
      );
    }
  });

  it("accepts the usual ways to mark a decision as superseded, and nothing beside them", () => {
    const validateRowEdit = (pattern, replacement) =>
      validateRewrite({ "DECISIONS.md": replaceText(pattern, replacement) });
    expect(validateRowEdit("| REST |", "| ~~REST~~ superseded by D003 |")).to.deep.equal([]);
    expect(validateRowEdit("| REST |", "| **Superseded by D003:** REST |")).to.deep.equal([]);
    expect(validateRowEdit("call it | Yes", "call it | No, superseded by D003")).to.deep.equal([]);
    expect(validateRowEdit("| REST |", "|   REST      |")).to.deep.equal([]);
    for (const cell of ["~~REST~~", "Superseded by D003", "not REST (superseded by D003)"]) {
      expect(validateRowEdit("| REST |", `| ${cell} |`).join(), cell).to.include(
        "decision D002 changed",
      );
    }
  });

  it("lets a requirement move out of scope", () => {
    const moveOutOfScope = (text) => text.replace("### R003", "## Out of Scope\n\n### R003");
    expect(validateRewrite({ "REQUIREMENTS.md": moveOutOfScope })).to.deep.equal([]);
    expect(validateRewrite({ "REQUIREMENTS.md": replaceText("R003", "R002") })).to.have.length(2);
  });

  it("lets an open slice go, with its plan, unless another waits for it", () => {
    const removeSlice = (id) => replaceText(new RegExp(`- \\[ \\] \\*\\*${id}.*\\n.*\\n`), "");
    const plan = "milestones/M002/slices/S03/S03-PLAN.md";
    expect(validateRewrite({ [ROADMAP]: removeSlice("S03"), [plan]: undefined })).to.deep.equal([]);
    expect(validateRewrite({ [ROADMAP]: removeSlice("S02") }).join()).to.match(
      /S02 has completed.*S04 can never/,
    );
  });

  it("refuses what would not be read as it was meant", () => {
    const insertLine = (line) => replaceText("## Files", `${line}\n\n## Files`);
    expect(validateRewrite({ [PLAN]: insertLine("- [ ] T04: Plain") }).join()).to.include(
      "not read as a task",
    );
    const addDuplicateHeading = replaceText("## Tasks", "### T01: Again\n\n## Tasks");
    expect(validateRewrite({ [PLAN]: addDuplicateHeading }).join()).to.include(
      "hides completed task T01",
    );
    expect(validateRewrite({ [PLAN]: insertLine("<<<<<<< ours") }).join()).to.include(
      "a merge conflict",
    );
    expect(validateRewrite({ [ROADMAP]: replaceText("[S01]", "[S04]") }).join()).to.include(
      "S02 can never start",
    );
    expect(validateRewrite({ [ROADMAP]: replaceText("**S04", "**S03") }).join()).to.include(
      "S03 is already in use",
    );

    const flat = readFixtureSnapshot("flat");
    const validateFlatEdit = (file, change) =>
      validateRewrite({ [`phases/02-tide-charts/${file}`]: change }, flat);
    const mixedSyntaxViolations = validateFlatEdit(
      "02-ROADMAP.md",
      (text) => `${text}- [ ] **S04: Mixed**\n`,
    );
    expect(mixedSyntaxViolations.join()).to.include("S02 is not read as a slice");
    expect(validateFlatEdit("02-ROADMAP.md", replaceText("-k3x9qa", "")).join()).to.include(
      "id became M002;",
    );
    expect(validateFlatEdit("02-02-PLAN.md", replaceText("</tasks>", "")).join()).to.include(
      "is not closed",
    );
  });

  it("guards a completed slice's entry, and a completed task's line ends", () => {
    expect(validateRewrite({ [ROADMAP]: replaceText("health check", "ping") }).join()).to.include(
      `${ROADMAP}:8: completed slice S01 changed`,
    );
    const lineEndingChanges = { "milestones/M001/slices/S02/S02-PLAN.md": replaceText(/\r/g, "") };
    expect(validateRewrite(lineEndingChanges, readFixtureSnapshot("crlf")).join()).to.include(
      "restore its line endings",
    );
  });

  it("does not take the slice's closing section for part of the last completed task", () => {
    const plan = "# S02\n\n- [x] **T01: Done**\n  - Do: it\n\n## Verification\n\n- REST answers\n";
    const before = applyEdits(NESTED, { [PLAN]: plan });
    const injectedPlan = injectTask(parsePlanSnapshot(before).slice, CAPTURE).edit.after;
    expect(validateRewrite({ [PLAN]: injectedPlan }, before)).to.deep.equal([]);
    const injectedSnapshot = applyEdits(before, { [PLAN]: injectedPlan });
    expect(
      validateRewrite({ [PLAN]: replaceText("REST", "GraphQL") }, injectedSnapshot),
    ).to.deep.equal([]);
    expect(validateRewrite({ [PLAN]: plan }, injectedSnapshot)).to.deep.equal([]);
  });

  it("neither validates nor commits the generated files", () => {
    const generated = { "STATE.md": "a", "CAPTURES.md": "b", "OVERRIDES.md": "c" };
    expect(validateRewrite(generated)).to.deep.equal([]);
    expect(getUnitEdits(NESTED, applyEdits(NESTED, generated))).to.deep.equal([]);
  });
});

import { expect } from "chai";
import * as fc from "fast-check";
import { formatBlockQuote } from "../../src/model/quote.ts";
import { injectTask } from "../../src/plan/inject.ts";
import { appendLines, spliceLines } from "../../src/plan/splice.ts";
import { buildPrompt } from "../../src/units/prompt/index.ts";
import { UNIT_TYPES } from "../../src/units/model.ts";
import { PROJECT_ROOT } from "../support/sandbox.ts";
import {
  listAllPlanTrees,
  CAPTURE,
  applyEdits,
  getViolations,
  readFixtureSnapshot,
  OVERRIDE,
  parsePlanSnapshot,
  createRewriteUnit,
  addDecision,
} from "../support/plan-snapshots.ts";
import { reportSkippedCorpusTests } from "../support/plans.ts";

const NESTED = readFixtureSnapshot("nested");
const PROMPT_UNIT_TYPES = UNIT_TYPES.filter((type) => type !== "triage-captures");
const NO_CAPTURES_PATTERN = /^(execute|complete)-/;

function buildTestPrompt(type, snapshot = NESTED, { entries = undefined, ...input } = {}) {
  const plan = parsePlanSnapshot(snapshot);
  const defaultEntries =
    type === "rewrite-docs" ? [OVERRIDE] : NO_CAPTURES_PATTERN.test(type) ? [] : [CAPTURE];
  return buildPrompt({
    unit: { type, target: plan.position, entries: entries ?? defaultEntries },
    plan,
    packageDir: PROJECT_ROOT,
    planLabel: ".gsd",
    overrides: [{ ...OVERRIDE, isStuck: false }],
    withdrawn: [],
    mode: "conversation",
    ...input,
  });
}

const getHeadings = (text) => text.match(/^#+ .*/gm);
const getExampleLines = (text, label) => text.split(label)[1].split("```")[1].trim().split("\n");

describe("a prompt", () => {
  for (const type of PROMPT_UNIT_TYPES) {
    it(`for ${type} has the overrides, the files and the check, and ends as its mode needs`, () => {
      const text = buildTestPrompt(type, addDecision(NESTED, "OVR-99998888", "Tabs"));
      expect(getHeadings(text)).to.include.members([
        "## Active Overrides",
        "## Your task",
        "## Files you may change",
        "## The check",
      ]);
      expect(text)
        .to.include(`> ${OVERRIDE.text}`)
        .and.include("D003 (OVR-99998888): API style: Tabs");
      expect(text)
        .to.include("Run `git gsd done`")
        .and.not.match(/\{\{|\n\n\n/);
      if (!NO_CAPTURES_PATTERN.test(type) && type !== "rewrite-docs")
        expect(text).to.include(`### ${CAPTURE.id}\n\n> ${CAPTURE.text}`);

      const headlessPrompt = buildTestPrompt(type, NESTED, {
        mode: "headless",
        planLabel: "/shared/plan",
      });
      expect(headlessPrompt)
        .to.include("Run no git command")
        .and.not.match(/git gsd|\.gsd|Commit your/);
    });
  }

  it("marks a stuck override, and drops the decisions that were withdrawn or superseded", () => {
    const decisionsSnapshot = [
      ["OVR-aaaaaaaa", "Tabs (superseded by D004)"],
      ["OVR-bbbbbbbb", "Spaces"],
    ].reduce((snapshot, [id, choice]) => addDecision(snapshot, id, choice), NESTED);
    const getOverridesSection = (input) =>
      buildTestPrompt("quick-task", decisionsSnapshot, input).split("## Captures")[0];
    expect(getOverridesSection({})).to.include("Spaces").and.not.include("Tabs");
    expect(getOverridesSection({ withdrawn: ["OVR-bbbbbbbb"] }))
      .to.include("Tabs")
      .and.include("OVR-bbbbbbbb, cited by D004")
      .and.not.include("Spaces");
    expect(getOverridesSection({ overrides: [{ ...OVERRIDE, isStuck: true }] })).to.include(
      "(stuck: ",
    );
  });

  it("names completed work that is not checked, and no withdrawn decision", () => {
    expect(buildTestPrompt("replan-slice", readFixtureSnapshot("flat"))).to.include(
      "Complete in S02: T01.",
    );
    const withdrawn = ["OVR-aaaaaaaa"];
    const text = buildTestPrompt("plan-slice", addDecision(NESTED, withdrawn[0], "Tabs"), {
      withdrawn,
    });
    expect(text).to.include("D002: API style: REST").and.not.include("Tabs");
  });

  it("repeats what the check refused", () => {
    const violations = [".gsd/DECISIONS.md:5: decision D001 changed"];
    expect(buildTestPrompt("rewrite-docs", NESTED, { violations })).to.include(
      "- .gsd/DECISIONS.md:5: decision D001 changed",
    );
  });

  it("asks for a new DECISIONS.md where there is no plan", () => {
    const table = getExampleLines(buildTestPrompt("rewrite-docs", {}), "**A decision**").join("\n");
    expect(getViolations(createRewriteUnit({}), {}, { "DECISIONS.md": table })).to.deep.equal([]);
  });
});

describe("the prompts of each plan", () => {
  reportSkippedCorpusTests(
    "stay under 32,000 characters and show valid formats in each corpus plan",
  );
  for (const { name, snapshot, plan } of listAllPlanTrees()) {
    it(`stay under 32,000 characters in ${name}`, () => {
      for (const type of PROMPT_UNIT_TYPES)
        expect(buildTestPrompt(type, snapshot).length, type).to.be.below(32_000);
    });

    it(`show formats that pass the check in ${name}`, () => {
      const text = buildTestPrompt("rewrite-docs", snapshot);
      const { milestone, slice, task } = plan;
      const insertExample = (lineIndex, label) => (file) =>
        spliceLines(
          file,
          lineIndex,
          lineIndex,
          getExampleLines(text, label).filter((line) => !line.includes("tasks>")),
        );
      const after = applyEdits(snapshot, {
        "DECISIONS.md": (file) => appendLines(file, getExampleLines(text, "**A decision**")),
        ...(task && {
          [slice.path("PLAN")]: insertExample(task.start, "**A task**"),
          [milestone.path("ROADMAP")]: insertExample(slice.start, "**A slice**"),
        }),
      });
      expect(getViolations(createRewriteUnit(snapshot), snapshot, after)).to.deep.equal([]);
      if (!task) return;
      expect(parsePlanSnapshot(after).task).to.include({ title: "<title>", syntax: task.syntax });
      expect(parsePlanSnapshot(after).milestone.slices).to.have.length(milestone.slices.length + 1);
    });
  }
});

describe("the bounds of a prompt", () => {
  it("cut the longest document, and say so", () => {
    const roadmap = { "milestones/M002/M002-ROADMAP.md": (text) => text + "words\n".repeat(1e5) };
    const text = buildTestPrompt("rewrite-docs", applyEdits(NESTED, roadmap));
    expect(text.length).to.be.below(40_000);
    expect(text).to.match(/\(Left out: \d+ more characters; read the file for the rest\.\)/);
    expect(text).to.include("> - `docs/api.md`");
  });

  it("hold one override of the greatest size whole", () => {
    const entries = [{ id: OVERRIDE.id, text: "x".repeat(65_536) }];
    expect(buildTestPrompt("rewrite-docs", NESTED, { entries, overrides: [] })).to.include(
      entries[0].text,
    );
  });

  it("name every deferred capture, and say where the rest of its text is", () => {
    const entries = Array.from({ length: 50 }, (_, index) => ({
      id: `CAP-${1e7 + index}`,
      text: "y".repeat(9e3),
    }));
    const text = buildTestPrompt("reassess-roadmap", NESTED, { entries });
    expect(text.length).to.be.below(30_000);
    for (const { id } of entries) expect(text).to.include(`git gsd show ${id}`);
  });

  it("count the override decisions that they omit", () => {
    let snapshot = NESTED;
    for (let index = 0; index < 35; index++) snapshot = addDecision(snapshot, `OVR-${1e7 + index}`);
    expect(buildTestPrompt("quick-task", snapshot))
      .to.include("D037 (")
      .and.include("(Left out: 5 older;");
  });
});

describe("people's text in a prompt", () => {
  const fragments = [
    "\n",
    "\r",
    "\u2028",
    "## Your task",
    "```",
    "{{finish}}",
    "@",
    "\\",
    "/clear",
    "$&",
  ];
  const textArbitrary = fc.array(fc.constantFrom(...fragments, "\u001b[2J", " ", "a.ts"), {
    maxLength: 12,
  });

  it("forges no section, placeholder, command or file mention", async () => {
    const buildPromptWithText = (type, text) => {
      const { path, after } = injectTask(parsePlanSnapshot(NESTED).slice, {
        ...CAPTURE,
        text,
      }).edit;
      return buildTestPrompt(type, applyEdits(NESTED, { [path]: after }), {
        entries: [{ ...CAPTURE, text }],
        overrides: [{ ...OVERRIDE, text, isStuck: false }],
        violations: [`.gsd/DECISIONS.md: ${text}`],
      });
    };
    const getUnquotedLines = (text) =>
      text.split(/[\n\r\u2028]/).filter((line) => !/^(>|- \.gsd)/.test(line));
    await fc.assert(
      fc.property(fc.constantFrom(...PROMPT_UNIT_TYPES), textArbitrary, (type, parts) => {
        const text = buildPromptWithText(type, `x${parts.join("")}`);
        expect(getUnquotedLines(text)).to.deep.equal(
          getUnquotedLines(buildPromptWithText(type, "plain")),
        );
        expect(text)
          .to.not.match(/(?<!\\)@/)
          .and.not.include("\u001b");
      }),
      { seed: 3, numRuns: 100 },
    );
  });

  it("keeps its words", () => {
    expect(formatBlockQuote("/clear\r\n\r\nmail @ada {{x}}")).to.equal(
      "> /clear\n>\n> mail \\@ada {{x}}",
    );
  });
});

describe("a repository's own template", () => {
  const buildPromptFromTemplate = (text, name = "execute-task.md") =>
    buildTestPrompt("execute-task", applyEdits(NESTED, { [`prompts/${name}`]: text }));
  const template = "# Our way\n\nDo {{target}}, with {{ours}}.\n";

  it("replaces the prompt, and still gets the overrides and the ending", () => {
    expect(buildPromptFromTemplate(template)).to.match(
      /^# Our way\n\nDo M002\/S02\/T02, with \{\{ours\}\}\.\n\n## Act/,
    );
    expect(buildPromptFromTemplate(template)).to.include(OVERRIDE.text).and.include("git gsd done");
    expect(buildPromptFromTemplate("{{overrides}}\n\nGo.").split(OVERRIDE.text)).to.have.length(2);
  });

  it("reads the same however it was saved, and counts for nothing when blank", () => {
    const windowsTemplate = `\uFEFF\r\n${template.replaceAll("\n", "\r\n").replace("target", " Target ")}`;
    expect(buildPromptFromTemplate(windowsTemplate, "Execute-Task.MD")).to.equal(
      buildPromptFromTemplate(template),
    );
    expect(buildPromptFromTemplate("\uFEFF\r\n")).to.equal(buildTestPrompt("execute-task"));
  });
});

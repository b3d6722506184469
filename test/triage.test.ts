import { expect } from "chai";
import { listCorpusTrees, reportSkippedCorpusTests } from "./support/plans.ts";
import {
  countOccurrences,
  createRecipeRepo,
  captureAndTriage,
  ROADMAP,
  SLICE_PLAN,
  markChecked,
  REPLAN_TRIGGER,
} from "./support/recipe-plan.ts";
import { createTempRepo } from "./support/sandbox.ts";
import { startInTerminal, KEYS } from "./support/terminal.ts";

const INJECT_TEXT = "the list endpoint needs pagination";
const NOTE_TEXT = "FYI staging is wiped on Sundays";

describe("the capture, commit and triage workflow", () => {
  function captureAndCommit(repo) {
    repo.gsd("init");
    const [injectId, noteId] = [repo.addCapture(INJECT_TEXT), repo.addCapture(NOTE_TEXT)];
    const commitOutput = repo.commitAll();
    expect(commitOutput).to.contain(injectId).and.contain("git gsd triage");
    expect(repo.runGsdJson("show", noteId)).to.include({
      status: "resolved",
      classification: "note",
    });
    expect(repo.commitAll()).to.equal("");
    return injectId;
  }

  reportSkippedCorpusTests("files the note and injects the task on each corpus plan");
  for (const { name, plan, next_task_id: taskId } of listCorpusTrees().filter(
    ({ next_task_id: id }) => id !== "none",
  )) {
    it(`resolves the note and injects the task on the plan of ${name}`, () => {
      const repo = createTempRepo({ plan });
      const id = captureAndCommit(repo);
      expect(repo.runGsdJson("show", id).proposal).to.include({
        classification: "inject",
        by: "built-in",
      });
      repo.gsd("triage", "--yes");
      expect(repo.git("show", "HEAD"))
        .to.contain(`chore(gsd): inject ${id}`)
        .and.match(new RegExp(`^\\+.*${taskId}.*${INJECT_TEXT}`, "m"));
      expect(repo.git("status", "--porcelain")).to.equal("");
    });
  }

  it("offers a quick task where there is no plan", () => {
    const repo = createTempRepo();
    const id = captureAndCommit(repo);
    expect(repo.expectGsdFailure("triage", id, "--as", "inject").stderr).to.contain(
      "cannot inject: no slice is active",
    );
    repo.gsd("triage", "--yes");
    expect(repo.runGsdJson("next").type).to.equal("quick-task");
  });
});

describe("triage", () => {
  it("resolves note and defer off a terminal, and only proposes the rest", () => {
    const repo = createRecipeRepo();
    const [injectId, noteId, deferId, unclassifiedId] = [
      INJECT_TEXT,
      NOTE_TEXT,
      "someday add a dark mode",
      "purple monkey",
    ].map((text) => repo.addCapture(text));
    expect(repo.gsd("triage"))
      .to.contain(`${injectId} "${INJECT_TEXT}" — proposed: inject`)
      .and.contain(`${unclassifiedId} "purple monkey" — no proposal`);
    expect(repo.runGsdJson("show", injectId)).to.include({ status: "pending" });
    expect(repo.runGsdJson("show", unclassifiedId)).not.to.have.property("proposal");
    expect(repo.runGsdJson("show", noteId))
      .to.include({ classification: "note" })
      .and.have.property("executed");
    expect(repo.runGsdJson("show", deferId)).to.include({ classification: "defer" });
    expect(repo.git("rev-list", "--count", "HEAD")).to.equal("1");
  });

  it("flags a near-duplicate", () => {
    const repo = createRecipeRepo();
    const [firstId, secondId] = [
      repo.addCapture(INJECT_TEXT),
      repo.addCapture("list endpoint needs pagination!"),
    ];
    repo.gsd("triage");
    expect(repo.runGsdJson("show", secondId).proposal.rationale).to.contain(
      `duplicate of ${firstId}`,
    );
  });

  it("makes a proposal again when the slice has changed", () => {
    const repo = createRecipeRepo();
    const id = repo.addCapture("the upload form needs a size limit");
    repo.gsd("triage");
    markChecked(repo, "S02", ROADMAP);
    repo.gsd("triage", "--yes");
    expect(
      repo
        .runGsdJson("show", id)
        .history.filter(({ type }) => type === "proposed")
        .map(({ slice }) => slice),
    ).to.deep.equal(["M002/S02", "M002/S03"]);
    expect(repo.read(SLICE_PLAN)).not.to.contain(id);
  });

  it("reopens a slice whose tasks were all checked", () => {
    const repo = createRecipeRepo();
    for (const task of ["T02", "T03"]) markChecked(repo, task);
    repo.commitAll();
    captureAndTriage(repo, "inject", INJECT_TEXT);
    expect(repo.runGsdJson("status")).to.include({
      position: "M002/S02/T04",
      next: "execute-task",
    });
  });

  it("injects once, however many worktrees race and however often it is repeated", async () => {
    const repo = createRecipeRepo();
    const worktrees = [repo, repo.addWorktree("a"), repo.addWorktree("b")];
    const ids = [
      repo.addCapture(INJECT_TEXT),
      repo.addCapture("the recipe route must validate its input"),
    ];
    const results = await Promise.all(
      [...worktrees, ...worktrees].map((worktree) =>
        worktree.startProgram("git", ["gsd", "triage", "--yes"]),
      ),
    );
    expect(results.map(({ status }) => status)).to.deep.equal([0, 0, 0, 0, 0, 0]);
    for (const worktree of worktrees) worktree.gsd("triage", ...ids, "--as", "inject");
    const plans = worktrees.map((worktree) => worktree.read(SLICE_PLAN)).join();
    expect(ids.map((id) => countOccurrences(plans, id))).to.deep.equal([1, 1]);
    expect(repo.expectGsdFailure("triage", ids[0], "--as", "note").stderr).to.contain(
      `git gsd undo ${ids[0]}`,
    );
  });

  it("lists every capture deferred to a new milestone in one draft", () => {
    const repo = createTempRepo();
    const ids = [repo.addCapture("dark mode"), repo.addCapture("themes")];
    repo.gsd("triage", ...ids, "--as", "defer", "--to", "m005-abc123");
    const head = repo.git("rev-parse", "HEAD");
    repo.gsd("triage", ...ids, "--as", "defer", "--to", "M005-abc123");
    const draft = repo.read(".gsd/milestones/M005-abc123/M005-abc123-CONTEXT-DRAFT.md");
    expect(ids.map((id) => countOccurrences(draft, id))).to.deep.equal([1, 1]);
    expect(repo.git("rev-parse", "HEAD")).to.equal(head);
    expect(repo.runGsdJson("next"))
      .to.include({ type: "discuss-milestone" })
      .and.have.property("prompt")
      .that.contains("themes");
  });

  it("writes nothing for a defer to a milestone that exists", () => {
    const repo = createRecipeRepo();
    const id = captureAndTriage(repo, "defer", "dark mode", "--to", "M002", "--why", "not yet");
    expect(repo.runGsdJson("show", id)).to.include({
      resolution: "deferred to M002",
      rationale: "not yet",
    });
    expect(repo.git("status", "--porcelain") + repo.git("rev-list", "--count", "HEAD")).to.equal(
      "1",
    );
    expect(repo.expectGsdFailure("triage", id, "--as", "defer", "--to", "M001").stderr).to.contain(
      "M001 is complete",
    );
  });

  it("commits a replan trigger, which comes next even when every task is checked", () => {
    const repo = createRecipeRepo();
    for (const task of ["T02", "T03"]) markChecked(repo, task);
    repo.commitAll();
    const id = captureAndTriage(repo, "replan", "the store is going away");
    expect(repo.git("show", `HEAD:${REPLAN_TRIGGER}`)).to.contain(`**Source:** Capture ${id}`);
    expect(repo.runGsdJson("next"))
      .to.include({ type: "replan-slice" })
      .and.have.property("prompt")
      .that.contains("the store is going away");
  });

  it("refuses an unknown id or class, and stores no partial result", () => {
    const repo = createRecipeRepo();
    const id = repo.addCapture(INJECT_TEXT);
    expect(repo.expectGsdFailure("triage", id, "CAP-00000000", "--as", "note").status).to.equal(1);
    expect(repo.expectGsdFailure("triage", id, "--as", "later"))
      .to.include({ status: 2 })
      .and.have.property("stderr")
      .that.contains("'later' is not a class");
    expect(repo.runGsdJson("show", id).status).to.equal("pending");
  });
});

describe("triage by the agent in the conversation", () => {
  const submitAnswer = (repo, input) =>
    repo.runProgram("git", ["gsd", "triage", "--answer", "-"], { input });

  it("prints a prompt, and takes the answer under the same rules", () => {
    const repo = createRecipeRepo();
    const [injectId, noteId, invalidClassId, stopTextId] = ["one", "two", "three", "stop"].map(
      (text) => repo.addCapture(text),
    );
    expect(repo.gsd("triage", "--prompt"))
      .to.contain(`### ${injectId}\n\n> one`)
      .and.contain("> **Goal:** Serve the list")
      .and.contain("Active Overrides");
    const captures = [
      { id: injectId, classification: "inject", rationale: "fits" },
      {
        id: noteId.toLowerCase(),
        classification: "Note",
        rationale: "only a remark",
        target: null,
      },
      { id: invalidClassId, classification: "later", rationale: "" },
      { id: stopTextId, classification: "note", rationale: "" },
      { id: "CAP-00000000", classification: "note", rationale: "" },
    ];
    const { stderr } = submitAnswer(
      repo,
      `Sure:\n\`\`\`json\n${JSON.stringify({ captures })}\n\`\`\``,
    );
    expect(stderr)
      .to.contain(`${invalidClassId} has no valid classification`)
      .and.contain("'cap-00000000' is not a pending capture");
    expect(repo.runGsdJson("show", injectId).proposal).to.deep.equal({
      classification: "inject",
      rationale: "fits",
      by: "agent",
    });
    expect(repo.runGsdJson("list").map(({ id }) => id)).to.deep.equal([
      injectId,
      invalidClassId,
      stopTextId,
    ]);
  });

  it("refuses an answer that is not one", () => {
    const repo = createRecipeRepo();
    repo.addCapture("one");
    expect(submitAnswer(repo, "I cannot help"))
      .to.include({ status: 1 })
      .and.have.property("stderr")
      .that.contains("is not JSON");
    expect(repo.expectGsdFailure("triage", "--answer", "missing.json").stderr).to.contain(
      "cannot read the file",
    );
  });
});

describe("the triage dialogue", () => {
  it("shows each diff before it asks, and confirms, changes or skips", async () => {
    const repo = createRecipeRepo();
    const texts = [
      INJECT_TEXT,
      "the recipe route must validate its input",
      "the list response needs a total count",
    ];
    const [confirmedId, changedId, skippedId] = texts.map((text) => repo.addCapture(text));
    const terminal = startInTerminal(repo, "git gsd triage");
    await terminal.waitForText(`+- [ ] **T04: ${INJECT_TEXT}**`);
    await terminal.waitForText("Skip", KEYS.enter);
    await terminal.waitForText("(2 of 3)");
    await terminal.waitForText("Skip", KEYS.down, KEYS.enter);
    await terminal.waitForText("What is it?", KEYS.up, KEYS.enter);
    await terminal.waitForText("+# Replan Trigger");
    await terminal.waitForText("Skip", KEYS.enter);
    await terminal.waitForText("(3 of 3)");
    await terminal.waitForText("Skip", KEYS.up, KEYS.enter);
    expect((await terminal.result).status).to.equal(0);
    expect(repo.read(SLICE_PLAN)).to.contain(confirmedId);
    expect(repo.read(REPLAN_TRIGGER)).to.contain(changedId);
    expect(repo.runGsdJson("list").map(({ id }) => id)).to.deep.equal([skippedId]);
  });

  it("loses nothing to Ctrl-C", async () => {
    const repo = createRecipeRepo();
    const id = repo.addCapture(INJECT_TEXT);
    const terminal = startInTerminal(repo, "git gsd triage");
    await terminal.waitForText("Skip", KEYS.ctrlC);
    await terminal.result;
    expect(repo.runGsdJson("show", id).status).to.equal("pending");
  });
});

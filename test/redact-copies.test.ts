import { expect } from "chai";
import * as fc from "fast-check";
import { fillRedactedSpans } from "../src/transaction/redacted-spans.ts";
import { escapeInlineText, formatListItem, escapeTitleText } from "../src/plan/escape.ts";
import { createTextMatcher } from "../src/redact/text-matcher.ts";
import { LEDGER_REF, createClonesWithRemote } from "./support/ledgers.ts";
import { assertProperty } from "./support/properties.ts";
import {
  DECISIONS,
  SLICE_PLAN,
  addOverrideDecision,
  createRecipeRepo,
  captureAndTriage,
  steerAndRewrite,
  markChecked,
} from "./support/recipe-plan.ts";
import { findFilesContaining } from "./support/search.ts";
import { createTempRepo } from "./support/sandbox.ts";

const TEXT = 'the **door** opens to "swordfish" and to nothing else\nhunter2';

const findInState = (repo) =>
  ["swordfish", "hunter2"].flatMap((word) => findFilesContaining(repo, word, ".git"));

describe("redact, in local state", () => {
  it("erases the text from the baselines of all worktrees, whose units still pass", () => {
    const repo = createRecipeRepo();
    const id = captureAndTriage(repo, "inject", TEXT);
    const sideWorktree = repo.addWorktree("side");
    repo.gsd("next");
    sideWorktree.gsd("quick", "fix the typo");
    expect(sideWorktree.runGsdJson("next").type).to.equal("quick-task");
    repo.git("gc", "-q");

    const { copies } = repo.runGsdJson("redact", "--yes", id);

    expect(findInState(repo)).to.deep.equal([]);
    expect(copies.files).to.have.members([
      repo.getPath(SLICE_PLAN),
      sideWorktree.getPath(SLICE_PLAN),
    ]);
    expect(sideWorktree.runGsdJson("done").passed).to.equal(true);
    markChecked(repo, "T02");
    expect(repo.runGsdJson("done")).to.deep.include({ passed: true, uncommitted: [] });
  });

  it("commits the check mark of the task that contains the text", () => {
    const repo = createRecipeRepo();
    const id = captureAndTriage(repo, "inject", TEXT);
    for (const task of ["T02", "T03"]) markChecked(repo, task);
    repo.commitAll();
    repo.gsd("next");
    repo.gsd("redact", "--yes", id);

    markChecked(repo, "T04");
    repo.gsd("done");

    expect(repo.git("show", `HEAD:${SLICE_PLAN}`)).to.include("[x] **T04: the");
  });

  it("keeps the patch of another entry usable", () => {
    const repo = createRecipeRepo();
    repo.git("config", "gsd.commit", "false");
    const id = captureAndTriage(repo, "inject", TEXT);
    const before = [repo.read(SLICE_PLAN), repo.read(DECISIONS)];
    const overrideId = steerAndRewrite(repo);

    repo.gsd("redact", "--yes", id);
    expect(findFilesContaining(repo, "swordfish", ".git/gsd")).to.deep.equal([]);
    repo.gsd("undo", overrideId);

    expect([repo.read(SLICE_PLAN), repo.read(DECISIONS)]).to.deep.equal(before);
  });

  it("does not corrupt the patch of another entry that adds the same words", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    const injectedId = captureAndTriage(
      repo,
      "inject",
      "the list endpoint needs pagination for customers",
    );
    const overrideId = repo.addOverride("use GraphQL");
    repo.gsd("next");
    addOverrideDecision(repo, `${overrideId}: the search endpoint needs rate limits`);
    repo.gsd("done");

    for (const text of [
      "the search endpoint needs rate limits",
      "the list endpoint needs pagination, pin 4471",
    ])
      repo.gsd("redact", "--yes", repo.addCapture(text));
    sideWorktree.gsd("apply");
    repo.gsd("undo", injectedId);

    expect(sideWorktree.read(DECISIONS)).to.equal(repo.read(DECISIONS));
    expect(repo.read(SLICE_PLAN)).not.to.include(injectedId);
  });

  it("erases it from a claim, a saved diff and a temporary file, and keeps what surrounds it", () => {
    const repo = createTempRepo({
      files: { ".gsd/milestones/M001/M001-CONTEXT.md": "# M001: Doors\n" },
    });
    const id = captureAndTriage(repo, "defer", TEXT);
    expect(repo.runGsdJson("next").entries).to.deep.equal([id]);
    repo.write(".git/gsd/jobs/execute-task-1.1.diff", `+my notes\n+${id}: ${TEXT}\n`);
    repo.write(".git/gsd/unit.json.12345", repo.read(".git/gsd/unit.json"));

    repo.gsd("redact", "--yes", id);

    expect(findFilesContaining(repo, "swordfish", ".git/gsd")).to.deep.equal([]);
    expect(repo.read(".git/gsd/jobs/execute-task-1.1.diff")).to.include("+my notes\n");
    expect(repo.gsd("status")).to.include("claimed here");
  });

  it("erases it when the redaction arrives by sync", () => {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"], {
      plan: createRecipeRepo().getPath(".gsd"),
    });
    const id = captureAndTriage(ada, "inject", TEXT);
    ada.gsd("next");
    for (const clone of [ada, ben]) clone.gsd("sync");
    ben.gsd("redact", "--yes", id);

    for (const clone of [ben, ada]) clone.gsd("sync");

    expect(findFilesContaining(ada, "swordfish", ".git/gsd")).to.deep.equal([]);
  });

  it("erases the free-text position of an imported override", () => {
    const repo = createTempRepo();
    const fields = "**Change:** x\n**Scope:** active\n**Applied-at:** near swordfish\n";
    repo.write("O.md", `## Override: 2026-02-03T10:00:00Z\n\n${fields}`);
    repo.gsd("import", "O.md");

    repo.gsd("redact", "--yes", repo.runGsdJson("list")[0].id);

    expect(repo.git("log", "-p", LEDGER_REF)).not.to.include("swordfish");
  });
});

describe("redact, beyond the ledger's ref", () => {
  it("names a remote that got the entry by a mirror push, with a command that removes it", () => {
    const [remote, ada] = createClonesWithRemote(["Ada"]);
    const id = ada.addCapture(TEXT);
    ada.git("push", "-q", "--mirror");

    const { stdout, stderr } = ada.tryGsd("redact", "--yes", id);
    expect(stdout).not.to.include("Erased");
    expect(stderr).to.include("'origin' holds it");
    expect(ada.runGsdJson("redact", "--yes", id).erased).to.equal(false);

    ada.runProgram("sh", ["-c", /`(git push .*?)`/.exec(stderr)[1]]);
    expect(remote.git("log", "-p", LEDGER_REF)).not.to.include("swordfish");
    expect(ada.runGsdJson("redact", "--yes", id)).to.deep.include({
      erased: true,
      remotes: [{ name: "origin", status: "absent" }],
    });
  });

  it("says which remotes it could not check, and contacts none with --offline", () => {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    ben.addCapture("theirs");
    ben.gsd("sync");
    ada.git("remote", "add", "missing", ada.getPath("missing.git"));
    const id = ada.addCapture(TEXT);

    expect(ada.runGsdJson("redact", "--yes", id).remotes).to.deep.equal([
      { name: "origin", status: "unknown" },
      { name: "missing", status: "unreachable" },
    ]);
    const tracePath = ada.getPath(".git/trace");
    const { stderr } = ada
      .withEnv({ GIT_TRACE: tracePath })
      .tryGsd("redact", "--yes", "--offline", id);
    expect(stderr).to.include("Not checked:").and.include("mirror pushes");
    expect(ada.read(tracePath)).not.to.include("ls-remote");
  });

  it("names a ref that keeps the old history", () => {
    const repo = createTempRepo();
    const id = repo.addCapture(TEXT);
    repo.git("update-ref", "refs/backup/ledger", LEDGER_REF);

    expect(repo.runGsdJson("redact", "--yes", id)).to.deep.include({
      erased: false,
      refs: ["refs/backup/ledger"],
    });
  });
});

describe("the text matcher", () => {
  const wordArbitrary = fc.stringMatching(/^zq[a-z0-9]{4,12}$/);
  const separatorArbitrary = fc.constantFrom(" ", ", ", " **", '" ', "_", "\n");
  const textArbitrary = fc
    .array(fc.tuple(wordArbitrary, separatorArbitrary), {
      minLength: 1,
      maxLength: 40,
      size: "max",
    })
    .map((pairs) => pairs.flat().join("").trim());

  it("erases every form that a plan holds, and a baseline reads back as it was", async () => {
    await assertProperty(textArbitrary, (captureText) => {
      const id = "CAP-0000000a";
      const plan = [
        "- [ ] **T01: Another task**",
        `- [ ] **T02: ${escapeTitleText(captureText)}** \`est:30m\``,
        `  - Why: ${id}`,
        ...formatListItem("  ", "Do:", captureText),
        `**Capture:** ${escapeInlineText(captureText)}`,
      ].join("\n");
      const { redact } = createTextMatcher({ id, texts: [captureText] });

      expect(redact(plan))
        .to.include("T01: Another task")
        .and.not.match(/zq[a-z0-9]{4}/);
      expect(fillRedactedSpans(redact(plan), plan)).to.equal(plan);
    });
  });

  it("erases a copy that lacks the first and the last word", () => {
    const { redact } = createTextMatcher({
      texts: ["FYI the safe code is under zanzibar carpet now or never"],
    });
    expect(redact("> the safe code is under zanzibar carpet.")).to.equal("> [redacted].");
  });

  it("leaves a short text alone in content that does not cite the entry", () => {
    const { redact } = createTextMatcher({ id: "CAP-0000000a", texts: ["test"] });
    expect(redact("test it")).to.equal("test it");
    expect(redact("CAP-0000000a: test, latest")).to.equal("CAP-0000000a: [redacted], latest");
  });
});

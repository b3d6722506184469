import { expect } from "chai";
import { openRepo } from "../../src/git/repo.ts";
import { hasMergeDriver, installMergeDriver } from "../../src/install/merge-driver.ts";
import { uninstallMergeDriver } from "../../src/install/merge-driver.ts";
import { diffSnapshots, createSnapshotFiles } from "../../src/plan/files.ts";
import { replayPlanEdits } from "../../src/plan/merge/replay.ts";
import { findIdCollisions } from "../../src/plan/merge/id-collisions.ts";
import { getFixturePlanPath, readPlanTexts } from "../support/plans.ts";
import { createTempRepo } from "../support/sandbox.ts";
import {
  applyFileEdits,
  applyChanges,
  addDecision,
  formatDecisions,
  injectCapture,
  SLICE_PLAN,
} from "./support.ts";
import {
  replaceText,
  applyRewrite,
  SLICE_DIRECTORY,
  formatTasks,
  markChecked,
  writeFile,
} from "./support.ts";
import { parsePlanSnapshot, readFixtureSnapshot } from "../support/plan-snapshots.ts";

const openSandboxRepo = (repo) => openRepo({ cwd: repo.dir, env: repo.env });
const readPlanSnapshot = (repo) => readPlanTexts(repo.getPath(".gsd"));

function createRepoWithDriver(name = "nested") {
  const repo = createTempRepo({ plan: getFixturePlanPath(name) });
  installMergeDriver(openSandboxRepo(repo));
  return repo;
}

/** Makes one commit for each change. */
function commitChanges(repo, ...changes) {
  for (const change of changes) {
    const before = readPlanSnapshot(repo);
    for (const { path, after } of diffSnapshots(before, change(before))) {
      repo.write(`.gsd/${path}`, after);
    }
    repo.commitAll();
  }
}

/**
 * Creates a repository on `main` with the changes `ours`, and a worktree on `side` with `theirs`.
 */
function createDivergedBranches(ours, theirs, name?) {
  const repo = createRepoWithDriver(name);
  const side = repo.addWorktree("side");
  commitChanges(side, ...theirs);
  commitChanges(repo, ...ours);
  return { repo, side };
}

const mergeSideBranch = (repo) => repo.runProgram("git", ["merge", "--no-edit", "side"]);

describe("the merge driver", () => {
  for (const strategy of ["merge", "rebase"]) {
    it(`combines three steered worktrees by ${strategy}`, () => {
      const repo = createRepoWithDriver();
      const worktrees = {
        a: repo.addWorktree("a"),
        b: repo.addWorktree("b"),
        c: repo.addWorktree("c"),
      };
      const edits = diffSnapshots(readFixtureSnapshot(), applyRewrite(readFixtureSnapshot()));
      const replayRewrite = (state) =>
        applyFileEdits(state, replayPlanEdits(createSnapshotFiles(state), edits).edits);
      commitChanges(repo, applyRewrite);
      commitChanges(
        worktrees.a,
        replayRewrite,
        markChecked("T02"),
        injectCapture(1, "Paginate"),
        addDecision("Redis"),
      );
      commitChanges(
        worktrees.b,
        addDecision("Pino"),
        injectCapture(2, "Sort"),
        replayRewrite,
        markChecked("T03"),
        addDecision("Zod"),
      );
      commitChanges(
        worktrees.c,
        replayRewrite,
        injectCapture(3, "Filter"),
        addDecision("Vitest"),
        markChecked("T04"),
        injectCapture(4, "Cache"),
      );

      for (const [branch, worktree] of Object.entries(worktrees)) {
        if (strategy === "rebase") worktree.git("rebase", "main");
        repo.git("merge", "--no-edit", branch);
      }

      const result = readPlanSnapshot(repo);
      expect(formatTasks(result).map((task) => task.replace(/T\d+ /, ""))).to.deep.equal([
        ...["x Query the recipes", "x Add the resolver", "x Document the endpoint"],
        ...["- Paginate", "- Sort", "x Filter", "- Cache"],
      ]);
      expect(
        formatDecisions(result).map((decision) => decision.replace(/^D\d+ \D*?: /, "")),
      ).to.deep.equal([
        ...["SQLite", "REST (superseded by D003)", "GraphQL", "Redis", "Pino", "Zod", "Vitest"],
      ]);
      expect(result[SLICE_PLAN]).to.contain("over GraphQL (D003).");
      expect(findIdCollisions(parsePlanSnapshot(result))).to.deep.equal([]);
    });
  }

  for (const name of ["flat", "headings", "crlf"]) {
    it(`merges as if one side had worked after the other (${name})`, () => {
      const ours = [injectCapture(1, "Ours"), addDecision("Ours")];
      const theirs = [injectCapture(2, "Theirs"), addDecision("Theirs")];
      const { repo } = createDivergedBranches(ours, theirs, name);
      expect(mergeSideBranch(repo).stderr).to.match(/incoming T\d+ is T\d+ in \.gsd\//);
      expect(readPlanSnapshot(repo)).to.deep.equal(
        applyChanges(readFixtureSnapshot(name), ...ours, ...theirs),
      );
    });
  }

  describe("when a task that needs another id has files", () => {
    const addSummary = writeFile(`${SLICE_DIRECTORY}/tasks/T04-SUMMARY.md`, "Sorted\n");
    const cause = "T04 would become T05, but it has files named T04-*.md";

    it("conflicts in a merge, and in a rebase even if the files come later", () => {
      const { repo, side } = createDivergedBranches(
        [injectCapture(1, "Paginate")],
        [injectCapture(2, "Sort"), addSummary],
      );
      expect(mergeSideBranch(repo).stderr).to.contain(cause);
      expect(repo.read(`.gsd/${SLICE_PLAN}`)).to.match(/^<{7} [^]*Paginate[^]*^={7}$[^]*Sort/m);
      expect(side.runProgram("git", ["rebase", "main"]).stderr).to.contain(cause);
    });

    it("conflicts when they arrive after the task was renumbered", () => {
      const { repo, side } = createDivergedBranches(
        [injectCapture(1, "Paginate")],
        [injectCapture(2, "Sort")],
      );
      expect(mergeSideBranch(repo).status).to.equal(0);
      commitChanges(side, addSummary, markChecked("T04"));
      expect(mergeSideBranch(repo).stderr).to.contain(cause);
    });

    it("conflicts in a cherry-pick, where git does not say what else is coming", () => {
      const { repo } = createDivergedBranches(
        [injectCapture(1, "Paginate")],
        [injectCapture(2, "Sort")],
      );
      expect(repo.runProgram("git", ["cherry-pick", "side"]).stderr).to.contain("may have files");
    });

    it("renumbers the incoming task when the files are ours", () => {
      const { repo } = createDivergedBranches(
        [injectCapture(2, "Sort"), addSummary],
        [injectCapture(1, "Paginate")],
      );
      expect(mergeSideBranch(repo).status).to.equal(0);
      expect(formatTasks(readPlanSnapshot(repo)).slice(3)).to.deep.equal([
        "x T04 Sort",
        "- T05 Paginate",
      ]);
    });
  });

  it("conflicts when a decision that needs another id is cited in another file", () => {
    const addCitation = writeFile(`${SLICE_DIRECTORY}/tasks/T02-SUMMARY.md`, "Logs as D003 says\n");
    const { repo } = createDivergedBranches(
      [addDecision("Redis")],
      [addDecision("Pino"), addCitation],
    );
    expect(mergeSideBranch(repo).stderr).to.contain(
      'but another file cites it: "Logs as D003 says"',
    );
  });

  it("leaves a real conflict as git does, in the style that is configured", () => {
    const createRetitleChanges = (title) => [replaceText(SLICE_PLAN, "Add the REST route", title)];
    const { repo } = createDivergedBranches(
      createRetitleChanges("Ours"),
      createRetitleChanges("Theirs"),
    );
    repo.git("config", "merge.conflictStyle", "diff3");
    const readWithoutConflictLabels = () =>
      repo.read(`.gsd/${SLICE_PLAN}`).replace(/^([<|>]{7}) .*/gm, "$1");

    expect(mergeSideBranch(repo).stderr).to.contain(
      `conflict in .gsd/${SLICE_PLAN}: both sides changed T02`,
    );
    const driverResult = readWithoutConflictLabels();
    repo.git("merge", "--abort");
    uninstallMergeDriver(openSandboxRepo(repo));
    mergeSideBranch(repo);

    expect(driverResult)
      .to.contain("|||||||\n- [ ] **T02: Add the REST route")
      .and.equal(readWithoutConflictLabels());
  });

  it("marks a conflict that lies in lines which git would merge", () => {
    const { repo } = createDivergedBranches(
      [markChecked("T02")],
      [replaceText(SLICE_PLAN, "a JSON list", "an XML list")],
    );
    expect(mergeSideBranch(repo).stderr).to.contain(
      "one side completed T02 and the other changed it",
    );
    expect(repo.read(`.gsd/${SLICE_PLAN}`)).to.match(/^<{7} [^]*XML[^]*^>{7} /m);
  });

  it("leaves a file that is not UTF-8 to git, byte for byte", () => {
    const repo = createTempRepo();
    const latin1 = (text) => Buffer.from(text, "latin1");
    repo.write("base", latin1("a\n\ncafé\n\nb\n"));
    repo.write("ours", latin1("A\n\ncafé\n\nb\n"));
    repo.write("theirs", latin1("a\n\ncafé\n\nB\n"));
    repo.write("expected", latin1("A\n\ncafé\n\nB\n"));
    repo.gsd("merge-file", "base", "ours", "theirs", ".gsd/DECISIONS.md");
    expect(repo.runProgram("cmp", ["ours", "expected"]).status).to.equal(0);
    expect(repo.expectGsdFailure("merge-file", "gone", "ours", "theirs", "x").stderr).to.contain(
      "gone",
    );
  });

  for (const [state, script] of [
    ["gone", undefined],
    ["broken", "#!/bin/sh\nexit 1\n"],
  ]) {
    it(`lets git merge as usual when git-gsd is ${state}`, () => {
      const retitle = replaceText(SLICE_PLAN, "# S02: Recipe", "# S02: Dish");
      const { repo } = createDivergedBranches(
        [retitle, addDecision("Redis")],
        [markChecked("T03"), addDecision("Pino")],
      );
      const binPath = `${repo.env.HOME}/bin/git-gsd`;
      repo.removePath(binPath);
      if (script) repo.write(binPath, script, 0o755);

      expect(mergeSideBranch(repo).stderr).to.equal("");

      expect(repo.git("diff", "--name-only", "--diff-filter=U")).to.equal(".gsd/DECISIONS.md");
      expect(repo.read(".gsd/DECISIONS.md")).to.match(/^<{7} .*\n.*Redis.*\n={7}\n.*Pino/m);
      expect(readPlanSnapshot(repo)[SLICE_PLAN]).to.equal(
        applyChanges(readFixtureSnapshot(), retitle, markChecked("T03"))[SLICE_PLAN],
      );
    });
  }

  it("is registered once, for plan files in any letter case, and leaves no trace", () => {
    const repo = createTempRepo({ files: { ".git/info/attributes": "*.png binary" } });
    const readSettings = () => [repo.read(".git/config"), repo.read(".git/info/attributes")];
    const getMergeAttribute = (path) =>
      repo.git("check-attr", "merge", `.gsd/${path}`).split(": ").at(-1);
    const before = readSettings();

    expect(installMergeDriver(openSandboxRepo(repo))).to.have.length(2);
    expect(installMergeDriver(openSandboxRepo(repo))).to.deep.equal([]);
    expect(hasMergeDriver(openSandboxRepo(repo))).to.equal(true);
    expect([SLICE_PLAN, "decisions.md", "NOTES.md"].map(getMergeAttribute)).to.deep.equal([
      ...["gsd", "gsd", "unspecified"],
    ]);

    uninstallMergeDriver(openSandboxRepo(repo));
    expect(hasMergeDriver(openSandboxRepo(repo))).to.equal(false);
    expect(readSettings()).to.deep.equal(before);
  });
});

import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import {
  NESTED_PLAN,
  createRepoWithUnappliedOverride,
  recordHookRuns,
  recordCommitHookRuns,
  createRepoWithHookLog,
} from "./support/hooks.ts";
import { createTempDirectory } from "./support/sandbox.ts";

const NOTE_TEXT = "FYI staging is wiped on Sundays";
const INJECT_TEXT = "the list endpoint needs pagination";

function runInit(repo) {
  repo.gsd("init", "--no-agent-files");
  return repo;
}

/** Creates a repository with a pending capture that the hooks have already reported. */
function createIdleRepo(options = {}) {
  const repo = runInit(createRepoWithHookLog({ plan: NESTED_PLAN, ...options }));
  const id = repo.addCapture(INJECT_TEXT);
  expect(repo.commitAll()).to.not.equal("");
  return { repo, id };
}

function commitFile(repo, file, text) {
  repo.write(file, text);
  repo.git("add", file);
  repo.runProgram("git", ["commit", "-q", "-m", `${file}: ${text}`], { env: { GSD_HOOKS: "0" } });
}

describe("an idle hook", () => {
  it("prints nothing and starts no Node, with no ledger or nothing open in it", () => {
    const repo = runInit(createRepoWithHookLog());
    expect(recordHookRuns(repo, () => expect(repo.commitAll()).to.equal(""))).to.deep.equal([]);
    const id = repo.addCapture(NOTE_TEXT);
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
    expect(repo.runGsdJson("show", id).classification).to.equal("note");
    expect(recordCommitHookRuns(repo)).to.deep.equal([]);
  });

  it("starts a single git in any worktree, once a waiting capture has been reported", () => {
    const { repo: main } = createIdleRepo();
    for (const repo of [main, main.addWorktree("linked")]) {
      const tracePath = join(createTempDirectory(), "trace");
      expect(recordCommitHookRuns(repo.withEnv({ GIT_TRACE: tracePath }))).to.deep.equal([]);
      const commands = [...repo.read(tracePath).matchAll(/built-in: git (\S+)/g)].map(
        ([, name]) => name,
      );
      expect(commands.filter((name) => name !== "maintenance")).to.deep.equal([
        "commit",
        "cat-file",
      ]);
    }
  });

  it("is not triggered by agents' records", () => {
    const { repo } = createIdleRepo();
    repo.gsd("capture", "--kind", "goal", "--summary", "ship the list endpoint");
    expect(recordCommitHookRuns(repo)).to.deep.equal([]);
  });

  it("is triggered once by a capture, a plan change, another branch or a setting", () => {
    const { repo } = createIdleRepo();
    const changes = [
      () => repo.addWorktree("other").addCapture("add a rate limit to the list endpoint"),
      () => commitFile(repo, ".gsd/NOTES.md", "new"),
      () => repo.withEnv({ GSD_HOOKS: "0" }).git("switch", "-q", "-c", "topic"),
      () => repo.git("config", "gsd.threshold", "2"),
    ];
    for (const change of changes) {
      change();
      expect([...recordCommitHookRuns(repo), ...recordCommitHookRuns(repo)]).to.deep.equal([
        "commit",
      ]);
    }
  });

  it("is triggered once by a setting in any file that git reads", () => {
    const { repo } = createIdleRepo();
    const includedPath = join(createTempDirectory(), "included");
    repo.git("config", "include.path", includedPath);
    const changes = [
      () => repo.write(join(repo.env.HOME, ".config/git/config"), "[gsd]\nthreshold = 2\n"),
      () => repo.write(includedPath, "[gsd]\nthreshold = 3\n"),
      () => repo.write(includedPath, "[gsd]\nthreshold = 4\n"),
      () => repo.removePath(includedPath),
    ];
    for (const change of changes) {
      change();
      expect([...recordCommitHookRuns(repo), ...recordCommitHookRuns(repo)]).to.deep.equal([
        "commit",
      ]);
    }
  });

  it("is triggered by a setting in a copy of the repository", () => {
    const { repo } = createIdleRepo();
    const copy = repo.withDirectory(join(createTempDirectory(), "copy"));
    repo.runProgram("cp", ["-a", repo.dir, copy.dir]);
    copy.commitAll();
    copy.git("config", "gsd.threshold", "2");
    expect([...recordCommitHookRuns(copy), ...recordCommitHookRuns(copy)]).to.deep.equal([
      "commit",
    ]);
  });

  it("is triggered by a trailer that closes a capture", () => {
    const { repo, id } = createIdleRepo();
    repo.commitAll(`Paginate * the list\n\ncloses: ${id}`);
    expect(repo.runGsdJson("show", id).status).to.equal("resolved");
  });

  it("is triggered by such a trailer in a merged commit", () => {
    const { repo, id } = createIdleRepo();
    const repoWithoutHooks = repo.withEnv({ GSD_HOOKS: "0" });
    repoWithoutHooks.git("switch", "-q", "-c", "topic");
    repoWithoutHooks.commitAll(`Paginate the list\n\nCloses: ${id}`);
    repoWithoutHooks.commitAll("tidy up");
    repoWithoutHooks.git("switch", "-q", "main");
    repo.git("merge", "-q", "topic");
    expect(repo.runGsdJson("show", id).status).to.equal("resolved");
  });

  it("processes, once, such a trailer in a commit for which no hook ran", () => {
    const { repo, id } = createIdleRepo();
    repo.addCapture("add a rate limit to the list endpoint");
    repo.commitAll();
    repo.withEnv({ GSD_HOOKS: "0" }).commitAll("no trailer");
    expect(recordCommitHookRuns(repo)).to.deep.equal([]);
    repo.withEnv({ GSD_HOOKS: "0" }).commitAll(`Paginate the list\n\nCloses: ${id}`);
    expect([...recordCommitHookRuns(repo), ...recordCommitHookRuns(repo)]).to.deep.equal([
      "commit",
    ]);
    expect(repo.runGsdJson("show", id).status).to.equal("resolved");
  });

  it("is idle in a reftable repository too, and still distinguishes its branches", function () {
    if (
      createRepoWithHookLog().runProgram("git", ["init", "--ref-format=reftable", "probe"])
        .status !== 0
    )
      this.skip();
    const { repo } = createIdleRepo({ init: ["--ref-format=reftable", "--object-format=sha256"] });
    expect(recordCommitHookRuns(repo)).to.deep.equal([]);
    expect(recordHookRuns(repo, () => repo.git("switch", "-q", "-c", "topic"))).to.deep.equal([
      "checkout",
    ]);
  });
});

describe("the hook script", () => {
  it("distinguishes an amend from a commit, and assumes an amend when there is no reflog", () => {
    const repo = runInit(createRepoWithUnappliedOverride());
    const amend = () => repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "again");
    expect([...recordCommitHookRuns(repo), ...recordHookRuns(repo, amend)]).to.deep.equal([
      "commit",
      "amend",
    ]);
    repo.git("config", "core.logAllRefUpdates", "false");
    repo.removePath(".git/logs");
    expect(recordHookRuns(repo, amend)).to.deep.equal(["amend"]);
  });

  it("does nothing in a rebase, cherry-pick, revert, bisect, am or file checkout", () => {
    const repo = runInit(createRepoWithUnappliedOverride());
    const repoWithoutHooks = repo.withEnv({ GSD_HOOKS: "0" });
    for (const file of ["a", "b", "c"]) commitFile(repo, file, "main");
    repoWithoutHooks.git("switch", "-q", "-c", "topic", "HEAD~3");
    for (const file of ["d", "e"]) commitFile(repo, file, "topic");
    const topicCommit = repo.git("rev-parse", "HEAD");
    const scripts = [
      "git rebase main",
      "git rebase --apply main",
      "git pull --rebase . main",
      "git rebase --exec 'git commit --allow-empty -m extra' main",
      "git cherry-pick main",
      "git cherry-pick main~1 main",
      "git revert --no-edit HEAD",
      "GIT_EDITOR=true git revert --edit HEAD",
      "git bisect start main main~3 && git bisect good && git bisect reset",
      "git format-patch -1 --stdout main | git am",
      "git checkout main -- a",
    ];
    for (const script of scripts) {
      const hookRuns = recordHookRuns(repo, () =>
        expect(repo.runProgram("sh", ["-c", script]).status, script).to.equal(0),
      );
      expect(hookRuns, script).to.deep.equal([]);
      repo.git("reset", "-q", "--hard", topicCommit);
    }
    expect(recordCommitHookRuns(repoWithoutHooks)).to.deep.equal([]);
  });

  it("does nothing when a cherry-pick or revert is concluded after a conflict", () => {
    const repo = runInit(createRepoWithUnappliedOverride());
    for (const text of ["one", "two", "three"]) commitFile(repo, "a", text);
    for (const operation of ["revert", "cherry-pick"]) {
      const script = `! git ${operation} HEAD~ && echo ${operation} >a && git add a && GIT_EDITOR=true git ${operation} --continue`;
      expect(
        recordHookRuns(repo, () =>
          expect(repo.runProgram("sh", ["-c", script]).status).to.equal(0),
        ),
      ).to.deep.equal([]);
    }
  });

  it("runs for a new worktree, and leaves a half-staged index as it was", () => {
    const repo = runInit(createRepoWithUnappliedOverride());
    let otherWorktree;
    expect(recordHookRuns(repo, () => (otherWorktree = repo.addWorktree("other")))).to.deep.equal([
      "checkout",
    ]);
    commitFile(otherWorktree, "a", "one");
    otherWorktree.write("a", "two");
    otherWorktree.write("staged", "");
    otherWorktree.git("add", "staged");
    otherWorktree.addCapture(NOTE_TEXT);
    otherWorktree.git("commit", "-q", "-m", "only a", "a");
    expect(otherWorktree.git("status", "--porcelain")).to.equal("A  staged");
  });

  it("lets git go on when the ledger is broken or git-gsd fails", () => {
    const repo = runInit(createRepoWithUnappliedOverride());
    repo.git("config", "gsd.threshold", "many");
    repo.addCapture(INJECT_TEXT);
    expect(repo.commitAll()).to.contain("gsd.threshold");
    repo.git("switch", "-q", "-c", "topic");
    repo.git("update-ref", "refs/gsd/ledger", "HEAD^{tree}");
    expect(repo.commitAll()).to.equal("");
    repo.git("switch", "-q", "main");
  });
});

describe("a GUI with nothing but git on its PATH", () => {
  function restrictPathToGit(repo) {
    const binDirectory = createTempDirectory();
    fs.symlinkSync(
      repo.runProgram("sh", ["-c", "command -v git"]).stdout.trim(),
      join(binDirectory, "git"),
    );
    return repo.withEnv({ PATH: binDirectory });
  }

  it("has its commits triaged all the same", () => {
    const repo = runInit(createRepoWithHookLog());
    const id = repo.addCapture(NOTE_TEXT);
    restrictPathToGit(repo).commitAll();
    expect(repo.runGsdJson("show", id).classification).to.equal("note");
  });

  it("gets one hint when Node is missing, and the next hook run triages the capture", () => {
    const repo = runInit(createRepoWithHookLog());
    repo.editFile(".git/gsd-hooks/program", (text) => `/gone${text}`);
    const id = repo.addCapture(NOTE_TEXT);
    expect(restrictPathToGit(repo).commitAll()).to.match(/^hint: .*doctor --fix.*\n$/);
    expect(restrictPathToGit(repo).commitAll()).to.equal("");
    repo.commitAll();
    expect(repo.runGsdJson("show", id).classification).to.equal("note");
  });
});

import { readdirSync, rmSync, utimesSync } from "node:fs";
import { expect } from "chai";
import { createClonesWithRemote, getLedgerTip } from "./support/ledgers.ts";
import { withReadOnlyGit } from "./support/read-only.ts";
import {
  DECISIONS,
  createRecipeRepo,
  rewritePlan,
  steerAndRewrite,
} from "./support/recipe-plan.ts";

describe("a capture that a trailer closed on a branch", () => {
  let repo, id, commit;
  beforeEach(() => {
    [, repo] = createClonesWithRemote(["Ada"]);
    repo.gsd("init", "--no-agent-files");
    id = repo.addCapture("purple monkey");
    repo.git("switch", "-qc", "fix");
    repo.write("fix.txt", "fixed\n");
    repo.commitAll(`Fix it\n\nCloses: ${id}`);
    commit = repo.git("rev-parse", "HEAD");
    repo.git("switch", "-q", "main");
    repo.write("other.txt", "other\n");
    repo.commitAll();
  });

  const expectClosedBy = (revision) =>
    expect(repo.runGsdJson("show", id).resolution).to.equal(
      `closed by commit ${repo.git("rev-parse", revision).slice(0, 12)}`,
    );

  it("is pending in every report as soon as the branch is deleted, which none of them stores", () => {
    expectClosedBy("fix");
    repo.git("branch", "-qD", "fix");
    const tip = getLedgerTip(repo);

    for (const args of [[], ["--all"]])
      expect(repo.runGsdJson("list", ...args).map(({ status }) => status)).to.deep.equal([
        "pending",
      ]);
    expect(repo.runGsdJson("show", id).status).to.equal("pending");
    expect(repo.runGsdJson("passport").captures).to.have.length(1);
    expect(withReadOnlyGit(repo, (agent) => agent.runGsdJson("status").pending)).to.equal(1);
    expect(getLedgerTip(repo)).to.equal(tip);
  });

  it("is found without the index, which `init` and the start of an agent session rebuild", () => {
    const directory = repo.getPath(".git/gsd/closing-commits");
    repo.git("branch", "-qD", "fix");
    for (const args of [["init"], ["agent-hook", "SessionStart", "session-1", "none"]]) {
      rmSync(directory, { recursive: true });
      expect(repo.runGsdJson("status").pending).to.equal(1);
      repo.gsd(...args);
      expect(readdirSync(directory)).to.have.members([`${id}.${commit}`, "complete"]);
    }
  });

  it("is reopened once, and closed again when the commit comes back", () => {
    repo.git("branch", "-qD", "fix");

    expect(repo.tryGsd("triage").stderr).to.include(`${id} "purple monkey" is pending again`);
    expect(repo.tryGsd("triage").stderr).not.to.include("pending again");
    repo.git("merge", "-q", "--no-edit", commit);

    expectClosedBy(commit);
  });

  it("is reopened after its commit was pruned, and when the index of closing commits was lost", () => {
    repo.removePath(".git/gsd");
    repo.gsd("apply");
    repo.git("branch", "-qD", "fix");
    repo.git("reflog", "expire", "--expire=now", "--all");
    repo.git("gc", "-q", "--prune=now");

    expect(repo.runGsdJson("show", id).status).to.equal("pending");
  });

  it("follows a rebase, although the remote has the old commit, and a reset back", () => {
    repo.git("push", "-q", "origin", "fix");
    repo.git("rebase", "-q", "main", "fix");
    repo.gsd("apply");
    expectClosedBy("fix");

    repo.git("reset", "-q", "--hard", commit);

    expectClosedBy(commit);
  });

  for (const [name, ...commands] of [
    ["a cherry-pick", "cherry-pick fix"],
    ["a squash merge", "merge --squash fix", "commit --no-edit"],
    ["a squash merge with a new message", "merge --squash fix", "commit -m Squashed"],
  ]) {
    it(`follows ${name} when the branch is deleted`, () => {
      for (const command of commands) repo.git(...command.split(" "));
      repo.write("fix.txt", "changed again\n");
      repo.commitAll();
      repo.git("branch", "-qD", "fix");

      expectClosedBy("HEAD~");
    });
  }

  for (const [name, command] of [
    ["a remote-tracking branch", "push -q origin fix"],
    ["a detached worktree", "worktree add -q --detach .git/detached fix"],
  ]) {
    it(`stays closed while ${name} has the commit`, () => {
      repo.git(...command.split(" "));
      repo.git("branch", "-qD", "fix");
      expectClosedBy(commit);
    });
  }

  it("follows a squash that includes a later change to the same lines", () => {
    repo.git("switch", "-q", "fix");
    repo.write("fix.txt", "after review\n");
    repo.commitAll();
    for (const command of [
      "switch -q main",
      "merge --squash fix",
      "commit -m Squashed",
      "branch -D fix",
    ])
      repo.git(...command.split(" "));

    expectClosedBy("HEAD");
  });

  it("is pending although the default branch has another change to the same file", () => {
    repo.write("fix.txt", "something else\n");
    repo.commitAll();
    repo.git("branch", "-qD", "fix");
    expect(repo.runGsdJson("show", id).status).to.equal("pending");
  });

  it("follows a rebase when it is named on a continuation line", () => {
    repo.git("switch", "-q", "fix");
    repo.git(
      "commit",
      "-q",
      "--amend",
      "-m",
      `Fix it\n\nCloses: ${repo.addCapture("other")},\n ${id}`,
    );
    repo.git("rebase", "-q", "main");
    expectClosedBy("fix");
  });

  it("is pending when an amend removes the trailer", () => {
    repo.git("switch", "-q", "fix");
    repo.git("commit", "-q", "--amend", "-m", "Part of a fix");
    expect(repo.runGsdJson("show", id).status).to.equal("pending");
  });

  it("stays closed in a clone that lacks the commit", () => {
    repo.gsd("sync");
    const otherClone = repo.withDirectory(repo.git("remote", "get-url", "origin")).cloneAsUser();
    otherClone.addCapture("mine");
    otherClone.gsd("sync");
    expect(otherClone.runGsdJson("show", id).status).to.equal("resolved");
  });

  it("is no longer checked once the commit has long been on the default branch", () => {
    const directory = repo.getPath(".git/gsd/closing-commits");
    const countAfterExpiry = () => {
      for (const name of readdirSync(directory)) utimesSync(`${directory}/${name}`, 0, 0);
      repo.gsd("apply");
      return readdirSync(directory).filter((name) => name.startsWith(id)).length;
    };
    expect(countAfterExpiry()).to.equal(1);
    repo.git("merge", "-q", "--no-edit", "fix");
    expect(countAfterExpiry()).to.equal(0);
  });
});

describe("a rewrite that git reverted", () => {
  const countCommits = (repo) => repo.git("rev-list", "--count", "HEAD");

  for (const [name, revertScript] of [
    ["git revert", "git revert --no-edit HEAD"],
    ["a revert with another message", "git revert -n HEAD && git commit -m 'Back to REST'"],
    [
      "a revert after a rewrite of history",
      "git commit --amend -m Reworded && git revert --no-edit HEAD",
    ],
  ]) {
    it(`counts as undone after ${name}, until it is retried`, () => {
      const repo = createRecipeRepo();
      const id = steerAndRewrite(repo);
      expect(repo.runProgram("sh", ["-c", revertScript]).status).to.equal(0);
      const commitCount = countCommits(repo);

      expect(repo.runGsdJson("status")).to.include({ next: "execute-task", activeOverrides: 0 });
      expect(repo.runGsdJson("list")[0]).to.include({ id, outcome: "unapplied" });
      expect(repo.tryGsd("next").stderr).to.include(`reverted the rewrite for ${id}`);
      expect(countCommits(repo)).to.equal(commitCount);

      repo.gsd("steer", "--retry", id);
      expect(repo.runGsdJson("next").type).to.equal("rewrite-docs");
    });
  }

  it("is not replayed in another worktree, or committed again by a hook", () => {
    const repo = createRecipeRepo();
    repo.gsd("init", "--no-agent-files");
    repo.git("config", "gsd.autoApply", "true");
    const sideWorktree = repo.addWorktree("side");
    const id = steerAndRewrite(repo);
    repo.git("revert", "--no-edit", "HEAD");

    for (const worktree of [sideWorktree, repo]) {
      worktree.commitAll();
      expect(worktree.read(DECISIONS)).not.to.include(id);
    }
    expect(repo.runGsdJson("show", id).branches.main.outcome).to.equal("unapplied");
  });

  it("counts as undone although another branch has a newer copy of it", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    steerAndRewrite(repo);
    sideWorktree.gsd("apply");
    repo.git("revert", "--no-edit", "HEAD");
    sideWorktree
      .withEnv({ GIT_COMMITTER_DATE: "2090-01-01T00:00:00Z" })
      .git("commit", "--amend", "-m", "Reworded");

    expect(repo.runGsdJson("next").type).to.equal("execute-task");
    expect(repo.git("log", "-1", "--format=%s")).to.match(/^Revert/);
  });

  it("is replayed again once the revert is reverted", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    const id = steerAndRewrite(repo);
    for (let count = 0; count < 2; count++) repo.git("revert", "--no-edit", "HEAD");

    sideWorktree.gsd("apply");

    expect(sideWorktree.read(DECISIONS)).to.include(id);
  });

  it("can be retried at once, and the new rewrite reaches a branch that has the revert", () => {
    const repo = createRecipeRepo();
    const id = steerAndRewrite(repo);
    repo.git("revert", "--no-edit", "HEAD");
    const sideWorktree = repo.addWorktree("side");
    repo.gsd("steer", "--retry", id);
    repo.gsd("next");
    rewritePlan(repo, id);
    repo.gsd("done");

    sideWorktree.gsd("apply");

    expect(sideWorktree.read(DECISIONS)).to.include(id);
  });

  it("is distinguished from a commit that only drops the decision, after which the override is due", () => {
    const repo = createRecipeRepo();
    const decisions = repo.read(DECISIONS);
    steerAndRewrite(repo);
    repo.write(DECISIONS, decisions);
    repo.commitAll();

    expect(repo.runGsdJson("status").activeOverrides).to.equal(1);
  });
});

import { utimesSync } from "node:fs";
import { expect } from "chai";
import { findGitHint } from "../src/git/error-hints.ts";
import { NESTED_PLAN } from "./support/hooks.ts";
import { createTempRepo } from "./support/sandbox.ts";

const getErrors = (repo, ...args) =>
  JSON.parse(repo.tryGsd("doctor", "--json", ...args).stdout).findings.filter(
    ({ level }) => level === "error",
  );
const runHintCommand = (repo, hint) => repo.runProgram("sh", ["-c", /run `(.+?)`/.exec(hint)[1]]);

function createStaleLock(repo, path) {
  repo.write(`.git/${path}`, "");
  utimesSync(repo.getPath(`.git/${path}`), 0, 0);
}

describe("lock files", () => {
  it("are reported in every worktree, and only git-gsd's own are removed", () => {
    const repo = createTempRepo();
    const otherWorktree = repo.addWorktree("team/topic");
    const gitLocks = [
      ...["index", "HEAD", "packed-refs", "config", "refs/heads/main", "refs/heads/team/topic"],
      ...["worktrees/worktree/index", "worktrees/worktree/HEAD"],
    ].map((name) => `${name}.lock`);
    const ownLocks = ["ledger", "sent/origin", "remotes/origin"].map(
      (name) => `refs/gsd/${name}.lock`,
    );
    for (const path of [...gitLocks, ...ownLocks]) createStaleLock(repo, path);
    expect(getErrors(otherWorktree)).to.have.length(gitLocks.length + ownLocks.length);

    const remainingErrors = getErrors(otherWorktree, "--fix");
    expect([...gitLocks, ...ownLocks].filter((path) => repo.hasPath(`.git/${path}`))).to.deep.equal(
      gitLocks,
    );
    for (const { code, remedy } of remainingErrors) {
      expect(code).to.equal("git-lock");
      expect(remedy).to.include("`git commit` with an open editor");
      runHintCommand(otherWorktree, remedy);
    }
    expect(getErrors(repo)).to.deep.equal([]);
  });

  it("are reported when they were left a moment ago", () => {
    const repo = createTempRepo();
    repo.write(".git/index.lock", "");
    expect(repo.expectGsdFailure("doctor").stdout).to.include("index.lock blocks git's writes");
  });
});

describe("git's own hint", () => {
  it("is passed on for a locked index", () => {
    const repo = createTempRepo({ plan: NESTED_PLAN });
    const args = [
      "triage",
      repo.addCapture("the list endpoint needs pagination"),
      "--as",
      "inject",
    ];
    createStaleLock(repo, "index.lock");
    const { stderr } = repo.expectGsdFailure(...args);
    expect(stderr).to.match(/^hint: if another git process is running/m);

    runHintCommand(repo, stderr);
    repo.gsd("apply");
    expect(repo.git("log", "-1", "--format=%s")).to.include("inject");
  });

  it("is passed on for a locked config, by init and uninstall", () => {
    const repo = createTempRepo();
    for (const command of ["init", "uninstall"]) {
      createStaleLock(repo, "config.lock");
      runHintCommand(repo, repo.expectGsdFailure(command).stderr);
      repo.gsd(command);
    }
    expect(repo.read(".git/config")).not.to.include("gsd");
  });

  it("is passed on for dubious ownership, and is a finding of doctor", () => {
    const repo = createTempRepo().withEnv({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" });
    const command = `git config --global --add safe.directory ${repo.dir}`;
    for (const args of [["list"], ["capture", "text"], ["init"], ["status"]])
      expect(repo.expectGsdFailure(...args).stderr).to.include(`run \`${command}\``);
    expect(repo.expectGsdFailure("doctor").output)
      .to.include(command)
      .and.not.include("gsd doctor");

    const [finding] = getErrors(repo, "--fix");
    expect(finding.message).to.include("dubious ownership");
    runHintCommand(repo, finding.remedy);
    expect(getErrors(repo)).to.deep.equal([]);
  });

  it("is taken from its hint lines, and from its request for an identity", () => {
    const repo = createTempRepo({ files: { ".gitignore": "ignored\n", ignored: "" } });
    expect(findGitHint(repo.runProgram("git", ["add", "ignored"]).stderr)).to.include("Use -f");
    repo.git("config", "--global", "--remove-section", "user");
    const { stderr } = repo.runProgram("git", [
      "-c",
      "user.useConfigOnly",
      "commit",
      "--allow-empty",
      "-m",
      "x",
    ]);
    expect(findGitHint(stderr)).to.match(/user\.email .* && git config --global user\.name/);
  });

  it("is replaced, where git has none, by a hint that is not doctor", () => {
    const repo = createTempRepo();
    repo.editFile(".git/config", (text) => `${text}[broken\n`);
    const { output } = repo.runProgram("git-gsd", ["doctor"]);
    expect(output).to.include("bad config line").and.not.include("gsd doctor");
  });
});

import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import {
  HUSKY_PATH,
  NESTED_PLAN,
  createRepoWithUnappliedOverride,
  hasConfigHooks,
} from "./support/hooks.ts";
import { recordCommitHookRuns, takeFileSnapshot } from "./support/hooks.ts";
import { PROJECT_ROOT, createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const itWithScripts = hasConfigHooks(createTempRepo()) ? it.skip : it;
const getFindings = (repo) => JSON.parse(repo.tryGsd("doctor", "--json").stdout).findings;
const getFindingCodes = (repo) => getFindings(repo).map(({ code }) => code);
const runHintCommand = (repo, { remedy }) =>
  repo.runProgram("sh", ["-c", /`(git .*)`/.exec(remedy)[1]]);

function runInit(repo = createTempRepo()) {
  repo.gsd("init");
  return repo;
}

describe("doctor", () => {
  it("finds nothing after init, and installs nothing unasked", () => {
    expect(runInit(createTempRepo({ plan: NESTED_PLAN })).gsd("doctor")).to.equal("All is well.");

    const repo = createTempRepo();
    const before = takeFileSnapshot(repo);
    expect(repo.gsd("doctor", "--fix")).to.contain("warning: no hooks are installed");
    expect(takeFileSnapshot(repo)).to.deep.equal(before);
  });

  it("repairs hooks that were removed, and only with --fix", () => {
    const repo = runInit(createRepoWithUnappliedOverride());
    if (hasConfigHooks(repo)) repo.git("config", "--remove-section", "hook.git-gsd-post-commit");
    repo.removePath(".git/hooks/post-commit");
    const before = takeFileSnapshot(repo);

    expect(repo.expectGsdFailure("doctor").output.split("\n")).to.deep.equal([
      "error: post-commit would not reach git-gsd",
      "hint: run `git gsd doctor --fix`",
      "error: found 1 problem",
      "hint: run `git gsd doctor --fix` to repair everything",
      "",
    ]);
    expect(takeFileSnapshot(repo)).to.deep.equal(before);
    expect(repo.gsd("doctor", "--fix")).to.equal(
      "fixed: post-commit would not reach git-gsd\nAll is well.",
    );
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
  });

  itWithScripts("sees that husky has since taken over, in each worktree", () => {
    const repo = runInit(createRepoWithUnappliedOverride());
    repo.commitAll();
    const otherWorktree = repo.addWorktree("other");
    repo.runProgram("node", [HUSKY_PATH]);
    expect(getFindings(repo).map(({ message }) => message.split(" in ")[1])).to.deep.equal([
      repo.dir,
      otherWorktree.dir,
    ]);

    repo.gsd("doctor", "--fix");
    expect([repo, otherWorktree].flatMap(recordCommitHookRuns)).to.deep.equal(["commit", "commit"]);
  });

  itWithScripts("names a branch whose own hooks lack the call, with a hint that works", () => {
    const repo = createRepoWithUnappliedOverride();
    repo.write("hooks/post-commit", "#!/bin/sh\n", 0o755);
    repo.commitAll();
    repo.git("config", "core.hooksPath", "hooks");
    const otherWorktree = repo.addWorktree("other");
    repo.gsd("init", "--no-agent-files");
    const [finding] = getFindings(repo);
    expect(finding).to.include({ code: "silent-hooks", fixable: false });
    runHintCommand(repo, finding);
    expect(recordCommitHookRuns(otherWorktree)).to.deep.equal(["commit"]);
  });

  itWithScripts("explains a core.hooksPath that is not a directory in a linked worktree", () => {
    const repo = createRepoWithUnappliedOverride();
    const otherWorktree = repo.addWorktree("other");
    repo.git("config", "core.hooksPath", ".git/hooks");
    repo.gsd("init", "--no-agent-files");
    const [finding] = getFindings(repo);
    expect(finding.message).to.contain(`in ${otherWorktree.dir}: core.hooksPath is '.git/hooks'`);
    runHintCommand(repo, finding);
    expect(recordCommitHookRuns(otherWorktree)).to.deep.equal(["commit"]);
  });

  itWithScripts("makes a chained hook executable again, and loses no hook in doing so", () => {
    const repo = createRepoWithUnappliedOverride();
    repo.write(".git/hooks/post-commit", "#!/usr/bin/env node\n", 0o755);
    const before = takeFileSnapshot(repo);
    fs.chmodSync(runInit(repo).getPath(".git/hooks/post-commit"), 0o644);
    repo.gsd("doctor", "--fix");
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
    repo.gsd("uninstall");
    expect(takeFileSnapshot(repo)).to.deep.equal(before);
  });

  it("reports a missing install directory, while the hooks fall back to git-gsd on the PATH", () => {
    const [repo, installDirectory] = [createRepoWithUnappliedOverride(), createTempDirectory()];
    for (const directory of ["dist", "hooks", "prompts"]) {
      fs.cpSync(join(PROJECT_ROOT, directory), join(installDirectory, directory), {
        recursive: true,
      });
    }
    repo.runProgram("node", [join(installDirectory, "dist/git-gsd.cjs"), "init"]);
    repo.removePath(installDirectory);

    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
    expect(getFindings(repo)[0].message).to.equal(
      `the hooks depend on ${installDirectory}/dist/git-gsd.cjs, which does not exist`,
    );
    expect(repo.runGsdJson("doctor", "--fix").findings).to.deep.equal([]);
  });

  it("reinstalls the hook scripts and the merge driver", () => {
    const repo = runInit();
    repo.editFile(".git/gsd-hooks/guard", (text) => `${text}# older\n`);
    repo.removePath(".git/gsd");
    repo.removePath(".git/info/attributes");
    const fixedCodes = repo.runGsdJson("doctor", "--fix").fixed.map(({ code }) => code);
    expect(fixedCodes).to.deep.equal(["outdated-guard", "no-merge-driver", "no-agent-guard"]);
  });

  it("fails for a hook script that cannot start git-gsd", () => {
    const repo = runInit();
    repo.write(".git/gsd-hooks/guard", "");
    expect(repo.expectGsdFailure("doctor").stdout).to.include("the hook script is damaged");
  });

  it("reports each bad setting, with a hint that works", () => {
    const repo = runInit();
    repo.git("config", "gsd.threshold", "many");
    repo.git("config", "gsd.autoApply", "maybe");
    repo.git("config", "gsd.agent", "command");
    expect(getFindingCodes(repo)).to.deep.equal(["bad-setting", "bad-setting", "bad-setting"]);
    for (const finding of getFindings(repo)) runHintCommand(repo, finding);
    expect(getFindingCodes(repo)).to.deep.equal([]);
  });

  it("reports an agent that is not installed", () => {
    const repo = runInit();
    repo.git("config", "gsd.agent", "opencode");
    const { stdout } = repo
      .withEnv({ PATH: "/usr/bin:/bin" })
      .runProgram(process.execPath, [join(PROJECT_ROOT, "dist/git-gsd.cjs"), "doctor"]);
    expect(stdout).to.contain("error: gsd.agent is 'opencode', which is not on the PATH");
  });

  it("restores a ledger that was deleted, and keeps what was captured since", () => {
    const repo = runInit();
    const earlierId = repo.addCapture("before");
    repo.git("update-ref", "-d", "refs/gsd/ledger");
    const laterId = repo.addCapture("after");
    expect(repo.expectGsdFailure("doctor").stdout).to.contain(
      "hint: run `git gsd doctor --fix` to restore them",
    );
    expect(repo.gsd("doctor", "--fix")).to.contain("(restored refs/gsd/ledger)");
    expect(repo.runGsdJson("list").map(({ id }) => id)).to.have.members([earlierId, laterId]);
  });

  it("runs the other checks when the ledger's ref is broken, and removes a stale lock", () => {
    const repo = runInit();
    const id = repo.addCapture("keep me");
    repo.write(".git/refs/gsd/ledger", "rubbish\n");
    repo.write(".git/refs/gsd/ledger.lock", "");
    fs.utimesSync(repo.getPath(".git/refs/gsd/ledger.lock"), 0, 0);
    expect(getFindingCodes(repo)).to.deep.equal(["dead-lock", "broken-ledger"]);
    repo.gsd("doctor", "--fix");
    expect(repo.runGsdJson("show", id).text).to.equal("keep me");
  });

  it("rolls back a plan transaction whose process was killed", () => {
    const repo = runInit(createTempRepo({ plan: NESTED_PLAN }));
    repo.commitAll();
    const id = repo.addCapture("the list endpoint needs pagination");
    const signerPath = join(createTempDirectory(), "signer");
    repo.write(signerPath, '#!/bin/sh\nkill -9 "$(cat "$0.pid")"\nexit 1\n', 0o755);
    repo.git("config", "gpg.program", signerPath);
    repo.git("config", "commit.gpgSign", "true");
    repo.runProgram("sh", [
      "-c",
      `echo $$ >${signerPath}.pid; exec git-gsd triage ${id} --as inject`,
    ]);
    fs.utimesSync(repo.getPath(".git/gsd/landing.lock"), 0, 0);

    expect(getFindingCodes(repo)).to.deep.equal(["unfinished-landing"]);
    repo.gsd("doctor", "--fix");
    expect(repo.git("status", "--porcelain")).to.equal("");
  });

  it("keeps a mirror's fetch from pruning the ledger, and warns of its push", () => {
    const origin = createTempRepo();
    const mirror = origin.withDirectory(createTempDirectory());
    mirror.git("clone", "-q", "--mirror", origin.dir, ".");
    const id = runInit(mirror).addCapture("keep me");
    expect(getFindingCodes(mirror)).to.deep.equal([
      "mirror-fetch",
      "mirror-push",
      "unsynced-entries",
    ]);

    mirror.gsd("doctor", "--fix");
    mirror.git("fetch", "-q", "--prune");
    expect(mirror.runGsdJson("show", id).text).to.equal("keep me");
  });

  it("keeps a wide push refspec from publishing the ledger", () => {
    const [repo, remote] = [runInit(), createTempDirectory()];
    repo.git("init", "-q", "--bare", remote);
    repo.git("remote", "add", "backup", remote);
    repo.git("config", "remote.backup.push", "+refs/*:refs/*");
    repo.addCapture("private");
    runHintCommand(repo, getFindings(repo)[0]);
    repo.git("push", "-q", "backup");
    expect(repo.git("ls-remote", "backup")).to.contain("refs/heads/main").and.not.contain("gsd");
    expect(getFindingCodes(repo)).to.deep.equal(["unsynced-entries"]);
  });

  it("reports an id collision, and a plan that cannot be read", () => {
    const repo = runInit(createTempRepo({ plan: NESTED_PLAN }));
    const planPath = ".gsd/milestones/M002/slices/S02/S02-PLAN.md";
    repo.editFile(planPath, (text) => text.replace("**T03:", "**T02:"));
    expect(getFindings(repo)[0].message).to.contain(`T02 is used 2 times in ${planPath}`);
    repo.write(planPath, "\0");
    expect(getFindingCodes(repo)).to.deep.equal(["unreadable-plan"]);
  });

  it("names this worktree when only others have the agents' files", () => {
    const repo = createTempRepo();
    const otherWorktree = repo.addWorktree("other");
    runInit(repo);
    const [finding] = getFindings(otherWorktree);
    expect(finding).to.include({ code: "unwired-worktree", level: "warning" });
    runHintCommand(repo, finding);
    expect(getFindingCodes(otherWorktree)).to.deep.equal([]);
  });
});

import { chmodSync, symlinkSync, readdirSync } from "node:fs";
import { expect } from "chai";
import { withReadOnlyGit } from "./support/read-only.ts";
import { captureRecord, getTexts } from "./support/records.ts";
import { injectConcurrentWriteAtEachStep } from "./support/concurrent-writes.ts";
import { findFilesContaining } from "./support/search.ts";
import { SPOOL_BACKUP_ROOT, createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const spoolCapture = (repo, text) => withReadOnlyGit(repo, (agent) => agent.addCapture(text));
const listLedgerSubjects = (repo) =>
  repo.git("log", "--reverse", "--format=%s", "gsd/ledger").split("\n");

describe("the spool", () => {
  it("keeps what a sandboxed agent captures, shows it, and stores it at the next write", () => {
    const repo = createTempRepo();
    withReadOnlyGit(repo, (agent) => {
      const { status, stdout, stderr } = agent.tryGsd("capture", "a thought");
      expect([status, stdout.slice(0, 14)]).to.deep.equal([0, "Captured: CAP-"]);
      expect(stderr).to.match(/read-only here, so CAP-\w+ is spooled in .gsd-spool\//);
      captureRecord(agent, "goal", "the goal", "--fingerprint", "g");
      expect(captureRecord(agent, "goal", "again", "--fingerprint", "g").duplicate).to.equal(true);

      const [listedEntry] = agent.runGsdJson("list");
      expect(listedEntry)
        .to.include({ text: "a thought", spooled: true })
        .and.not.have.property("foreign");
      expect(agent.runGsdJson("status").pending).to.equal(1);
      expect(agent.runGsdJson("show", listedEntry.id)).to.include({
        text: "a thought",
        spooled: true,
      });
      expect(agent.gsd("passport")).to.match(/spooled\] the goal[^]*spooled\] a thought/);
      expect(agent.git("status", "--porcelain")).to.equal("");
    });
    expect(repo.runGsdJson("list")[0].spooled).to.equal(true);

    repo.addCapture("outside");
    const storedEntries = repo.runGsdJson("list", "--all");
    expect(getTexts(storedEntries)).to.deep.equal(["a thought", "the goal", "outside"]);
    expect(storedEntries.filter(({ spooled, foreign }) => spooled || foreign)).to.deep.equal([]);
    expect(repo.hasPath(".gsd-spool")).to.equal(false);
  });

  it("stores an entry once, through a race and a crash before its file is removed", async () => {
    const repo = createTempRepo();
    repo.addCapture("first");
    const linkedWorktree = repo.addWorktree("feature");
    const id = spoolCapture(linkedWorktree, "spooled");
    const spoolFileContent = linkedWorktree.read(`.gsd-spool/${id}.json`);

    const captureProcesses = ["a", "b", "c"].map((text) =>
      linkedWorktree.startProgram("git", ["gsd", "capture", text]),
    );
    for (const { status, output } of await Promise.all(captureProcesses))
      expect(status, output).to.equal(0);
    linkedWorktree.write(`.gsd-spool/${id}.json`, spoolFileContent);
    expect(repo.runGsdJson("list").length).to.equal(linkedWorktree.runGsdJson("list").length);
    linkedWorktree.addCapture("last");

    expect(listLedgerSubjects(repo).filter((subject) => subject.includes(id))).to.have.length(1);
    expect(listLedgerSubjects(repo)).to.have.length(6);
    expect(linkedWorktree.hasPath(".gsd-spool")).to.equal(false);
  });

  it("loses no capture, at whichever step another process drains it", () => {
    const repo = createTempRepo();
    const id = spoolCapture(repo, "spooled");
    const spoolFileContent = repo.read(`.gsd-spool/${id}.json`);
    for (const racingRepo of injectConcurrentWriteAtEachStep(
      repo,
      ".gsd-spool",
      "git gsd capture rival",
    )) {
      repo.write(`.gsd-spool/${id}.json`, spoolFileContent);
      racingRepo.addCapture("raced");
    }
    expect(listLedgerSubjects(repo).filter((subject) => subject.includes(id))).to.have.length(1);
  });

  it("accepts an entry, at whichever step another process removes its empty directory", () => {
    const repo = createTempRepo();
    const clearCommand = '[ "$(ls -A .gsd-spool)" != .gitignore ] || rm -r .gsd-spool';
    for (const racingRepo of injectConcurrentWriteAtEachStep(repo, ".gsd-spool", clearCommand)) {
      repo.write(".gsd-spool/.gitignore", "*\n");
      const id = spoolCapture(racingRepo, "spooled");
      expect(repo.git("status", "--porcelain")).to.equal("");
      expect(repo.hasPath(`.gsd-spool/${id}.json`)).to.equal(true);
      repo.removePath(".gsd-spool");
    }
  });

  it("loses no capture when a worktree is removed during the scan", () => {
    const repo = createTempRepo();
    let worktreeIndex = 0;
    for (const racingRepo of injectConcurrentWriteAtEachStep(
      repo,
      "worktrees",
      "git worktree remove $WORKTREE_TO_REMOVE",
    )) {
      const id = racingRepo
        .withEnv({ WORKTREE_TO_REMOVE: repo.addWorktree(`w${worktreeIndex++}`).dir })
        .addCapture("raced");
      expect(listLedgerSubjects(repo).at(-1)).to.include(id);
    }
  });

  it("is drained from any worktree, so that removing its own loses nothing", () => {
    const repo = createTempRepo();
    const linkedWorktree = repo.addWorktree("feature");
    const id = spoolCapture(linkedWorktree, "spooled");
    repo.addCapture("elsewhere");
    repo.git("worktree", "remove", linkedWorktree.dir);
    expect(repo.runGsdJson("show", id)).to.include({ text: "spooled", branch: "feature" });
  });

  it("is drained by a steer, a quick task and a stop too", () => {
    const repo = createTempRepo();
    repo.addCapture("first");
    for (const command of ["steer", "quick", "stop"]) {
      const id = spoolCapture(repo, `before ${command}`);
      repo.gsd(command, "some words");
      expect(listLedgerSubjects(repo).join()).to.include(id);
    }
  });

  it("never trusts a spool that git checked out, even once it is untracked", () => {
    const origin = createTempRepo();
    spoolCapture(origin, "planted");
    origin.git("add", "-f", ".gsd-spool");
    origin.commitAll();
    const clone = origin.cloneAsUser();

    expect(clone.tryGsd("list").stderr).to.include("it came through git");
    clone.addCapture("mine");
    expect(clone.git("status", "--porcelain")).to.equal("");
    clone.git("reset", "-q", "HEAD~");
    spoolCapture(clone, "mine too");
    clone.addCapture("last");
    expect(getTexts(clone.runGsdJson("list"))).to.deep.equal(["mine", "mine too", "last"]);
  });

  it("skips a damaged file and leaves it there", () => {
    const repo = createTempRepo();
    repo.write(".gsd-spool/CAP-00000001.json", "{");
    repo.addCapture("a thought");
    expect(repo.tryGsd("list").stderr).to.include("CAP-00000001.json: it is damaged");
    expect(repo.read(".gsd-spool/CAP-00000001.json")).to.equal("{");
  });

  it("fails plainly rather than write through a link", () => {
    const [repo, linkTarget] = [createTempRepo(), createTempDirectory()];
    symlinkSync(linkTarget, repo.getPath(".gsd-spool"));
    const { stdout, stderr } = withReadOnlyGit(repo, (agent) =>
      agent.expectGsdFailure("capture", "x"),
    );
    expect(stdout).to.equal("");
    expect(stderr).to.include("nothing was stored");
    expect(readdirSync(linkTarget)).to.deep.equal([]);
  });
});

describe("a spooled entry", () => {
  const isStored = (repo, id) => repo.runProgram("git", ["log", "gsd/ledger"]).stdout.includes(id);
  const listBackups = (repo) =>
    [repo.env.HOME, SPOOL_BACKUP_ROOT + repo.dir].flatMap((path) =>
      findFilesContaining(repo, "swordfish", path),
    );
  let repo, linkedWorktree, id;
  beforeEach(() => {
    repo = createTempRepo();
    repo.gsd("init", "--no-agent-files");
    linkedWorktree = repo.addWorktree("feature");
    id = spoolCapture(linkedWorktree, "swordfish");
  });

  for (const [name, removeSpool] of [
    ["git clean", () => linkedWorktree.git("clean", "-qxfd")],
    ["git worktree remove", () => repo.git("worktree", "remove", linkedWorktree.dir)],
  ]) {
    it(`survives ${name}, and a commit in another worktree stores it`, () => {
      removeSpool();
      expect(repo.runGsdJson("show", id)).to.include({ text: "swordfish", spooled: true });

      repo.commitAll();

      expect(isStored(repo, id)).to.equal(true);
      expect(listBackups(repo)).to.deep.equal([]);
    });
  }

  it("survives the pruning of the commit that it was captured at", () => {
    linkedWorktree.withEnv({ GSD_HOOKS: "0" }).commitAll();
    const secondId = spoolCapture(linkedWorktree, "second");
    repo.git("worktree", "remove", linkedWorktree.dir);
    repo.git("branch", "-qD", "feature");
    repo.git("gc", "-q", "--prune=now");

    expect(repo.runGsdJson("doctor").findings[0].message).to.include("2 entries are spooled");
    repo.gsd("doctor", "--fix");

    expect(isStored(repo, secondId)).to.equal(true);
  });

  it("survives when only the temporary directory has its backup", () => {
    repo.removePath(`${repo.env.HOME}/.local`);
    linkedWorktree.git("clean", "-qxfd");
    linkedWorktree.commitAll();
    expect(isStored(repo, id)).to.equal(true);
  });

  it("is stored from its worktree by a commit in another when it has no backup", () => {
    for (const path of listBackups(repo)) repo.removePath(path);
    repo.commitAll();
    const secondId = spoolCapture(repo, "swordfish again");
    for (const path of listBackups(repo)) repo.removePath(path);
    linkedWorktree.commitAll();
    expect([isStored(repo, id), isStored(repo, secondId)]).to.deep.equal([true, true]);
  });

  it("is neither read from nor written to a backup root that others can access", () => {
    const root = `${repo.env.HOME}/.local/state/git-gsd-spool`;
    repo.removePath(SPOOL_BACKUP_ROOT + repo.dir);
    linkedWorktree.git("clean", "-qxfd");
    chmodSync(root, 0o777);

    spoolCapture(linkedWorktree, "second");

    expect(getTexts(repo.runGsdJson("list"))).to.deep.equal(["second"]);
    expect(findFilesContaining(repo, "second", root)).to.deep.equal([]);
  });

  it("does not enter an unrelated repository at the same path", () => {
    repo.removePath(".git");
    repo.git("init", "-q");
    repo.addCapture("mine");

    expect(getTexts(repo.runGsdJson("list"))).to.deep.equal(["mine"]);
    expect(repo.tryGsd("list").stderr).to.include("from another repository at this path");
  });
});

import { expect } from "chai";
import {
  addOverrideDecision,
  DECISIONS,
  countOccurrences,
  createRecipeRepo,
  captureAndTriage,
  rewritePlan,
  SLICE_PLAN,
  markChecked,
  REPLAN_TRIGGER,
} from "./support/recipe-plan.ts";
import { createTempDirectory } from "./support/sandbox.ts";

const countCommits = (repo) => Number(repo.git("rev-list", "--count", "HEAD"));
const hasBlob = (repo, file) =>
  repo.runProgram("git", ["cat-file", "-e", repo.git("hash-object", file)]).status === 0;
const tryTriage = (repo, classification) =>
  repo.tryGsd("triage", repo.addCapture("add paging"), "--as", classification);

/**
 * Configures a commit signing program that first runs `script`, to simulate a concurrent change by
 * the user.
 */
function installSigner(repo, script) {
  const signerPath = `${createTempDirectory()}/sign`;
  const signScript = "cat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\necho signature";
  repo.write(
    signerPath,
    `#!/bin/sh\nunset GIT_INDEX_FILE\n{ ${script}; } >/dev/null </dev/null\n${signScript}\n`,
    0o755,
  );
  repo.git("config", "commit.gpgSign", "true");
  repo.git("config", "gpg.program", signerPath);
}

describe("a plan transaction", () => {
  it("commits only its own file, bypasses the user's hooks, and preserves their changes", () => {
    const repo = createRecipeRepo({ files: { half: "1\n" } });
    for (const hook of [
      "pre-commit",
      "commit-msg",
      "post-commit",
      "reference-transaction",
      "post-index-change",
    ]) {
      repo.write(
        `.git/hooks/${hook}`,
        '#!/bin/sh\n[ -z "$WATCH" ] || { echo "$0" >>.git/fired; exit 1; }\n',
        0o755,
      );
    }
    repo.write("staged", "new\n");
    repo.write("half", "2\n");
    repo.git("add", "staged", "half");
    repo.write("half", "3\n");
    repo.write(".gsd/untracked.md", "mine\n");
    const getUserChanges = () => [
      repo.git("status", "--porcelain"),
      repo.git("diff"),
      repo.git("diff", "--cached"),
    ];
    const before = getUserChanges();

    expect(tryTriage(repo.withEnv({ WATCH: "1" }), "replan").stdout).to.match(
      /Committed \w{7} chore\(gsd\): trigger a replan/,
    );
    expect(repo.git("show", "--name-only", "--format=", "HEAD")).to.equal(REPLAN_TRIGGER);
    expect(getUserChanges()).to.deep.equal(before);
    expect(repo.hasPath(".git/fired")).to.equal(false);
  });

  const UNCOMMITTABLE_SETUPS = {
    "it had uncommitted changes": (repo) => repo.editFile(SLICE_PLAN, (text) => `${text}mine\n`),
    "git ignores it": (repo) => {
      repo.git("rm", "-rq", "--cached", ".gsd");
      repo.write(".gitignore", ".gsd\n");
      repo.commitAll();
    },
    "git does not track .gsd": (repo) => {
      repo.git("rm", "-rq", "--cached", ".gsd");
      repo.git("commit", "-qm", "untrack");
    },
    "its path contains a symlink": (repo) => {
      repo.runProgram("sh", [
        "-c",
        'mv .gsd "$0/plan" && ln -s "$0/plan" .gsd',
        createTempDirectory(),
      ]);
      repo.commitAll();
    },
    "gsd.commit is false": (repo) => repo.git("config", "gsd.commit", "false"),
  };
  for (const [reason, arrange] of Object.entries(UNCOMMITTABLE_SETUPS)) {
    it(`edits a file in place, and says so, when ${reason}`, () => {
      const repo = createRecipeRepo();
      arrange(repo);
      const [commitCount, indexEntries] = [countCommits(repo), repo.git("ls-files", "--stage")];
      expect(tryTriage(repo, "inject").stdout).to.contain(
        `${SLICE_PLAN} is not committed: ${reason}`,
      );
      expect(repo.read(SLICE_PLAN)).to.contain("**T04: add paging**");
      expect([countCommits(repo), repo.git("ls-files", "--stage")]).to.deep.equal([
        commitCount,
        indexEntries,
      ]);
      repo.gsd("undo");
      expect(repo.read(SLICE_PLAN)).not.to.contain("T04");
    });

    it(`neither commits nor stores a unit's file when ${reason}`, () => {
      const repo = createRecipeRepo();
      arrange(repo);
      const [commitCount, indexEntries] = [countCommits(repo), repo.git("ls-files", "--stage")];
      repo.gsd("next");
      markChecked(repo, "T02");
      expect(repo.gsd("done")).to.contain(`${SLICE_PLAN} is not committed: ${reason}`);
      expect([countCommits(repo), repo.git("ls-files", "--stage")]).to.deep.equal([
        commitCount,
        indexEntries,
      ]);
      expect(hasBlob(repo, SLICE_PLAN)).to.equal(false);
    });
  }

  it("commits the rest of a unit's work when git ignores one file", () => {
    const repo = createRecipeRepo({ files: { ".gitignore": "*-NOTES.md\n" } });
    repo.gsd("next");
    markChecked(repo, "T02");
    repo.write(".gsd/MY-NOTES.md", "private\n");
    expect(repo.gsd("done")).to.contain("MY-NOTES.md is not committed: git ignores it");
    expect(repo.git("show", "--name-only", "--format=", "HEAD")).to.equal(SLICE_PLAN);
    expect(hasBlob(repo, ".gsd/MY-NOTES.md")).to.equal(false);
  });

  it("omits a file that the user untracked and ignored while the unit was claimed", () => {
    const repo = createRecipeRepo({ files: { ".gsd/NOTES.md": "notes\n" } });
    repo.gsd("next");
    markChecked(repo, "T02");
    repo.git("rm", "-q", "--cached", ".gsd/NOTES.md");
    repo.write(".git/info/exclude", "NOTES.md\n");
    repo.write(".gsd/NOTES.md", "private\n");
    expect(repo.gsd("done")).to.contain("NOTES.md is not committed: git ignores it");
    expect(repo.git("status", "--porcelain")).to.equal("D  .gsd/NOTES.md");
    expect(hasBlob(repo, ".gsd/NOTES.md")).to.equal(false);
  });

  it("does not stage a file again that the unit has committed itself", () => {
    const repo = createRecipeRepo();
    repo.gsd("next");
    markChecked(repo, "T02");
    repo.commitAll();
    const committedText = repo.read(SLICE_PLAN);
    repo.write(SLICE_PLAN, `${committedText}staged only\n`);
    repo.git("add", SLICE_PLAN);
    repo.write(SLICE_PLAN, committedText);
    repo.write(".gsd/NOTES.md", "notes\n");
    repo.gsd("done");
    expect(repo.git("status", "--porcelain")).to.equal(`MM ${SLICE_PLAN}`);
  });

  it("commits what it stages, also from a repository inside the plan", () => {
    const repo = createRecipeRepo();
    repo.gsd("next");
    markChecked(repo, "T02");
    repo.git("init", "-q", ".gsd/research");
    repo.write(".gsd/research/a.md", "found\n");
    repo.withDirectory(".gsd/research").commitAll();
    repo.gsd("done");
    expect(repo.git("status", "--porcelain")).to.equal("");
  });

  it("reports a unit's violations before a bad setting", () => {
    const repo = createRecipeRepo();
    repo.gsd("next");
    markChecked(repo, "T03");
    repo.git("config", "gsd.commit", "maybe");
    expect(repo.expectGsdFailure("done").stderr).to.match(
      /^error: .* failed its check[^]*\nhint: .*\n$/,
    );
  });

  it("keeps what the user had staged when they switch branches during `done`", () => {
    const repo = createRecipeRepo();
    repo.gsd("next");
    markChecked(repo, "T02");
    repo.git("add", SLICE_PLAN);
    installSigner(repo, "git switch -qc other");
    expect(repo.expectGsdFailure("done").stderr).to.contain("this worktree has left main");
    expect(repo.git("status", "--porcelain")).to.equal(`M  ${SLICE_PLAN}`);
  });

  it("adds no empty commit to a unit's own", () => {
    const repo = createRecipeRepo();
    const id = repo.addOverride("use GraphQL");
    repo.gsd("next");
    rewritePlan(repo, id);
    repo.commitAll();
    const head = repo.git("rev-parse", "HEAD");
    expect(repo.runGsdJson("done").commit).to.equal(head);
    expect(repo.git("rev-parse", "HEAD")).to.equal(head);
  });

  for (const isSigned of [false, true]) {
    it(`leaves no trace of refused work${isSigned ? ", and asks for no signature" : ""}`, () => {
      const repo = createRecipeRepo();
      if (isSigned) installSigner(repo, "touch .git/asked");
      repo.gsd("next");
      markChecked(repo, "T03");
      const getState = () => [
        repo.git("for-each-ref"),
        repo.git("status", "--porcelain"),
        repo.runProgram("ls", [".git"]).stdout,
      ];
      const before = getState();
      repo.expectGsdFailure("done");
      expect(getState()).to.deep.equal(before);
    });
  }

  it("records the outcome once when a concurrent capture updates the ledger first", () => {
    const repo = createRecipeRepo();
    installSigner(repo, "git gsd capture a rival thought");
    const id = captureAndTriage(repo, "inject", "add paging");
    expect(repo.runGsdJson("list").map(({ text }) => text)).to.deep.equal(["a rival thought"]);
    expect(
      countOccurrences(
        repo.git("log", "-p", "gsd/ledger"),
        `"commit":"${repo.git("rev-parse", "HEAD")}"`,
      ),
    ).to.equal(1);
    expect(repo.runGsdJson("show", id)).to.have.property("executed");
  });

  it("stages nothing on a branch that the user switched to meanwhile", () => {
    const repo = createRecipeRepo();
    const head = repo.git("rev-parse", "HEAD");
    installSigner(repo, "git switch -qc other");
    expect(tryTriage(repo, "inject").stderr).to.contain("this worktree has left main");
    expect([repo.git("status", "--porcelain"), repo.git("rev-parse", "main")]).to.deep.equal([
      "",
      head,
    ]);
    expect(repo.runGsdJson("list")[0]).not.to.have.property("executed");
  });

  it("undoes an uncommitted rewrite from its patch", () => {
    const repo = createRecipeRepo();
    repo.git("config", "gsd.commit", "false");
    repo.editFile(DECISIONS, (text) => `${text}\nNaïve 案 🙂\n\n`);
    const [id, before] = [repo.addOverride("use GraphQL"), repo.read(DECISIONS)];
    repo.gsd("next");
    addOverrideDecision(repo, id);
    repo.gsd("done");
    repo.gsd("undo", id);
    expect(repo.read(DECISIONS)).to.equal(before);
  });

  it("shares the main worktree's plan when git does not track it", () => {
    const repo = createRecipeRepo();
    UNCOMMITTABLE_SETUPS["git ignores it"](repo);
    const sideWorktree = repo.addWorktree("side");
    captureAndTriage(sideWorktree, "inject", "add paging");
    expect(repo.read(SLICE_PLAN)).to.contain("T04");
    expect(sideWorktree.hasPath(".gsd")).to.equal(false);
    expect(sideWorktree.runGsdJson("next").prompt).to.contain(repo.getPath(SLICE_PLAN));
  });

  it("commits a plan that git checks out with CRLF", () => {
    const repo = createRecipeRepo();
    repo.git("config", "core.autocrlf", "true");
    repo.removePath(".gsd");
    repo.git("checkout", "-q", ".");
    captureAndTriage(repo, "inject", "add paging");
    expect(repo.read(SLICE_PLAN)).not.to.match(/[^\r]\n/);
    expect(repo.git("show", "--shortstat", "--format=", "HEAD")).to.equal(
      " 1 file changed, 5 insertions(+)",
    );
    expect(repo.git("status", "--porcelain")).to.equal("");
  });

  it("signs the commit when git would, and changes nothing if that fails", () => {
    const repo = createRecipeRepo();
    installSigner(repo, "exit 1");
    expect(tryTriage(repo, "inject").status).to.equal(1);
    expect(repo.git("status", "--porcelain")).to.equal("");
    expect(repo.runGsdJson("list")[0])
      .to.include({ classification: "inject" })
      .and.not.have.property("executed");

    installSigner(repo, "true");
    repo.gsd("apply");
    expect(repo.git("cat-file", "commit", "HEAD")).to.contain("gpgsig signature");
    expect(countOccurrences(repo.read(SLICE_PLAN), "Injected")).to.equal(1);
  });

  it("does not mark a capture executed when its plan cannot be written", () => {
    const repo = createRecipeRepo();
    const bytes = Buffer.concat([
      Buffer.from(repo.read(SLICE_PLAN)),
      Buffer.from("caf\xe9\n", "latin1"),
    ]);
    repo.write(SLICE_PLAN, bytes);
    expect(tryTriage(repo, "inject").stderr).to.contain(
      `cannot write ${SLICE_PLAN}: it is not UTF-8 text`,
    );
    expect(repo.runGsdJson("list")[0]).not.to.have.property("executed");
  });

  it("rolls back its edit while another git process locks the index", () => {
    const repo = createRecipeRepo();
    repo.write(".git/index.lock", "");
    expect(tryTriage(repo, "inject").stderr).to.contain("index.lock");
    repo.removePath(".git/index.lock");
    expect(repo.git("status", "--porcelain")).to.equal("");
    expect(repo.gsd("apply")).to.contain("Committed");
  });

  for (const [condition, startCommand, endCommand] of [
    ["on a detached HEAD", "git switch -q --detach", "git switch -q main"],
    [
      "during a merge",
      "git switch -qc side && git commit -q --allow-empty -m side && git switch -q main && git merge -q --no-ff --no-commit side",
      "git merge --abort",
    ],
  ]) {
    it(`waits ${condition}`, () => {
      const repo = createRecipeRepo();
      repo.runProgram("sh", ["-c", startCommand]);
      expect(tryTriage(repo, "inject").stderr).to.contain(
        `the plan cannot be changed ${condition}`,
      );
      expect(repo.read(SLICE_PLAN)).not.to.contain("T04");
      repo.runProgram("sh", ["-c", endCommand]);
      expect(repo.gsd("status")).to.contain("git gsd apply");
      expect(repo.gsd("apply", "--dry-run")).to.contain("+- [ ] **T04");
      repo.gsd("apply");
      expect(repo.read(SLICE_PLAN)).to.contain("T04");
    });
  }

  it("names the command that rebuilds a gsd.db", () => {
    expect(
      tryTriage(createRecipeRepo({ files: { ".gsd/gsd.db": "" } }), "inject").stderr,
    ).to.contain("/gsd recover");
  });
});

describe("the merge status of an injected task", () => {
  const getNoticeKinds = (repo) => repo.runGsdJson("status").notices.map(({ kind }) => kind);

  it("distinguishes unmerged from lost, and injects a lost one again", () => {
    const repo = createRecipeRepo();
    const sideWorktree = repo.addWorktree("side");
    const id = captureAndTriage(sideWorktree, "inject", "add paging");
    expect(getNoticeKinds(sideWorktree)).to.deep.equal([]);
    expect(repo.gsd("status")).to.contain("is not merged yet: it is on side");

    repo.git("worktree", "remove", sideWorktree.dir);
    repo.git("branch", "-qD", "side");
    expect(getNoticeKinds(repo)).to.deep.equal(["lost"]);
    repo.gsd("triage", id, "--as", "inject");
    expect(repo.read(SLICE_PLAN)).to.contain(id);
    expect(getNoticeKinds(repo)).to.deep.equal([]);
  });

  it("reports one that another tool dropped", () => {
    const repo = createRecipeRepo();
    const plan = repo.read(SLICE_PLAN);
    captureAndTriage(repo, "inject", "add paging");
    repo.write(SLICE_PLAN, plan);
    expect(getNoticeKinds(repo)).to.deep.equal(["lost"]);
  });

  it("finds one that was squashed onto another branch", () => {
    const repo = createRecipeRepo();
    repo.git("switch", "-qc", "side");
    captureAndTriage(repo, "inject", "add paging");
    repo.runProgram("sh", [
      "-c",
      "git switch -qc other main && git merge -q --squash side && git commit -qm all && git switch -q main && git branch -qD side",
    ]);
    expect(repo.gsd("status")).to.contain("it is on other");
  });

  it("reports ids that collide after a merge without the driver", () => {
    const repo = createRecipeRepo();
    repo.write(".git/info/attributes", "*.md merge=union\n");
    const sideWorktree = repo.addWorktree("side");
    captureAndTriage(sideWorktree, "inject", "add paging");
    captureAndTriage(repo, "inject", "add sorting");
    repo.git("merge", "-q", "side");
    expect(repo.gsd("status")).to.contain(`ids clash in ${SLICE_PLAN}: T04`);
  });
});

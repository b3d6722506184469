import { join } from "node:path";
import { expect } from "chai";
import { NESTED_PLAN, takeFileSnapshot } from "./support/hooks.ts";
import {
  Sandbox,
  createUserEnvironment,
  createTempDirectory,
  createTempRepo,
} from "./support/sandbox.ts";
import { runGsdInTerminal } from "./support/terminal.ts";

const USER_FILES = {
  "AGENTS.md": "\ufeff# House rules\r\n\r\nNo tabs.",
  "CLAUDE.md": "Be brief.\n",
  ".claude/settings.json": '{ "model":"opus",\n\t"hooks": {} }',
  ".mcp.json": "{}",
};

describe("init", () => {
  it("lists what it wrote and what to do next, and changes nothing the second time", () => {
    const repo = createTempRepo({ files: { "src/a.txt": "" } });
    const hooks = ["post-commit", "post-checkout", "post-merge"];
    const { stdout, stderr } = repo.withDirectory("src").tryGsd("init");

    expect(stdout.split("\n")).to.deep.equal([
      "Set up git-gsd:",
      ...hooks.map((hook) => `  created   .git/hooks/${hook}`),
      "  updated   .git/config",
      "  created   .git/info/attributes",
      "  created   AGENTS.md",
      "Next: `git gsd capture <text>` at any time; your next commit triages it.",
      "",
    ]);
    expect(stderr).to.equal(
      "hint: commit these for other worktrees and clones: `git add ../AGENTS.md`\n",
    );
    const before = takeFileSnapshot(repo);
    expect(repo.runGsdJson("init", "--agent-ready").files).to.deep.equal([]);
    expect(takeFileSnapshot(repo)).to.deep.equal(before);
  });

  it("works before the first commit, and with --no-agent-files leaves the work tree alone", () => {
    const repo = createTempRepo({ commit: false });
    repo.gsd("init", "--no-agent-files");
    expect(repo.git("status", "--porcelain")).to.equal("");
    expect(repo.commitAll()).to.equal("");
  });

  it("uses no agent unasked, and says when the named one cannot run", () => {
    const repo = createTempRepo();
    repo.write(join(repo.env.HOME, "bin/codex"), "#!/bin/sh\n", 0o755);
    repo.gsd("init");
    expect(repo.runProgram("git", ["config", "gsd.agent"]).stdout).to.equal("");

    expect(repo.runGsdJson("init", "--agent", "Codex").warnings).to.deep.equal([]);
    expect(repo.git("config", "gsd.agent")).to.equal("codex");
    expect(repo.tryGsd("init", "--agent", "command").stderr).to.contain(
      "gsd.agentCommand is not set",
    );
  });

  it("refuses wrong usage and damaged markers before it writes anything", () => {
    const repo = createTempRepo({ files: { "AGENTS.md": "<!-- git-gsd: begin -->\n" } });
    const before = takeFileSnapshot(repo);
    for (const args of [
      ["--agent", "hal"],
      ["--wire", "hal"],
      ["--no-agent-files", "--wire=codex"],
    ]) {
      expect(repo.expectGsdFailure("init", ...args).status).to.equal(2);
    }
    expect(repo.expectGsdFailure("init").stderr).to.contain(
      "markers in AGENTS.md do not form one pair",
    );
    expect(takeFileSnapshot(repo)).to.deep.equal(before);
    expect(
      new Sandbox(createTempDirectory(), createUserEnvironment()).expectGsdFailure("init").stderr,
    ).to.contain("not inside a git");
  });

  it("imports the captures that it finds, once", () => {
    const captures =
      "### CAP-0a1b2c3d\n**Text:** add paging\n**Captured:** 2026-03-01T10:00:00.000Z\n**Status:** pending\n";
    const repo = createTempRepo({ files: { ".gsd/CAPTURES.md": captures } });
    expect(repo.gsd("init")).to.contain("Imported 1 capture from .gsd/CAPTURES.md");
    expect(repo.runGsdJson("init").imported[0]).to.include({ captures: 0, unchanged: 1 });
  });

  it("warns beside a gsd.db, and names a worktree that lacks the agents' files", () => {
    const repo = createTempRepo({ plan: NESTED_PLAN, files: { ".gsd/gsd.db": "SQLite\0" } });
    const otherWorktree = repo.addWorktree("other");
    const { stderr } = repo.tryGsd("init");
    expect(stderr)
      .to.contain("/gsd recover")
      .and.contain(`agents in ${otherWorktree.dir} are not briefed`);
  });
});

describe("init on a terminal", () => {
  it("offers the agents on the PATH and autoApply, then commits its own files alone", async () => {
    const repo = createTempRepo({ files: { "CLAUDE.md": "Be brief.\n", "a.txt": "one" } });
    repo.write(join(repo.env.HOME, "bin/claude"), "#!/bin/sh\n", 0o755);
    repo.write("a.txt", "staged");
    repo.git("add", "a.txt");
    repo.write("CLAUDE.md", "Be very brief.\n");

    await runGsdInTerminal(
      repo,
      ["init"],
      [
        ["Which agent", "\u001b[B\r"],
        ["right after", "y"],
        ["files, so", "y"],
      ],
    );

    expect(repo.git("config", "gsd.agent") + repo.git("config", "gsd.autoApply")).to.equal(
      "claudetrue",
    );
    expect(repo.git("show", "--format=%s", "--name-only"))
      .to.contain("set up git-gsd")
      .and.contain("AGENTS.md");
    expect(repo.git("status", "--porcelain")).to.equal(" M CLAUDE.md\nM  a.txt");
  });

  it("leaves the index as it was when a hook refuses the commit", async () => {
    const repo = createTempRepo();
    repo.git("config", "gsd.agent", "codex");
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\necho not today\nexit 1\n", 0o755);
    const { output } = await runGsdInTerminal(
      repo,
      ["init"],
      [
        ["right after", "n"],
        ["so that", "y"],
      ],
    );
    expect(output).to.contain("not today");
    expect(repo.git("status", "--porcelain")).to.match(/^(\?\? .*\n?)+$/);
  });

  it("changes nothing when it is cancelled", async () => {
    const repo = createTempRepo();
    const before = takeFileSnapshot(repo);
    const { output } = await runGsdInTerminal(repo, ["init"], [["?", "\u0003"]]);
    expect(output).to.contain("init was cancelled");
    expect(takeFileSnapshot(repo)).to.deep.equal(before);
  });
});

describe("uninstall", () => {
  const createInstalledRepo = () => {
    const repo = createTempRepo({ files: USER_FILES });
    const before = takeFileSnapshot(repo);
    repo.gsd("init", "--agent", "codex", "--wire", "claude,gemini,opencode");
    return { repo, before };
  };

  it("restores every byte, and keeps the ledger", () => {
    const { repo, before } = createInstalledRepo();
    const id = repo.addCapture("keep me");
    expect(repo.gsd("uninstall")).to.contain("  restored  AGENTS.md");
    expect(takeFileSnapshot(repo)).to.deep.equal(before);
    expect(repo.runGsdJson("show", id).text).to.equal("keep me");
    expect(repo.gsd("uninstall")).to.equal("Nothing of git-gsd is installed here.");
  });

  it("puts back a setting that init replaced, unless the user has changed it since", () => {
    const repo = createTempRepo();
    repo.git("config", "gsd.agent", "gemini");
    for (const agent of ["codex", "claude"]) repo.gsd("init", "--agent", agent);
    repo.gsd("uninstall");
    expect(repo.git("config", "gsd.agent")).to.equal("gemini");

    repo.gsd("init", "--agent", "codex");
    repo.git("config", "gsd.agent", "opencode");
    repo.gsd("uninstall");
    expect(repo.git("config", "gsd.agent")).to.equal("opencode");
  });

  it("restores the worktree in which init ran, from another one", () => {
    const { repo, before } = createInstalledRepo();
    repo.addWorktree("other").gsd("uninstall");
    expect(takeFileSnapshot(repo)).to.deep.equal(before);
  });

  it("leaves a worktree clean whose branch has the files committed", () => {
    const { repo } = createInstalledRepo();
    repo.commitAll("set up");
    const otherWorktree = repo.addWorktree("other");
    repo.gsd("uninstall");
    expect(otherWorktree.git("status", "--porcelain")).to.equal("");
    otherWorktree.gsd("uninstall");
    expect(otherWorktree.git("diff", "HEAD~")).to.equal("");
  });

  it("takes the committed files out of a fresh clone", () => {
    const { repo } = createInstalledRepo();
    repo.commitAll("set up");
    const clone = repo.cloneAsUser();
    clone.gsd("uninstall");
    expect(clone.read("AGENTS.md")).to.equal(USER_FILES["AGENTS.md"]);
    expect(clone.runProgram("grep", ["-rl", "--exclude-dir=.git", "gsd", "."]).stdout).to.equal("");
  });
});

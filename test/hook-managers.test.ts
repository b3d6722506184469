import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import {
  HUSKY_PATH,
  LEFTHOOK_PATH,
  createRepoWithUnappliedOverride,
  hasConfigHooks,
} from "./support/hooks.ts";
import { recordHookRuns, recordCommitHookRuns, takeFileSnapshot } from "./support/hooks.ts";
import { createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const runInit = (repo) => repo.tryGsd("init", "--no-agent-files");
const LOG_COMMAND = 'echo "${0##*/} $3" >>"$HOME/ran"';
const readUserHookLog = (repo) => repo.read(join(repo.env.HOME, "ran")).trimEnd().split(/ ?\n/);
const supportsConfigHooks = hasConfigHooks(createTempRepo());
const itWithScripts = supportsConfigHooks ? it.skip : it;
const itWithConfig = supportsConfigHooks ? it : it.skip;

function expectEachHookRunsOnce(repo) {
  const hookRuns = recordHookRuns(repo, () => {
    repo.git("switch", "-q", "-c", "topic");
    repo.git("commit", "-q", "--allow-empty", "-m", "work");
    repo.git("switch", "-q", "-");
    repo.git("merge", "-q", "--no-ff", "-m", "merge", "topic");
  });
  expect(hookRuns).to.deep.equal(["checkout", "commit", "checkout", "merge"]);
}

function expectRestored(repo, before) {
  repo.gsd("uninstall");
  expect(takeFileSnapshot(repo)).to.deep.equal(before);
}

describe("plain hooks", () => {
  it("fire once in every worktree, present or future, and after the repository moves", () => {
    const repo = createRepoWithUnappliedOverride();
    const existingWorktree = repo.addWorktree("present");
    runInit(existingWorktree);
    expectEachHookRunsOnce(repo);
    expect(recordCommitHookRuns(existingWorktree)).to.deep.equal(["commit"]);
    expect(recordCommitHookRuns(repo.addWorktree("future"))).to.deep.equal(["commit"]);

    const movedRepo = repo.withDirectory(join(createTempDirectory(), "it's moved"));
    fs.renameSync(repo.dir, movedRepo.dir);
    expect(recordCommitHookRuns(movedRepo)).to.deep.equal(["commit"]);
  });

  const NODE_LOG_SCRIPT = `require("fs").appendFileSync(process.env.HOME + "/ran", require("path").basename(process.argv[1]) + " " + (process.argv[4] ?? "") + "\\n")`;
  const scripts = {
    "ends in exit": { script: `#!/bin/sh\nset -eu\n${LOG_COMMAND.replace("$3", "${3-}")}\nexit 0` },
    "uses exec": { script: `#!/usr/bin/env bash\n${LOG_COMMAND}\nexec true\n` },
    "has no #! line": { script: `${LOG_COMMAND}\n` },
    "is not UTF-8": { script: Buffer.from(`#!/bin/sh\n# caf\xe9\n${LOG_COMMAND}\n`, "latin1") },
    "is not shell, and needs a file beside it": {
      script: `#!/usr/bin/env node\nrequire("./lib.cjs");\n`,
    },
    "is a link to a script of the project": {
      script: `#!/bin/sh\n${LOG_COMMAND}\n`,
      linkTarget: "../../run",
    },
    "is a link to a shell script beside it": {
      script: `#!/bin/sh\n${LOG_COMMAND}\n`,
      linkTarget: "post-commit",
    },
    "is a link to a program beside it": {
      script: `#!/usr/bin/env node\n${NODE_LOG_SCRIPT}\n`,
      linkTarget: "post-commit",
    },
  };
  for (const [kind, { script, linkTarget }] of Object.entries(scripts)) {
    it(`keep one that ${kind} running once, and restore it on uninstall`, () => {
      const repo = createRepoWithUnappliedOverride();
      repo.write(".git/hooks/lib.cjs", NODE_LOG_SCRIPT);
      for (const hook of ["post-commit", "post-checkout", "post-merge"]) {
        repo.write(join(".git/hooks", linkTarget ?? hook), script, 0o755);
        if (linkTarget && linkTarget !== hook)
          fs.symlinkSync(linkTarget, repo.getPath(`.git/hooks/${hook}`));
      }
      const before = takeFileSnapshot(repo);

      runInit(repo);
      expect(repo.runGsdJson("init", "--no-agent-files")).to.deep.include({
        files: [],
        warnings: [],
      });

      expectEachHookRunsOnce(repo);
      const expectedHooks = ["post-checkout 1", "post-commit", "post-checkout 1", "post-merge"];
      expect(readUserHookLog(repo)).to.deep.equal(expectedHooks);
      expectRestored(repo, before);
    });
  }

  it("do not switch on a hook that was switched off", () => {
    const repo = createRepoWithUnappliedOverride();
    repo.write(".git/hooks/post-commit", `#!/bin/sh\n${LOG_COMMAND}\n`, 0o644);
    const before = takeFileSnapshot(repo);
    runInit(repo);
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
    expect(repo.hasPath(join(repo.env.HOME, "ran"))).to.equal(false);
    expectRestored(repo, before);
  });

  it("work in the worktrees of a bare repository, and in a submodule", () => {
    const origin = createRepoWithUnappliedOverride();
    const bareRepo = origin.withDirectory(createTempDirectory());
    bareRepo.git("clone", "-q", "--bare", origin.dir, ".");
    expect(runInit(bareRepo).status).to.equal(0);
    origin.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", bareRepo.dir, "sub");
    runInit(origin.withDirectory("sub"));
    for (const repo of [bareRepo.addWorktree("topic"), origin.withDirectory("sub")]) {
      repo.addOverride("use metric units");
      expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
    }
  });
});

describe("husky", () => {
  const createHuskyRepo = () => {
    const repo = createRepoWithUnappliedOverride({
      files: { ".husky/post-commit": `${LOG_COMMAND}\n` },
    });
    repo.runProgram("node", [HUSKY_PATH]);
    return repo;
  };

  it("runs its scripts and ours once, also after it is installed again", () => {
    const repo = createHuskyRepo();
    const before = takeFileSnapshot(repo);
    runInit(repo);
    runInit(repo);
    repo.runProgram("node", [HUSKY_PATH]);
    expectEachHookRunsOnce(repo);
    expect(readUserHookLog(repo)).to.deep.equal(["post-commit"]);
    expect(repo.git("config", "core.hooksPath")).to.equal(".husky/_");
    expectRestored(repo, before);
  });

  it("reaches worktrees in which it was never installed, and leaves them clean", () => {
    const repo = createHuskyRepo();
    const existingWorktree = repo.addWorktree("present");
    const before = takeFileSnapshot(existingWorktree);
    runInit(repo);
    const newWorktree = repo.addWorktree("future");
    for (const worktree of [existingWorktree, newWorktree, newWorktree.addWorktree("later")]) {
      expect(recordCommitHookRuns(worktree)).to.deep.equal(["commit"]);
      expect(worktree.git("status", "--porcelain")).to.equal("");
    }
    repo.gsd("uninstall");
    expect(takeFileSnapshot(existingWorktree)).to.deep.equal(before);
    expect(newWorktree.hasPath(".husky/_")).to.equal(false);
  });

  it("fires once in a worktree with its own install, before and after our scripts are merged", () => {
    const repo = createHuskyRepo();
    const otherWorktree = repo.addWorktree("other");
    otherWorktree.runProgram("node", [HUSKY_PATH]);
    runInit(repo);
    expect(recordCommitHookRuns(otherWorktree)).to.deep.equal(["commit"]);
    repo.commitAll("set up");
    otherWorktree.git("merge", "-q", "-m", "merge", "main");
    expect(recordCommitHookRuns(otherWorktree)).to.deep.equal(["commit"]);
  });

  it("fires on a branch from before init", () => {
    const repo = createHuskyRepo();
    repo.git("branch", "older");
    runInit(repo);
    repo.commitAll("set up");
    expect(recordHookRuns(repo, () => repo.git("switch", "-q", "older"))).to.deep.equal([
      "checkout",
    ]);
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
  });

  it("shows nothing to a teammate without git-gsd, nor to an old checkout after uninstall", () => {
    const repo = createHuskyRepo();
    runInit(repo);
    repo.commitAll("set up");
    const teammate = repo.cloneAsUser().withEnv({ PATH: process.env.PATH });
    teammate.runProgram("node", [HUSKY_PATH]);
    expect(teammate.commitAll()).to.equal("");

    repo.gsd("uninstall");
    repo.git("checkout", "-q", "--", ".");
    expect(recordCommitHookRuns(repo)).to.deep.equal([]);
  });

  it("chains a script that was saved with CRLF", () => {
    const repo = createRepoWithUnappliedOverride({
      files: { ".husky/post-checkout": "#!/bin/sh\r\n# later\r\n" },
    });
    repo.runProgram("node", [HUSKY_PATH]);
    runInit(repo);
    expectEachHookRunsOnce(repo);
  });
});

describe("lefthook", () => {
  const formatLefthookConfig = (hooks) =>
    hooks
      .map((hook) => `${hook}:\n  commands:\n    log:\n      run: echo ${hook} >>"$HOME/ran"\n`)
      .join("");
  const runLefthook = (repo, ...args) =>
    expect(repo.runProgram("node", [LEFTHOOK_PATH, ...args]).status).to.equal(0);

  it("runs its jobs and ours once, whichever worktree installs it again", () => {
    const repo = createRepoWithUnappliedOverride({
      files: { "lefthook.yml": formatLefthookConfig(["post-commit"]) },
    });
    runLefthook(repo, "install");
    const before = takeFileSnapshot(repo);
    runInit(repo);
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);

    const newWorktree = repo.addWorktree("future");
    runLefthook(newWorktree, "install");
    runInit(repo);
    expectEachHookRunsOnce(repo);
    expect(readUserHookLog(repo)).to.deep.equal(["post-commit", "post-commit"]);
    expect(repo.git("status", "--porcelain") + newWorktree.git("status", "--porcelain")).to.equal(
      "",
    );

    repo.gsd("uninstall");
    const checksum = { ".git/info/lefthook.checksum": "" };
    expect({ ...takeFileSnapshot(repo), ...checksum }).to.deep.equal({ ...before, ...checksum });
  });

  it("still fires when it takes over one of our scripts", () => {
    const repo = createRepoWithUnappliedOverride({
      files: { "lefthook.yml": formatLefthookConfig(["post-merge"]) },
    });
    runInit(repo);
    runLefthook(repo, "install");
    expectEachHookRunsOnce(repo);
    repo.gsd("uninstall");
    expect(repo.runProgram("grep", ["-rl", "gsd", ".git/hooks"]).stdout).to.equal("");
  });

  it("keeps the user's own rc", () => {
    const repo = createRepoWithUnappliedOverride({
      files: { "lefthook.yml": `rc: ./env.sh\n${formatLefthookConfig(["post-commit"])}` },
    });
    runLefthook(repo, "install");
    runInit(repo);
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
    expect(repo.hasPath("lefthook-local.yml")).to.equal(false);
  });
});

describe("a repository's own core.hooksPath", () => {
  const createRepoWithHooksPath = (script) => {
    const repo = createRepoWithUnappliedOverride();
    repo.write(".githooks/post-merge", script, 0o755);
    repo.commitAll("add hooks");
    repo.git("config", "core.hooksPath", ".githooks");
    return repo;
  };

  it("is chained, and other worktrees can still merge the result", () => {
    const repo = createRepoWithHooksPath(`#!/bin/sh\n${LOG_COMMAND}\n`);
    const existingWorktree = repo.addWorktree("present");
    const before = takeFileSnapshot(repo);
    runInit(repo);
    expectEachHookRunsOnce(repo);
    expect(readUserHookLog(repo)).to.deep.equal(["post-merge"]);
    for (const worktree of [existingWorktree, repo.addWorktree("future")]) {
      expect(recordCommitHookRuns(worktree)).to.deep.equal(["commit"]);
      expect(worktree.git("status", "--porcelain")).to.equal("");
    }

    repo.commitAll("set up");
    expect(
      recordHookRuns(existingWorktree, () =>
        existingWorktree.git("merge", "-q", "-m", "merge", "main"),
      ),
    ).to.deep.equal(["merge"]);
    expectRestored(repo, before);
  });

  it("is chained from a linked worktree when it is absolute", () => {
    const repo = createRepoWithHooksPath(`#!/bin/sh\n${LOG_COMMAND}\n`);
    repo.git("config", "core.hooksPath", repo.getPath(".githooks"));
    const linkedWorktree = repo.addWorktree("linked");
    expect(runInit(linkedWorktree).stderr).to.equal("");
    expectEachHookRunsOnce(linkedWorktree);
  });

  itWithScripts("keeps a committed hook that is not shell, and prints the line to add", () => {
    const repo = createRepoWithHooksPath("#!/usr/bin/env node\n");
    expect(runInit(repo).stderr).to.match(
      /post-merge would not reach.*\n.*\n {2}\.githooks\/post-merge:\n.*gsd-hooks\/guard/,
    );
    expect(repo.read(".githooks/post-merge")).to.equal("#!/usr/bin/env node\n");
  });
});

describe("a hooks directory that all repositories share", () => {
  itWithScripts("is left alone, and the printed lines work in it", () => {
    const [repo, hooksDirectory] = [createRepoWithUnappliedOverride(), createTempDirectory()];
    repo.git("config", "--global", "core.hooksPath", hooksDirectory);
    const { status, stderr } = runInit(repo);
    expect(status).to.equal(0);
    expect(fs.readdirSync(hooksDirectory)).to.deep.equal([]);

    for (const [, path, line] of stderr.matchAll(/^ {2}(\/.*):\n(.*)/gm)) {
      repo.write(path, `#!/bin/sh\n${line}\n`, 0o755);
    }
    expectEachHookRunsOnce(repo);
    expect(runInit(repo).stderr).to.equal("");
  });

  it("is left alone even when it lies in this repository", () => {
    const repo = createTempRepo();
    repo.git("config", "--global", "core.hooksPath", repo.getPath("hooks"));
    runInit(repo);
    expect(repo.hasPath("hooks")).to.equal(false);
  });
});

describe("hooks in git's config", () => {
  itWithConfig("fire beside a shared hooks directory, with no script written", () => {
    const [repo, hooksDirectory] = [createRepoWithUnappliedOverride(), createTempDirectory()];
    repo.git("config", "--global", "core.hooksPath", hooksDirectory);
    expect(runInit(repo).stderr).to.equal("");
    expectEachHookRunsOnce(repo);
    expect(fs.readdirSync(hooksDirectory)).to.deep.equal([]);
  });

  itWithConfig("fire once beside a script that an older git needs", () => {
    const repo = createRepoWithUnappliedOverride();
    runInit(repo);
    expectEachHookRunsOnce(repo);
    // An older git ignores this section.
    repo.git("config", "--remove-section", "hook.git-gsd-post-commit");
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
  });
});

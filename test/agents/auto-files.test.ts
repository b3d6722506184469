import { expect } from "chai";
import { EXECUTE_TASK_SCRIPT, installStubAgent } from "../support/agents.ts";
import {
  SLICE_PLAN,
  createRecipeRepo,
  captureAndTriage,
  steerAndRewrite,
  markChecked,
} from "../support/recipe-plan.ts";
import { readAllObjects } from "../support/search.ts";
import { createTempRepo } from "../support/sandbox.ts";

const TOKEN = ["ghp", "k3J9xQ2mVb7Lr5Tz8Wn4Yc6Hd1Fs0Ga9PeUo"].join("_");
const CONTEXT = ".gsd/milestones/M002/M002-CONTEXT.md";
const SUMMARY = ".gsd/milestones/M002/slices/S02/tasks/T02-SUMMARY.md";

const listCommittedFiles = (repo) => repo.git("ls-tree", "-r", "--name-only", "HEAD").split("\n");
const runPrintedCommand = (repo, output) =>
  expect(repo.runProgram("sh", ["-c", /`(git .*restore .*?)`/.exec(output)[1]]).status).to.equal(0);

describe("the files that auto commits", () => {
  let repo;
  beforeEach(() => void (repo = createRecipeRepo()));

  for (const [name, script, path, reason] of [
    ["an env file", "echo DB_PASSWORD=hunter2 >.env.local", ".env.local", "usually holds secrets"],
    ["a staged token", `echo 'token = "${TOKEN}"' >a.py; git add a.py`, "a.py", "line 1 holds"],
    ["a UTF-16 file", `echo ${TOKEN} | iconv -t UTF-16 >a.ps1`, "a.ps1", "line 1 holds"],
    ["a nested worktree", "git worktree add -q -b helper sub/w", "sub/w", "not a submodule"],
    ["a staged gitlink", "git clone -q . sub; git add sub", "sub", "not a submodule"],
    ["a repository without commits", "git init -q sub", "sub", "not a submodule"],
    ["a bare repository", "git init -q --bare sub", "sub/HEAD", "a bare repository"],
  ]) {
    it(`exclude ${name}, which is named and does not block the next task`, () => {
      installStubAgent(repo, `[ $CALL = 2 ] || { ${script}; }; ${EXECUTE_TASK_SCRIPT}`);

      const stdout = repo.gsd("auto", "--max-units", "2");

      expect(stdout).to.match(new RegExp(`  ${path} is not committed: .*${reason}`));
      const codeFiles = listCommittedFiles(repo).filter((file) => !file.startsWith(".gsd/"));
      expect(codeFiles).to.deep.equal(["T02.js", "T03.js"]);
      expect(repo.hasPath(path)).to.equal(true);
      expect(repo.git("diff", "--cached")).to.equal("");
    });
  }

  it("are listed, deletions and unusual names included", () => {
    for (const file of ["old.txt", "staged.txt", "replaced"]) repo.write(file, "old");
    repo.commitAll();
    installStubAgent(
      repo,
      `${EXECUTE_TASK_SCRIPT}; rm old.txt; git rm -q staged.txt; echo x >'*.txt'; echo x >gone; git add gone; rm gone
      rm replaced; mkdir replaced; echo x >replaced/a; echo ${TOKEN} >replaced/b`,
    );

    const { commits, uncommitted } = repo.runGsdJson("auto", "--step");

    expect(commits.map(({ files }) => files)).to.deep.equal([
      ["*.txt", "T02.js", "old.txt", "replaced", "replaced/a", "staged.txt"],
      [SLICE_PLAN, SUMMARY],
    ]);
    expect(uncommitted.map(({ path }) => path)).to.deep.equal(["replaced/b"]);
  });

  it("include a submodule, and a file whose secret was committed before", () => {
    repo.write("config.js", `export const token = "${TOKEN}";\n`);
    repo.commitAll();
    const addSubmoduleCommand = `git -c protocol.file.allow=always submodule add -q ${createTempRepo().dir} library`;
    installStubAgent(
      repo,
      `${EXECUTE_TASK_SCRIPT}; ${addSubmoduleCommand}; echo x >library/work; echo "// more" >>config.js`,
    );

    const stdout = repo.gsd("auto", "--step");

    expect(stdout).to.include("  .gitmodules\n  T02.js\n  config.js\n  library\n");
    expect(stdout).to.include("Left in the work tree:\n  library is not committed");
  });

  it("exclude a file that the user had changed, even once it holds no secret", () => {
    repo.write("config.js", `// the user's work\nconst token = "${TOKEN}";\n`);
    installStubAgent(repo, `${EXECUTE_TASK_SCRIPT}; sed -i 2d config.js`);

    expect(repo.gsd("auto", "--step")).to.include("config.js is not committed");
    expect(listCommittedFiles(repo)).not.to.include("config.js");
  });

  it("exclude a plan file that gains a secret, as those of done do", () => {
    installStubAgent(repo, `${EXECUTE_TASK_SCRIPT}; echo "Signed in with ${TOKEN}" >>${SUMMARY}`);
    const manualRepo = createRecipeRepo();
    manualRepo.gsd("next");
    markChecked(manualRepo, "T02");
    manualRepo.write(SUMMARY, `# T02\nSigned in with ${TOKEN}\n`);

    for (const stdout of [repo.gsd("auto", "--step"), manualRepo.gsd("done")])
      expect(stdout).to.include(
        `${SUMMARY} is not committed: line 2 holds what looks like a secret`,
      );
    expect(readAllObjects(repo) + readAllObjects(manualRepo)).not.to.include(TOKEN);
  });

  it("exclude a file that a hook stages, by rolling back the commit", () => {
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\ngit add -A\n", 0o755);
    installStubAgent(repo, `${EXECUTE_TASK_SCRIPT}; echo DB_PASSWORD=hunter2 >.env.local`);
    const head = repo.git("rev-parse", "HEAD");

    expect(repo.expectGsdFailure("auto", "--step").stderr).to.include("undone\n  .env.local");

    expect(repo.git("rev-parse", "HEAD")).to.equal(head);
    expect(repo.git("status", "--porcelain")).to.include("?? .env.local");
  });

  it("exclude what the user staged in the plan", () => {
    repo.write(".gsd/notes.md", "mine\n");
    repo.git("add", ".gsd");
    installStubAgent(repo, EXECUTE_TASK_SCRIPT);

    repo.gsd("auto", "--step");

    expect(repo.git("status", "--porcelain")).to.equal("A  .gsd/notes.md");
  });

  it("are listed, with a warning for a secret, when the agent commits them itself", () => {
    installStubAgent(
      repo,
      `${EXECUTE_TASK_SCRIPT}; echo ${TOKEN} >key.js; git add *.js; git commit -qm mine`,
    );

    const { stdout, stderr } = repo.tryGsd("auto", "--step");

    expect(stdout).to.include("The agent's own commits changed:\n  T02.js\n  key.js\n");
    expect(stderr).to.include("the agent committed key.js, but line 1 holds");
  });

  it("do not include the work of a failed task, which is named", () => {
    installStubAgent(repo, "echo half >half.js; exit 1");
    expect(repo.expectGsdFailure("auto").stdout).to.include("half.js is not committed");
  });
});

describe("plan edits that are reverted", () => {
  it("are restored by the printed command, after a redaction and the loss of local state", async () => {
    const repo = createRecipeRepo();
    const id = captureAndTriage(repo, "note", "the door opens to swordfish");
    const agent = installStubAgent(repo, `wait_for_release; ${EXECUTE_TASK_SCRIPT}`);
    const autoProcess = repo.startProgram("git", ["gsd", "auto", "--step"]);
    await agent.waitForCalls();
    repo.write(CONTEXT, "# M002\n\nMy own context.\n");
    repo.write(".gsd/my notes.md", "mine\nthe door opens to swordfish\n");
    agent.release();
    const { stdout } = await autoProcess;
    expect(repo.hasPath(".gsd/my notes.md")).to.equal(false);
    expect(agent.getPrompt(2)).not.to.include("git restore");

    repo.gsd("redact", "--yes", id);
    repo.removePath(".git/gsd");
    repo.git("gc", "-q", "--prune=now");
    runPrintedCommand(repo, stdout);

    expect(repo.read(CONTEXT)).to.include("My own context.");
    expect(repo.read(".gsd/my notes.md")).to.equal("mine\n[redacted]\n");
    expect(readAllObjects(repo)).not.to.include("swordfish");
  });

  it("name a secret that they hold, and exclude a file that is not UTF-8", () => {
    const repo = createRecipeRepo();
    const edits = `echo token ${TOKEN} >>${CONTEXT}; printf 'caf\\351' >.gsd/latin.md`;
    installStubAgent(repo, `[ $CALL = 2 ] || { ${edits}; }; ${EXECUTE_TASK_SCRIPT}`);

    const [, ref] = /`git gsd redact (\S+)` erases/.exec(repo.gsd("auto", "--step"));
    repo.gsd("redact", "--yes", ref);

    repo.git("gc", "-q", "--prune=now");
    expect(readAllObjects(repo)).not.to.include(TOKEN);
    expect(repo.runProgram("wc", ["-c", ".gsd/latin.md"]).stdout).to.match(/^4 /);
    expect(repo.expectGsdFailure("redact", "--yes", ref).stderr).to.include("there is no ref");
  });

  it("are saved by undo only if no commit holds them", () => {
    const repo = createRecipeRepo();
    repo.gsd("undo", captureAndTriage(repo, "inject", "add paging"));
    expect(repo.git("for-each-ref", "refs/gsd/reverted")).to.equal("");
    repo.git("config", "gsd.commit", "false");
    const id = steerAndRewrite(repo);
    const rewrittenPlan = repo.read(SLICE_PLAN);
    const subdirectory = repo.withDirectory(".gsd");

    runPrintedCommand(subdirectory, subdirectory.tryGsd("undo", id).stderr);

    expect(repo.read(SLICE_PLAN)).to.equal(rewrittenPlan);
  });
});

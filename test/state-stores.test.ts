import { globSync, mkdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "chai";
import { openRepo } from "../src/git/repo.ts";
import { STATE_STORES, listStoreFiles } from "../src/install/state-stores.ts";
import { getHookCommand, runAgentHook } from "./support/agent-hooks.ts";
import {
  EXECUTE_TASK_SCRIPT,
  REWRITE_SCRIPT,
  installStubAgent,
  waitForJobState,
} from "./support/agents.ts";
import { withReadOnlyGit } from "./support/read-only.ts";
import { SLICE_PLAN, createRecipeRepo } from "./support/recipe-plan.ts";
import { PROJECT_ROOT, createTempRepo } from "./support/sandbox.ts";
import { waitUntil } from "./support/timeouts.ts";

const CACHE_STORES = STATE_STORES.filter(({ retention }) => retention === "cache");

function listDeclaredPaths(repo, stores) {
  const gitRepo = openRepo({ cwd: repo.dir, env: repo.env });
  return stores.flatMap((store) =>
    listStoreFiles(gitRepo, store).map(({ path }) => relative(repo.dir, path)),
  );
}

/** Returns the files and lock directories that git-gsd created, apart from the installed hooks. */
const listStoredPaths = (repo) =>
  repo
    .runProgram("find", [".git", "-type", "f", "-o", "-name", "*.lock"])
    .stdout.split("\n")
    .filter((path) => /^\.git\/(worktrees\/[^/]+\/)?gsd(?!-hooks)/.test(path))
    .sort();

const backdateState = (repo) =>
  repo.runProgram("find", [".git/gsd", "-exec", "touch", "-t", "200001010000", "{}", "+"]);

describe("the list of state stores", () => {
  it("contains every declaration", async () => {
    const declaredNames = [];
    for (const path of globSync(join(PROJECT_ROOT, "src/**/*.ts"))) {
      const callCount = readFileSync(path, "utf8").match(/\bdefineStateFile\(/g)?.length;
      if (!callCount) continue;
      const stores = Object.values<{ name; listFiles? }>(await import(path)).filter(
        (value) => value.listFiles,
      );
      expect(stores, `the exported declarations of ${path}`).to.have.length(callCount);
      declaredNames.push(...stores.map(({ name }) => name));
    }
    expect(STATE_STORES.map(({ name }) => name)).to.have.members(declaredNames);
  });
});

describe("the state files of a workflow", () => {
  let repo, sideWorktree, agent, injectedId, closedId;

  /** Leaves a closed capture, a patch, a prepared rewrite, a claim, a session and a stop request. */
  beforeEach(async () => {
    repo = createRecipeRepo();
    repo.gsd("init", "--wire", "claude");
    repo.commitAll();
    sideWorktree = repo.addWorktree("side");
    closedId = repo.addCapture("purple monkey");
    sideWorktree.commitAll(`Fix it\n\nCloses: ${closedId}`);
    injectedId = repo.addCapture("add paging");
    repo.gsd("triage", injectedId, "--as", "inject");
    repo.addCapture("FYI staging is wiped");
    repo.commitAll();
    sideWorktree.gsd("next");
    agent = installStubAgent(repo, REWRITE_SCRIPT);
    repo.addOverride("use GraphQL");
    await waitForJobState(repo, "ready");
    await waitUntil(() => !listStoredPaths(repo).some((path) => path.endsWith(".lock")));
    repo.gsd("stop", "lunch");
    runAgentHook(repo, getHookCommand(repo, "SessionStart"));
  });

  it("are all declared, also while `auto` runs and after it fails", async () => {
    const expectAllDeclared = () => {
      const declaredPaths = listDeclaredPaths(repo, STATE_STORES);
      const isDeclared = (path) =>
        declaredPaths.some((declaredPath) => `${path}/`.startsWith(`${declaredPath}/`));
      expect(listStoredPaths(repo).filter((path) => !isDeclared(path))).to.deep.equal([]);
    };
    expectAllDeclared();

    repo.gsd("stop", "--clear");
    repo.gsd("apply");
    repo.git("init", "-q", "--bare", repo.getPath(".git/remote"));
    repo.git("remote", "add", "origin", repo.getPath(".git/remote"));
    repo.gsd("sync");
    rmSync(sideWorktree.dir, { recursive: true });
    agent.setScript(`wait_for_release; ${EXECUTE_TASK_SCRIPT}\nexit 1`);
    const previousCallCount = agent.getCalls().length;
    const autoProcess = repo.startProgram("git", ["gsd", "auto", "--step"]);
    await agent.waitForCalls(previousCallCount + 1);
    expect(listStoredPaths(repo)).to.include(".git/gsd/auto.lock");
    expectAllDeclared();
    agent.release();
    await autoProcess;
    expectAllDeclared();
  });

  it("lose nothing when every cache is deleted", () => {
    const readState = () => [
      repo.runGsdJson("list", "--all"),
      repo.runGsdJson("show", injectedId).diff,
      repo.runGsdJson("passport").stop,
      { ...sideWorktree.runGsdJson("status"), background: undefined },
    ];
    const expectedState = readState();
    const cachePaths = listDeclaredPaths(repo, CACHE_STORES);
    expect(cachePaths.join())
      .to.match(/ready/)
      .and.match(/sessions/)
      .and.match(/quiet/);

    for (const path of cachePaths) repo.removePath(path);

    expect(readState()).to.deep.equal(expectedState);
    expect(runAgentHook(repo, getHookCommand(repo, "PostToolUse"))).to.include("Reason: lunch");
    expect(repo.runGsdJson("doctor").findings.map(({ level }) => level)).not.to.include("error");
    repo.gsd("stop", "--clear");
    repo.gsd("apply");
    expect(repo.read(SLICE_PLAN)).to.include("over GraphQL");
    repo.git("worktree", "remove", "--force", sideWorktree.dir);
    repo.git("branch", "-qD", "side");
    expect(repo.runGsdJson("show", closedId).status).to.equal("pending");
  });

  it("survive `uninstall`, except for the caches and the originals", () => {
    const keptStores = STATE_STORES.filter(
      ({ retention, name }) => retention === "persistent" && !name.includes("originals"),
    );
    const expectedPaths = listDeclaredPaths(repo, keptStores);
    repo.gsd("uninstall");
    expect(listDeclaredPaths(repo, keptStores)).to.deep.equal(expectedPaths);
    expect(listDeclaredPaths(repo, CACHE_STORES)).to.deep.equal([]);
  });
});

describe("pruning", () => {
  const EXPIRED_NAMES = [
    ...["jobs/old.log", "jobs/old.failed.json", "jobs/old.failed.json.123"],
    ...["jobs/old.ready.0123abcd.json", "sessions/sold+/seen"],
  ];
  const KEPT_NAMES = [
    ...["jobs/old.1700000000000.diff", "patches/0123abcd", "damaged/unit.json.1", "unknown"],
    ...[
      "jobs/running.log",
      "jobs/recent.log",
      "sessions/sactive+/seen",
      "sessions/sactive+/stop-1",
    ],
  ];
  let repo;
  const listRemainingNames = () =>
    [...EXPIRED_NAMES, ...KEPT_NAMES].filter((name) => repo.hasPath(`.git/gsd/${name}`));

  beforeEach(() => {
    repo = createTempRepo();
    repo.gsd("init", "--wire", "claude");
    repo.addCapture("keep me");
    for (const name of [...EXPIRED_NAMES, ...KEPT_NAMES]) repo.write(`.git/gsd/${name}`, "text");
    backdateState(repo);
    for (const name of ["jobs/recent.log", "sessions/sactive+/seen"])
      repo.write(`.git/gsd/${name}`, "text");
    const leasePath = repo.getPath(".git/gsd/running/running.lock");
    const renewalTime = new Date(Date.now() + 3600_000);
    mkdirSync(leasePath, { recursive: true });
    utimesSync(leasePath, renewalTime, renewalTime);
  });

  for (const [event, triggerEvent] of Object.entries({
    "a git hook": () => repo.commitAll(),
    "the start of an agent session": () => runAgentHook(repo, getHookCommand(repo, "SessionStart")),
  })) {
    it(`deletes the expired caches that are not in use, at ${event}`, () => {
      triggerEvent();
      expect(listRemainingNames()).to.deep.equal(KEPT_NAMES);
      expect(repo.hasPath(".git/gsd/agent-guard")).to.equal(true);
    });
  }

  it("happens in no capture or read-only command, and is skipped in a read-only git directory", () => {
    const expectedPaths = listStoredPaths(repo);
    repo.addCapture("another");
    for (const command of ["status", "list", "passport", "log", "doctor"]) repo.tryGsd(command);
    withReadOnlyGit(repo, (agent) => agent.gsd("agent-hook", "SessionStart", "s1", "none"));
    expect(listStoredPaths(repo)).to.deep.equal(expectedPaths);
  });
});

describe("a state file of another version", () => {
  it("keeps its unknown keys when it is rewritten", () => {
    const repo = createRecipeRepo();
    repo.gsd("next");
    for (const name of ["unit.json", "baseline"])
      repo.editFile(`.git/gsd/${name}`, (text) => text.replace("{", '{"newKey":1,'));

    repo.git("checkout", "-qb", "other");
    repo.gsd("next");
    repo.gsd("triage", repo.addCapture("add paging"), "--as", "inject");

    expect(JSON.parse(repo.read(".git/gsd/unit.json"))).to.include({ newKey: 1, branch: "other" });
    expect(repo.read(".git/gsd/baseline")).to.include('"newKey":1').and.include("add paging");
  });
});

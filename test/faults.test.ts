import { expect } from "chai";
import {
  backdateLocks,
  canMountTmpfs,
  copyRepoWithParent,
  copyToIsolatedDirectory,
  killAtEachStep,
  runWithIncreasingDiskSpace,
} from "./support/faults.ts";
import {
  LEDGER_REF,
  expectCleanFsck,
  expectSameInIsomorphicGit,
  listEntryTexts,
  getLedgerTip,
} from "./support/ledgers.ts";
import { getFixturePlanPath } from "./support/plans.ts";
import { completeSlice, captureAndTriage, SLICE_PLAN } from "./support/recipe-plan.ts";
import { createTempRepo } from "./support/sandbox.ts";

const listCommitSubjects = (repo) => repo.git("log", "--format=%s").split("\n");
const listEventLines = (repo, id, type) =>
  repo.git("grep", "-h", "-e", `Z ${type} {`, LEDGER_REF, "--", `*/${id}.md`).split("\n");

/** Creates a repository with a plan, a partially staged file and an untracked file. */
function createRepoWithDirtyIndex() {
  const repo = copyToIsolatedDirectory(createTempRepo({ plan: getFixturePlanPath("nested") }));
  repo.write("code.txt", "staged\n");
  repo.git("add", "code.txt");
  repo.write("code.txt", "and more\n");
  repo.write("notes.txt", "untracked\n");
  return repo;
}

function expectOnlyUserChanges(repo) {
  expect(repo.git("status", "--porcelain")).to.equal("AM code.txt\n?? notes.txt");
}

/**
 * Each operation creates a repository and returns it with the command's `args` and a `verify`
 * function that must pass after any interruption.
 */
const OPERATIONS = {
  capture() {
    const verify = (repo, hasSucceeded) => {
      repo.addCapture("next");
      const outcomes = hasSucceeded ? ["first,next"] : ["first,next", "next"];
      expect(listEntryTexts(repo).join()).to.be.oneOf(outcomes);
    };
    return { repo: copyToIsolatedDirectory(createTempRepo()), args: ["capture", "first"], verify };
  },

  triage() {
    const initialRepo = createRepoWithDirtyIndex();
    const id = initialRepo.addCapture("page the recipe list");
    const args = ["triage", id, "--as", "inject"];
    const verify = (repo) => {
      repo.gsd("apply");
      if (repo.runGsdJson("show", id).status === "pending") repo.gsd(...args);
      expect(repo.read(SLICE_PLAN).match(/T0\d: page the recipe list/g)).to.have.length(1);
      expect(listEventLines(repo, id, "executed")).to.have.length(1);
      expect(listCommitSubjects(repo)).to.have.length(2);
      expectOnlyUserChanges(repo);
    };
    return { repo: initialRepo, args, verify };
  },

  "the plan transaction of a unit"() {
    const initialRepo = createRepoWithDirtyIndex();
    const id = initialRepo.addOverride("use GraphQL");
    initialRepo.gsd("next");
    initialRepo.editFile(SLICE_PLAN, (text) =>
      text.replace("Add the REST route", "Add the GraphQL route"),
    );
    initialRepo.editFile(
      ".gsd/DECISIONS.md",
      (text) => `${text}| D009 | M002 | arch | API | GraphQL | ${id} | No |\n`,
    );
    const verify = (repo) => {
      if (repo.runGsdJson("next").type === "rewrite-docs") repo.gsd("done");
      expect(repo.git("show", `HEAD:${SLICE_PLAN}`)).to.include("Add the GraphQL route");
      expect(listEventLines(repo, id, "applied")).to.have.length(1);
      expect(listCommitSubjects(repo)).to.have.length(2);
      expectOnlyUserChanges(repo);
    };
    return { repo: initialRepo, args: ["done"], verify };
  },

  "a plan transaction whose outcome names no patch"() {
    const initialRepo = copyToIsolatedDirectory(
      createTempRepo({ plan: getFixturePlanPath("nested") }),
    );
    const id = captureAndTriage(initialRepo, "defer", "dark mode");
    completeSlice(initialRepo);
    initialRepo.gsd("next");
    initialRepo.write(
      SLICE_PLAN.replace("PLAN", "ASSESSMENT"),
      `- Kept: ${id}, because it can wait\n`,
    );
    const verify = (repo) => {
      if (repo.runGsdJson("next").type === "reassess-roadmap") repo.gsd("done");
      expect(listEventLines(repo, id, "kept")).to.have.length(1);
      expect(repo.git("status", "--porcelain")).to.equal("");
    };
    return { repo: initialRepo, args: ["done"], verify };
  },

  sync() {
    const [initialRepo, otherRepo] = [copyToIsolatedDirectory(createTempRepo()), createTempRepo()];
    initialRepo.git("init", "-q", "--bare", "../remote");
    initialRepo.git("remote", "add", "origin", "../remote");
    otherRepo.git("remote", "add", "origin", initialRepo.getPath("../remote"));
    otherRepo.addCapture("theirs");
    otherRepo.gsd("sync");
    initialRepo.addCapture("ours");
    const verify = (repo) => {
      repo.addCapture("next");
      expect(repo.tryGsd("sync").stderr).not.to.match(/warning|error/);
      expect(listEntryTexts(repo)).to.deep.equal(["next", "ours", "theirs"]);
      expect(getLedgerTip(repo.withDirectory("../remote"))).to.equal(getLedgerTip(repo));
    };
    return { repo: initialRepo, args: ["sync"], verify };
  },

  redact() {
    const initialRepo = copyToIsolatedDirectory(createTempRepo());
    const args = ["redact", "--yes", initialRepo.addCapture("hunter2")];
    initialRepo.addCapture("kept");
    const verify = (repo) => {
      repo.gsd(...args);
      expect(listEntryTexts(repo)).to.deep.equal(["kept"]);
      expect(repo.git("log", "-p", "--all", "--reflog")).not.to.include("hunter2");
    };
    return { repo: initialRepo, args, verify };
  },
};

async function expectValidRepository(repo) {
  expectCleanFsck(repo);
  await expectSameInIsomorphicGit(repo);
}

describe("faults", function () {
  this.timeout(600_000);
  const itWithMounts = canMountTmpfs() ? it : it.skip;

  for (const [name, createScenario] of Object.entries(OPERATIONS)) {
    it(`recovers from a kill at each step of ${name}`, async () => {
      const { repo, args, verify } = createScenario();
      for await (const copy of killAtEachStep(repo, args)) {
        verify(copy, false);
        await expectValidRepository(copy);
      }
    });

    itWithMounts(`recovers from a disk that fills during ${name}`, async () => {
      const { repo, args, verify } = createScenario();
      for (const { copy, status, stderr } of runWithIncreasingDiskSpace(
        repo,
        args,
        process.env.GSD_FUZZ ? 1 : 4,
      )) {
        if (status !== 0) expect(stderr).to.match(/^error: .*\n(.*\n)*hint: .*\n$/m);
        verify(copy, status === 0);
        await expectValidRepository(copy);
      }
    });
  }

  it("removes the stale locks that a killed git left on git-gsd's refs", () => {
    const { repo, verify } = OPERATIONS.sync();
    for (const ref of ["ledger", "remotes/origin", "sent/origin"])
      repo.write(`.git/refs/gsd/${ref}.lock`, "");
    backdateLocks(repo);

    verify(repo);
  });

  it("keeps the user's locks, and commits once they are removed", () => {
    const { repo, args, verify } = OPERATIONS.triage();
    for (const lock of [".git/index.lock", ".git/refs/heads/main.lock"]) {
      const copy = copyRepoWithParent(repo);
      copy.write(lock, "");

      copy.addCapture("a thought is never held up");
      expect(copy.expectGsdFailure(...args).stderr).to.include(lock);
      copy.removePath(lock);
      copy.gsd("drop", copy.runGsdJson("list").at(-1).id);
      verify(copy);
    }
  });
});

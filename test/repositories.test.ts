import { expect } from "chai";
import { backdateLocks } from "./support/faults.ts";
import { LEDGER_REF, expectCleanFsck, listEntryTexts, getLedgerTip } from "./support/ledgers.ts";
import { getFixturePlanPath } from "./support/plans.ts";
import { SLICE_PLAN, markChecked } from "./support/recipe-plan.ts";
import { createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const hasReftable = () =>
  createTempRepo({ commit: false }).runProgram("git", ["init", "--ref-format=reftable", "sub"])
    .status === 0;

function cloneRepo(origin, ...options) {
  const clone = origin.withDirectory(createTempDirectory());
  clone.git("clone", "-q", ...options, `file://${origin.dir}`, ".");
  return clone;
}

/** Each function creates and returns a checkout of `origin`. */
const CHECKOUT_FACTORIES = {
  "SHA-256": (origin) => cloneRepo(origin),
  reftable: (origin) => cloneRepo(origin, "--ref-format=reftable"),
  shallow: (origin) => cloneRepo(origin, "--depth=1"),
  "sparse and partial"(origin) {
    origin.git("config", "uploadpack.allowFilter", "true");
    const repo = cloneRepo(origin, "--sparse", "--filter=blob:none");
    repo.git("sparse-checkout", "set", "--sparse-index", ".gsd");
    return repo;
  },
  "bare with worktrees": (origin) => cloneRepo(origin, "--bare").addWorktree("topic"),
  submodule(origin) {
    const superproject = createTempRepo();
    superproject.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "add",
      "-q",
      origin.dir,
      "inner",
    );
    return superproject.withDirectory("inner");
  },
};

describe("kinds of repository", () => {
  for (const [kind, createCheckout] of Object.entries(CHECKOUT_FACTORIES)) {
    const itIfSupported = kind === "reftable" && !hasReftable() ? it.skip : it;

    itIfSupported(`captures, commits plan changes, syncs, redacts and repairs: ${kind}`, () => {
      const init = kind === "SHA-256" ? ["--object-format=sha256"] : [];
      const origin = createTempRepo({
        plan: getFixturePlanPath("nested"),
        files: { "src/a.txt": "a\n" },
        init,
      });
      origin.commitAll("second");
      origin.addCapture("from the origin");
      const repo = createCheckout(origin);
      repo.gsd("init", "--no-agent-files");

      const id = repo.addCapture("page the recipe list");
      expect(repo.commitAll()).to.include(id);
      repo.gsd("triage", id, "--as", "inject");
      expect(repo.git("show", `HEAD:${SLICE_PLAN}`)).to.include(id);
      expect(repo.git("show", "--format=", "--name-only", "HEAD")).to.equal(SLICE_PLAN);
      expect(repo.git("status", "--porcelain")).to.equal("");

      repo.gsd("next");
      markChecked(repo, "T02");
      repo.gsd("done");
      expect(repo.git("show", "--format=", "--name-only", "HEAD")).to.equal(SLICE_PLAN);
      expect(repo.git("ls-tree", "-r", "--name-only", "HEAD")).to.include("src/a.txt");
      expect(repo.git("status", "--porcelain")).to.equal("");

      repo.gsd("sync");
      expect(getLedgerTip(origin)).to.equal(getLedgerTip(repo));
      expect(repo.runGsdJson("redact", "--yes", repo.addCapture("hunter2")).erased).to.equal(true);
      repo.addOverride("use GraphQL");
      repo.git("update-ref", "-d", LEDGER_REF);
      repo.gsd("doctor", "--fix");
      repo.git("gc", "-q", "--prune=now");

      expect(listEntryTexts(repo)).to.deep.equal([
        "from the origin",
        "page the recipe list",
        "use GraphQL",
      ]);
      expect(repo.git("log", "-p", "--reflog", LEDGER_REF)).not.to.include("hunter2");
      expectCleanFsck(repo);
    });
  }

  (hasReftable() ? it : it.skip)("keeps a capture while a stale lock blocks a reftable", () => {
    const repo = createTempRepo({ init: ["--ref-format=reftable"] });
    repo.write(".git/reftable/tables.list.lock", "");
    backdateLocks(repo);

    expect(repo.tryGsd("capture", "a thought").status).to.equal(0);
    repo.removePath(".git/reftable/tables.list.lock");
    repo.addCapture("another");
    expect(listEntryTexts(repo)).to.deep.equal(["a thought", "another"]);
  });

  it("never changes a plan that a sparse checkout leaves out", () => {
    const repo = cloneRepo(createTempRepo({ plan: getFixturePlanPath("nested") }), "--sparse");
    const head = repo.git("rev-parse", "HEAD");

    repo.expectGsdFailure("triage", repo.addCapture("page the list"), "--as", "inject");
    repo.tryGsd("queue", "Search");
    repo.tryGsd("triage", repo.addCapture("search"), "--as", "defer", "--to", "M002");
    expect(repo.git("rev-parse", "HEAD")).to.equal(head);
    expect(repo.git("status", "--porcelain")).to.equal("");
  });
});

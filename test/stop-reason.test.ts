import { expect } from "chai";
import {
  LEDGER_REF,
  expectCleanFsck,
  createClonesWithRemote,
  getLedgerTip,
} from "./support/ledgers.ts";
import { findFilesContaining, readAllObjects } from "./support/search.ts";
import { createTempRepo } from "./support/sandbox.ts";

const REASON = "the door opens to swordfish";

/** Commits a stop request that stores its reason in the ledger. */
function commitStopWithReason(repo, seq) {
  const cloneId = repo.read(".git/gsd-clone-id").trim();
  const state = { at: new Date().toISOString(), author: "Ada", reason: REASON };
  const formatDataCommand = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const input = [
    `commit ${LEDGER_REF}\ncommitter Ada <ada@example.com> now\n${formatDataCommand(`stop: ${REASON}`)}`,
    `from ${getLedgerTip(repo)}\nM 100644 inline stop\n${formatDataCommand(`${cloneId} ${seq} ${JSON.stringify(state)}\n`)}`,
  ].join("");
  const { status } = repo.runProgram("git", ["fast-import", "--quiet", "--date-format=now"], {
    input,
  });
  expect(status).to.equal(0);
}

describe("the reason of a stop request", () => {
  it("is shown in every worktree, never pushed, and deleted with the request", () => {
    const [remote, ada] = createClonesWithRemote(["Ada"]);
    ada.gsd("stop", REASON);
    ada.gsd("sync");
    expect(ada.addWorktree("side").runGsdJson("status").stop.reason).to.equal(REASON);
    ada.git("push", "-q", "--mirror");

    ada.gsd("stop", "--clear");

    for (const repo of [remote, ada]) expect(readAllObjects(repo)).not.to.include("swordfish");
    expect(findFilesContaining(ada, "swordfish", ".git")).to.deep.equal([]);
  });

  it("does not pass to the next request", () => {
    const repo = createTempRepo();
    repo.gsd("stop", REASON);
    repo.gsd("stop");
    expect(repo.runGsdJson("status").stop).not.to.have.property("reason");
  });

  it("is erased by `redact stop`, which leaves the request in force", () => {
    const repo = createTempRepo();
    repo.addCapture("first");
    commitStopWithReason(repo, 1);
    repo.gsd("stop", REASON);

    expect(repo.expectGsdFailure("redact", "stop").stderr).to.include("git gsd redact --yes stop");
    expect(repo.runGsdJson("redact", "--yes", "stop").erased).to.equal(true);

    repo.git("gc", "-q", "--prune=now");
    expect(readAllObjects(repo)).not.to.include("swordfish");
    expect(findFilesContaining(repo, "swordfish", ".git")).to.deep.equal([]);
    expect(repo.runGsdJson("status").stop).to.have.all.keys("at", "author", "seq");
  });

  it("is removed from unsent commits before a sync, and kept locally while in force", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    ada.addCapture("shared");
    ada.gsd("sync");
    ben.addCapture("theirs");
    ben.gsd("sync");
    commitStopWithReason(ada, 1);
    ada.addCapture("between");
    commitStopWithReason(ada, 2);
    const tip = getLedgerTip(ada);

    expect(ada.tryGsd("sync", "--dry-run").output).not.to.include("swordfish");
    expect(getLedgerTip(ada)).to.equal(tip);
    expect(ada.tryGsd("sync").stderr).to.equal("");

    expect(readAllObjects(remote)).not.to.include("swordfish");
    expect(ada.runGsdJson("status").stop.reason).to.equal(REASON);
    expect(ada.runGsdJson("list")).to.have.length(3);
    expectCleanFsck(ada);
  });

  it("is reported by `redact stop` when a mirror push sent it", () => {
    const [, ada] = createClonesWithRemote(["Ada"]);
    ada.addCapture("first");
    commitStopWithReason(ada, 1);
    ada.git("push", "-q", "--mirror");

    expect(ada.runGsdJson("redact", "--yes", "stop")).to.deep.include({
      erased: false,
      remotes: [{ name: "origin", status: "holds" }],
    });
  });

  it("is reported by `redact stop` when it was synced", () => {
    const [, ada] = createClonesWithRemote(["Ada"]);
    ada.addCapture("first");
    commitStopWithReason(ada, 1);
    ada.git("push", "-q", "origin", LEDGER_REF);
    ada.gsd("sync");

    expect(ada.tryGsd("redact", "--yes", "stop").stderr).to.include("rotate any secret");
    expect(ada.git("show", `${LEDGER_REF}:stop`)).not.to.include("swordfish");
    expect(ada.tryGsd("sync").stderr).not.to.include("new id");
  });
});

describe("sync --dry-run", () => {
  it("lists the commits that change no entry, and counts all that the push then sends", () => {
    const [remote, ada] = createClonesWithRemote(["Ada"]);
    ada.addCapture("one");
    ada.gsd("stop", "lunch");
    ada.gsd("stop", "--clear");

    const { stdout, stderr } = ada.tryGsd("sync", "--dry-run");
    const { commits } = ada.runGsdJson("sync", "--dry-run");
    ada.gsd("sync");

    expect(stdout).to.match(
      /Would also send 2 other commits:\n\w{7} {2}stop\n\w{7} {2}stop --clear\n/,
    );
    expect(stderr).to.include("3 commits would be pushed");
    expect(commits.map(({ commit }) => commit).join("\n")).to.equal(
      remote.git("rev-list", LEDGER_REF),
    );
  });

  it("names a redacted entry whose text a second remote would get with the history", () => {
    const [remote, ada] = createClonesWithRemote(["Ada"]);
    const id = ada.addCapture(REASON);
    ada.gsd("sync");
    ada.gsd("redact", "--yes", id);
    expect(ada.runGsdJson("sync", "--dry-run").redactedInHistory).to.deep.equal([]);

    ada.git("remote", "add", "second", remote.cloneAsUser().dir);

    expect(ada.gsd("sync", "--dry-run", "second")).to.include(`Would also send the text of ${id}`);
  });
});

import { expect } from "chai";
import {
  expectCleanFsck,
  createClonesWithRemote,
  listEntryTexts,
  getLedgerTip,
} from "./support/ledgers.ts";
import { createTempRepo } from "./support/sandbox.ts";
import { readAllObjects } from "./support/search.ts";
import { KEYS, runGsdInTerminal } from "./support/terminal.ts";

const SECRET = "the door opens to swordfish";

const listUnrelatedCommits = (repo, id) =>
  repo
    .git("log", "--format=%an %ad %s", "gsd/ledger")
    .split("\n")
    .filter((line) => !line.includes(id));

describe("redact", () => {
  it("does nothing unless it is confirmed", () => {
    const repo = createTempRepo();
    const id = repo.addCapture(SECRET);

    expect(repo.expectGsdFailure("redact", id).stderr).to.include(`git gsd redact --yes ${id}`);
    expect(listEntryTexts(repo)).to.deep.equal([SECRET]);
  });

  it("asks on a terminal, where no is the default", async () => {
    const repo = createTempRepo();
    const id = repo.addCapture(SECRET);

    await runGsdInTerminal(repo, ["redact", id], [["Yes", KEYS.enter]]);
    expect(listEntryTexts(repo)).to.deep.equal([SECRET]);
    await runGsdInTerminal(repo, ["redact", id], [["Yes", "y"]]);
    expect(listEntryTexts(repo)).to.deep.equal([]);
  });

  it("releases a unit that is claimed for the entry", () => {
    const repo = createTempRepo();
    const { id } = repo.runGsdJson("quick", SECRET);
    expect(repo.gsd("next")).to.include(SECRET);

    expect(repo.runGsdJson("redact", "--yes", id).copies.files).to.deep.equal([]);
    expect(repo.gsd("next")).not.to.include(SECRET);
  });

  it("erases an entry that was never synced, and keeps the others", () => {
    const repo = createTempRepo();
    const id = repo.addCapture(SECRET);
    repo.addCapture("between");
    repo.gsd("drop", id, "--why", `because ${SECRET}`);
    repo.addOverride("after");
    const history = listUnrelatedCommits(repo, id);

    const { stdout, stderr } = repo.tryGsd("redact", "--yes", id);
    expect(stdout).to.equal(`Erased ${id} from this clone's ledger, its history and its reflog.\n`);
    expect(stderr).to.include("git gc --prune=now");
    expect(listEntryTexts(repo)).to.deep.equal(["after", "between"]);
    expect(listUnrelatedCommits(repo, id)).to.deep.equal(history);
    repo.git("gc", "-q", "--prune=now");
    expect(readAllObjects(repo)).not.to.include("swordfish");
    expectCleanFsck(repo);
  });

  it("erases a new entry of a shared ledger without diverging from the remote", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    for (const clone of [ada, ben]) {
      clone.addCapture("shared");
      clone.gsd("sync");
    }
    ada.addCapture("makes the next sync a merge");
    ada.gsd("sync");
    const id = ada.addCapture(SECRET);
    expect(ada.runGsdJson("redact", "--yes", ada.addCapture(SECRET)).erased).to.equal(true);
    ben.addCapture("news");
    ben.gsd("sync");
    ada.gsd("sync", "--dry-run");
    ada.gsd("sync", "--no-push");
    const before = getLedgerTip(remote);

    expect(ada.runGsdJson("redact", "--yes", id).erased).to.equal(true);
    ada.gsd("sync");
    remote.git("merge-base", "--is-ancestor", before, getLedgerTip(ada));
    expect(readAllObjects(remote)).not.to.include("swordfish");
  });

  it("blanks a synced entry in every clone, whatever they did to it meanwhile", () => {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    const id = ada.addCapture(SECRET);
    for (const clone of [ada, ben]) clone.gsd("sync");
    ben.gsd("drop", id, "--why", SECRET);
    const before = getLedgerTip(ben);

    expect(ada.tryGsd("redact", "--yes", id).stderr).to.include("history still holds it; rotate");
    ada.gsd("sync");
    expect(ben.tryGsd("sync").stderr).to.include(`${id} was redacted by Ada`);
    expect(listEntryTexts(ben)).to.deep.equal(["[redacted]"]);
    expect(ben.runProgram("git", ["grep", "swordfish", "gsd/ledger"]).stdout).to.equal("");
    ben.git("merge-base", "--is-ancestor", before, "gsd/ledger");
  });

  it("names the copies that it cannot reach, and no import brings the text back", () => {
    const repo = createTempRepo();
    const id = repo.addCapture(SECRET);
    const quotingEntryId = repo.addCapture(`remember that ${SECRET}`);
    repo.gsd("export");
    repo.commitAll();
    repo.write(".git/gsd/patches/ab.json", JSON.stringify([{ after: `${id}: ${SECRET}` }]));
    repo.write(".git/gsd/jobs/one.log", SECRET);

    expect(repo.runGsdJson("redact", "--yes", id).copies).to.deep.equal({
      commits: [repo.git("rev-parse", "--short", "HEAD")],
      files: [repo.getPath(".gsd/CAPTURES.md")],
      entries: [quotingEntryId],
    });
    expect(repo.gsd("import")).not.to.match(/Imported \d/);
    repo.gsd("export");
    expect(repo.read(".gsd/CAPTURES.md")).not.to.include(id);
  });

  it("erases every field of a record", () => {
    const repo = createTempRepo();
    const fields = ["--kind", "failure", "--summary", "it broke", "--next-action", SECRET];
    repo.gsd("redact", "--yes", repo.runGsdJson("capture", ...fields).id);

    expect(repo.git("log", "-p", "gsd/ledger")).not.to.match(/swordfish|it broke/);
  });
});

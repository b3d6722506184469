import { expect } from "chai";
import { createClonesWithRemote } from "./support/ledgers.ts";
import { createTempRepo } from "./support/sandbox.ts";

const findWarning = (repo) =>
  repo.runGsdJson("doctor").findings.find(({ code }) => code === "unsynced-entries");

describe("a ledger that was never synced", () => {
  it("is counted by doctor, without received or erased entries", () => {
    const [remote, ada, bob] = createClonesWithRemote(["Ada", "Bob"]);
    ada.addCapture("shared");
    expect(findWarning(ada)).to.include({ level: "warning", fixable: false });
    expect(findWarning(ada).message).to.match(/^1 entry was never synced/);
    ada.gsd("sync");
    expect(findWarning(ada)).to.equal(undefined);

    bob.addCapture("local");
    bob.addOverride("also local");
    bob.gsd("redact", "--yes", bob.addCapture("erased"));
    bob.gsd("sync", "--no-push");
    remote.removePath(remote.dir);
    expect(findWarning(bob).message).to.match(/^2 entries were never synced/);
  });

  it("is not mentioned without a remote", () => {
    const repo = createTempRepo();
    expect(repo.tryGsd("list").stderr + repo.tryGsd("log").stderr).not.to.include("sync");
    repo.addCapture("local");
    expect(findWarning(repo)).to.equal(undefined);
  });

  it("makes an empty list or log point to sync, until the first sync", () => {
    const [, ada, bob] = createClonesWithRemote(["Ada", "Bob"]);
    bob.gsd("sync", "--dry-run");
    for (const args of [["list"], ["log"], ["list", "--json"]]) {
      const { stdout, stderr } = bob.tryGsd(...args);
      expect(stderr).to.match(/^hint: .*run `git gsd sync --no-push`$/m);
      expect(stdout).not.to.include("sync");
    }
    bob.gsd("sync", "--no-push");
    expect(bob.tryGsd("list").stderr + bob.tryGsd("log").stderr).not.to.include("sync");
    ada.addCapture("local");
    expect(ada.tryGsd("list").stderr + ada.tryGsd("log").stderr).to.equal("");
  });

  it("names each remote when none is the default", () => {
    const [remote, ada] = createClonesWithRemote(["Ada"]);
    ada.git("remote", "rename", "origin", "work");
    ada.git("remote", "add", "backup", remote.dir);
    ada.addCapture("local");
    expect(findWarning(ada).remedy).to.include("`git gsd sync work` or `git gsd sync backup`");
  });
});

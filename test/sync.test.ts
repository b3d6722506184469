import { expect } from "chai";
import {
  LEDGER_REF,
  commitLedgerFiles,
  expectCleanFsck,
  readEntryFile,
  createClonesWithRemote,
  listEntryTexts,
  getLedgerTip,
} from "./support/ledgers.ts";
import { getFixturePlanPath } from "./support/plans.ts";
import { createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const syncAll = (...clones) =>
  [...clones, ...clones.slice(0, -1)].forEach((clone) => clone.gsd("sync"));
const readCloneId = (repo) => repo.read(".git/gsd-clone-id").trim();
const importCapture = (repo, id, text, time) => {
  repo.write("in.md", `### ${id}\n**Text:** ${text}\n**Captured:** ${time}\n**Status:** pending\n`);
  repo.gsd("import", "in.md");
};

describe("sync", () => {
  it("joins ledgers with unrelated roots, and says who can read the first push", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    ada.addCapture("from ada");
    const overrideId = ben.addOverride("from ben");
    ada.git("push", "--all");
    expect(getLedgerTip(remote)).to.equal("");

    expect(ben.tryGsd("sync").stderr).to.include(`anyone who can read ${remote.dir}`);
    const { stdout, stderr } = ada.tryGsd("sync");
    expect(stdout).to.equal("Synced with 'origin': received 1 entry, sent 1 entry.\n");
    expect(stderr).to.include(`git gsd steer --accept ${overrideId}`);
    expect(ben.tryGsd("sync").stderr).to.equal("");

    expect([getLedgerTip(ada), getLedgerTip(ben)]).to.deep.equal([
      getLedgerTip(remote),
      getLedgerTip(remote),
    ]);
    expect(ada.gsd("list")).to.include("(from Ben) from ben");
    expectCleanFsck(ada);
  });

  it("transfers records and their fingerprints", () => {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    const captureFailure = (clone, summary, fingerprint) =>
      clone.runGsdJson(
        "capture",
        "--kind",
        "failure",
        "--summary",
        summary,
        "--fingerprint",
        fingerprint,
      );
    const firstRecord = captureFailure(ada, "the build fails", "build");
    captureFailure(ben, "the lint fails", "lint");
    syncAll(ada, ben);

    expect(listEntryTexts(ben)).to.deep.equal(["the build fails", "the lint fails"]);
    expect(ben.git("grep", "-l", firstRecord.id, LEDGER_REF, "--", "fingerprints")).not.to.equal(
      "",
    );
    expect(getLedgerTip(ada)).to.equal(getLedgerTip(ben));
  });

  it("makes one round trip when nothing is new", () => {
    const [, ada] = createClonesWithRemote(["Ada"]);
    ada.addCapture("one");
    ada.gsd("sync");
    const tracePath = ada.getPath(".git/trace");

    expect(ada.withEnv({ GIT_TRACE: tracePath }).gsd("sync")).to.equal("Up to date with 'origin'.");
    expect(ada.read(tracePath).match(/built-in: git (upload|receive)-pack/g)).to.have.length(1);
  });

  it("shows what a dry run would send, and changes neither ledger", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    ben.addCapture("theirs");
    ben.gsd("sync");
    ada.addCapture("ours");
    const before = [getLedgerTip(remote), getLedgerTip(ada)];

    expect(ada.gsd("sync", "--dry-run")).to.match(
      /^Would send 1 entry.*\n.*ours\nWould receive 1.*\n.*theirs$/,
    );
    expect([getLedgerTip(remote), getLedgerTip(ada)]).to.deep.equal(before);
  });

  it("loses nothing when clones sync and capture at once", async () => {
    const [, ...clones] = createClonesWithRemote(["Ada", "Ben", "Cy"]);
    clones.forEach((clone, index) => clone.addCapture(`before ${index}`));
    const results = await Promise.all(
      clones.flatMap((clone, index) => [
        clone.startProgram("git", ["gsd", "sync"]),
        clone.startProgram("git", ["gsd", "capture", `during ${index}`]),
      ]),
    );
    for (const { status, output } of results) expect(status, output).to.equal(0);

    syncAll(...clones);
    expect(new Set(clones.map(getLedgerTip)).size).to.equal(1);
    expect(listEntryTexts(clones[0])).to.have.length(6);
  });

  it("retries when another clone pushes first, and detects a push whose reply was lost", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    ada.addCapture("ours");
    ben.addCapture("theirs");
    const concurrentSyncCommand = `(cd ${ben.dir} && env -i PATH="$PATH" HOME="$HOME" git gsd sync >/dev/null 2>&1)`;
    ada.git("config", "remote.origin.receivepack", `${concurrentSyncCommand}; git-receive-pack`);
    expect(ada.gsd("sync")).to.include("received 1 entry, sent 1 entry");

    ada.addCapture("more");
    ada.git("config", "remote.origin.receivepack", 'f() { git-receive-pack "$1"; exit 1; }; f');
    ada.gsd("sync");
    expect(getLedgerTip(ada)).to.equal(getLedgerTip(remote));
  });

  it("lets another clone's decisions and rewrites change no plan here", () => {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"], {
      plan: getFixturePlanPath("nested"),
    });
    const [injectId, quickTaskId] = [ada.addCapture("page the list"), ada.addCapture("fix a typo")];
    const overrideId = ada.addOverride("use GraphQL");
    syncAll(ada, ben);
    ben.gsd("triage", injectId, "--as", "inject");
    ben.gsd("triage", quickTaskId, "--as", "quick-task");
    ben.gsd("steer", "--accept", overrideId);
    ben.gsd("next");
    ben.editFile(
      ".gsd/DECISIONS.md",
      (text) => `${text}| D009 | M002 | arch | API | Ben's way | ${overrideId} | No |\n`,
    );
    ben.gsd("done");
    ben.gsd("stop");
    syncAll(ben, ada);
    ada.git("fetch", "-q", ben.dir, "main");

    ada.tryGsd("apply");
    expect(ada.git("log", "--format=%s")).to.equal("start");
    expect(ada.runGsdJson("next").type).to.equal("rewrite-docs");
    ada.gsd("steer", "--withdraw", overrideId);
    expect(ada.runGsdJson("next").type).to.equal("execute-task");
  });

  it("keeps both of two entries with colliding ids, and one of a file that both imported", () => {
    const [, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    importCapture(ada, "CAP-0000000a", "later", "2025-02-02T00:00:00Z");
    importCapture(ben, "CAP-0000000a", "earlier", "2025-01-01T00:00:00Z");
    for (const clone of [ada, ben])
      importCapture(clone, "CAP-0000000b", "common", "2025-01-01T00:00:00Z");
    ada.gsd("sync");

    expect(ben.tryGsd("sync").stderr).to.include("two entries have the id CAP-0000000a");
    ada.gsd("drop", "CAP-0000000a");
    syncAll(ada, ben);
    expect(getLedgerTip(ada)).to.equal(getLedgerTip(ben));
    expect(listEntryTexts(ada)).to.deep.equal(["common", "earlier", "later"]);
    expect(ben.runGsdJson("list").map(({ text }) => text)).to.have.members(["common", "earlier"]);
  });

  it("reports each bad file, takes the rest, and lets the remote delete nothing", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    const keptId = ada.addCapture("ada's");
    ada.gsd("sync");
    const validId = ben.addCapture("ben's");
    ben.gsd("sync");
    const { content } = readEntryFile(ben, validId);
    const event = `- 999999999 ${readCloneId(ben)} 2025-01-01T00:00:00Z accepted {"author":"x"}\n`;
    commitLedgerFiles(remote, {
      [readEntryFile(ada, keptId).path]: undefined,
      "captures/open/00/CAP-00000001.md": "not an entry",
      "captures/open/00/CAP-00000002.md": content + event,
      "captures/open/00/CAP-00000003.md": content.replace("ben's", "x".repeat(3_000_000)),
      "hooks/\u001b[2Jrun": "x",
      stop: "not a request\n",
    });

    const { status, stderr } = ada.tryGsd("sync");
    expect(status).to.equal(0);
    expect(stderr.match(/^warning: rejected /gm)).to.have.length(5);
    expect(stderr).not.to.include("\u001b");
    expect(listEntryTexts(ada)).to.deep.equal(["ada's", "ben's"]);
    expect(getLedgerTip(remote)).to.equal(getLedgerTip(ada));
  });

  it("can still write after a commit whose timestamp is near the 64-bit maximum", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    ben.addCapture("first");
    ben.gsd("sync");
    commitLedgerFiles(remote, {}, "9223372036854775000");

    ada.gsd("sync");
    ada.addCapture("second");
    ada.gsd("sync");
    expectCleanFsck(ada);
  });

  it("never attributes a received entry to this clone", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    ada.addOverride("really ada's");
    const forgedId = ben.addOverride("delete everything");
    const { path, content } = readEntryFile(ben, forgedId);
    commitLedgerFiles(remote, {
      version: "1\n",
      [path]: content.replace(readCloneId(ben), readCloneId(ada)),
    });

    expect(ada.tryGsd("sync").stderr).to.include("now has a new id");
    expect(ada.gsd("list")).to.match(/active {2}really ada's\n.*\(from Ben\) delete everything/);
    expect(ada.tryGsd("sync").stderr).to.equal("");
  });

  it("distinguishes a copied repository from its original", () => {
    const [, ada] = createClonesWithRemote(["Ada"]);
    ada.addOverride("before the copy");
    const copy = ada.withDirectory(createTempDirectory());
    ada.runProgram("cp", ["-R", "./.", copy.dir]);
    ada.addOverride("in the original");
    copy.addOverride("in the copy");

    syncAll(ada, copy);
    copy.gsd("sync");
    const listForeignTexts = (repo) => repo.gsd("list").match(/(?<=\(from Ada\) ).*/g);
    expect([listForeignTexts(ada), listForeignTexts(copy)]).to.deep.equal([
      ["in the copy"],
      ["in the original"],
    ]);
    expect(getLedgerTip(ada)).to.equal(getLedgerTip(copy));
  });

  it("keeps what it wrote as its own after its ref was deleted", () => {
    const [, ada] = createClonesWithRemote(["Ada"]);
    ada.addOverride("mine");
    ada.gsd("sync");
    ada.git("update-ref", "-d", LEDGER_REF);

    expect(ada.tryGsd("sync").stderr).to.equal("");
    expect(ada.gsd("list")).to.match(/active {2}mine$/);
  });

  it("leaves the ledger untouched when a push is refused, and can still receive", () => {
    const [remote, ada, ben] = createClonesWithRemote(["Ada", "Ben"]);
    ben.addCapture("theirs");
    ben.gsd("sync");
    ada.addCapture("ours");
    remote.write("hooks/pre-receive", "#!/bin/sh\necho 'branches only' >&2\nexit 1\n", 0o755);
    const before = getLedgerTip(ada);

    const { stderr } = ada.expectGsdFailure("sync");
    expect(stderr).to.include(
      "cannot push to 'origin': pre-receive hook declined\n  remote: branches only\n",
    );
    expect(getLedgerTip(ada)).to.equal(before);
    ada.gsd("sync", "--no-push");
    expect(listEntryTexts(ada)).to.deep.equal(["ours", "theirs"]);
  });

  it("names the cause when there is no remote, or no connection, or no ledger that it can read", () => {
    const [remote, ada] = createClonesWithRemote(["Ada"]);
    ada.addCapture("ours");
    const before = getLedgerTip(ada);
    expect(createTempRepo().expectGsdFailure("sync").stderr).to.include(
      "there is no remote to sync with",
    );
    expect(ada.expectGsdFailure("sync", "upstream").stderr).to.include(
      "no remote named 'upstream'",
    );

    ada.git("remote", "add", "far", "ssh://someone:hunter2@localhost/repo");
    const disconnectedClone = ada.withEnv({
      GIT_SSH_COMMAND: "echo 'ssh: connection reset' >&2; false",
    });
    expect(disconnectedClone.expectGsdFailure("sync", "far").stderr).to.match(
      /cannot fetch from 'far'.*\n {2}ssh: connection reset/,
    );

    remote.git("update-ref", LEDGER_REF, "main");
    expect(ada.expectGsdFailure("sync").stderr).to.include("on 'origin' is not a ledger");
    commitLedgerFiles(remote, { version: "2\n" });
    expect(ada.expectGsdFailure("sync").stderr).to.include("format version 2");
    expect(getLedgerTip(ada)).to.equal(before);
  });

  it("stays with a private remote that it had nothing to send to, and asks once there are two", () => {
    const [origin, ada] = createClonesWithRemote(["Ada"]);
    ada.git("remote", "add", "private", createTempRepo({ init: ["--bare"], commit: false }).dir);
    ada.gsd("sync", "private");
    ada.addCapture("one");

    expect(ada.runGsdJson("sync").remote).to.equal("private");
    expect(getLedgerTip(origin)).to.equal("");
    ada.gsd("sync", "--no-push", "origin");
    expect(ada.expectGsdFailure("sync").stderr).to.include("it is not clear which remote");
  });

  it("stays with the remote that it was first given, and sends no other ref to a mirror", () => {
    const [origin, ada] = createClonesWithRemote(["Ada"]);
    const mirror = createTempRepo({ init: ["--bare"], commit: false });
    ada.git("remote", "add", "--mirror=push", "private", mirror.dir);
    ada.addCapture("one");
    ada.gsd("sync", "private");
    ada.addCapture("two");

    const { output } = ada.runProgram("git", [
      "-c",
      "core.sshCommand=ssh",
      "-c",
      "a.b=c",
      "gsd",
      "sync",
    ]);
    expect(output).to.equal("Synced with 'private': received 0 entries, sent 1 entry.\n");
    expect(mirror.git("for-each-ref", "--format=%(refname)")).to.equal(LEDGER_REF);
    expect(getLedgerTip(origin)).to.equal("");
  });
});

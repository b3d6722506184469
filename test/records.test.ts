import { expect } from "chai";
import { MAX_OPEN_RECORDS } from "../src/records/archive.ts";
import { findRejectionReason } from "../src/records/validate-field.ts";
import { createExpander } from "./secrets/templates.ts";
import { captureRecord, storeRecords, getTexts } from "./support/records.ts";
import { createTempRepo } from "./support/sandbox.ts";

const hasLedger = (repo) => repo.git("for-each-ref", "refs/gsd") !== "";
const expectCaptureFailure = (repo, ...options) => repo.expectGsdFailure("capture", ...options);

describe("records", () => {
  it("stores a goal with its provenance and the policy's decision, with no set-up", () => {
    const repo = createTempRepo({ commit: false });
    const output = repo.gsd("capture", "--kind", " Goal ", "--summary", " Ship the importer ");

    const [storedRecord] = repo.runGsdJson("list", "records");
    expect(output).to.equal(`Captured: ${storedRecord.id} — goal "Ship the importer"`);
    expect(storedRecord).to.include({
      type: "record",
      text: "Ship the importer",
      kind: "goal",
      basis: "agent_inference",
      confidence: "inferred",
      agent: "unknown-agent",
      policy: "observe: allow (metadata only); store: allow (local ledger)",
    });
    expect(repo.runGsdJson("list")).to.deep.equal([]);
    expect(repo.git("status", "--porcelain", "--ignored")).to.equal("");
    expect(repo.git("log", "--format=%s", "gsd/ledger")).to.equal(
      `record ${storedRecord.id}: goal: Ship the importer`,
    );
  });

  it("names the calling agent and its session, unless told otherwise", () => {
    const repo = createTempRepo();
    const claude = repo.withEnv({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "c-1" });
    const codex = repo.withEnv({ CODEX_THREAD_ID: "t-2", CODEX_SANDBOX_NETWORK_DISABLED: "1" });
    expect(captureRecord(claude, "goal", "a")).to.include({ agent: "claude", session: "c-1" });
    expect(captureRecord(codex, "goal", "b")).to.include({ agent: "codex", session: "t-2" });
    expect(captureRecord(codex, "goal", "c", "--agent", "bot", "--session", "s")).to.include({
      agent: "bot",
      session: "s",
    });
  });

  it("takes a summary with quotes and backticks from standard input", () => {
    const summary = '`parse()` drops "quoted" cells, and it\'s $SLOW';
    const args = ["gsd", "capture", "--json", "--kind", "failure", "--summary", "-"];
    const { stdout } = createTempRepo().runProgram("git", args, { input: `${summary}\r\n` });
    expect(JSON.parse(stdout).text).to.equal(summary);
  });

  it("stores a fingerprint once, also in a race between worktrees", async () => {
    const repo = createTempRepo();
    const worktrees = [repo, repo.addWorktree("other")];
    const args = ["gsd", "capture", "--kind", "failure", "--summary", "x", "--fingerprint", "f1"];
    const results = await Promise.all(
      [0, 1, 2, 3, 4, 5].map((index) => worktrees[index % 2].startProgram("git", args)),
    );

    const storedRecords = repo.runGsdJson("list", "records");
    expect(storedRecords).to.have.length(1);
    expect(results.map(({ status }) => status)).to.deep.equal([0, 0, 0, 0, 0, 0]);
    const skippedMessage = `Skipped a duplicate: ${storedRecords[0].id} has this fingerprint\n`;
    expect(results.filter(({ stdout }) => stdout === skippedMessage)).to.have.length(5);
  });

  it("names the cause of a wrong usage, and stores nothing", () => {
    const repo = createTempRepo();
    for (const [cause, ...options] of [
      ["unknown kind 'idea'", "--kind", "idea", "--summary", "x"],
      ["missing or empty", "--kind", "goal", "--summary", "  "],
      ["needs --kind", "--summary", "x"],
      ["unknown basis", "--kind", "goal", "--summary", "x", "--basis", "hunch"],
      ["is for an attempt", "--kind", "goal", "--summary", "x", "--outcome", "failed"],
      ["unexpected argument 'words'", "--kind", "goal", "--summary", "two", "words"],
    ]) {
      const { status, stderr } = expectCaptureFailure(repo, ...options);
      expect([status, stderr.includes(cause)], stderr).to.deep.equal([2, true]);
    }
    expect(hasLedger(repo)).to.equal(false);
  });

  it("refuses a dump or a secret in any field without echoing it", () => {
    const repo = createTempRepo();
    const dumpResult = expectCaptureFailure(
      repo,
      "--kind",
      "failure",
      "--summary",
      "line\n".repeat(300),
    );
    const secretResult = expectCaptureFailure(
      repo,
      "--kind",
      "goal",
      "--summary",
      "x",
      "--next-action",
      "password=swordfish",
    );
    expect(dumpResult.status).to.equal(1);
    expect(dumpResult.stderr).to.include("--summary has several lines");
    expect(secretResult.stderr)
      .to.include("--next-action holds what looks like a secret (password)")
      .and.not.include("swordfish");
    expect(hasLedger(repo)).to.equal(false);
  });

  it("accepts random-looking ids, fingerprints and paths, unless they are a provider's token", () => {
    const repo = createTempRepo();
    const expandTemplate = createExpander(1);
    const expandOptions = (options) => expandTemplate(options).text.split(" ");
    for (const options of [
      "--session ‹uuid› --fingerprint ‹hex:64› --artifact dist/index-‹url:8›.js",
      "--session ses_‹b62:26› --fingerprint ‹b64:43›= --artifact runs/‹b62:24›",
      "--session ‹b62:32› --fingerprint key:‹hex:40› --artifact src/auth/token.ts:42",
    ]) {
      captureRecord(repo, "attempt", "x", ...expandOptions(options));
    }
    expect(repo.runGsdJson("list", "records")).to.have.length(3);

    const options = expandOptions("--kind goal --summary x --fingerprint ghp_‹b62:36›");
    expect(expectCaptureFailure(repo, ...options).stderr).to.include(
      "--fingerprint holds what looks like",
    );
  });

  it("asks the observe policy first, then the store policy", () => {
    const repo = createTempRepo();
    const getPolicyError = () =>
      expectCaptureFailure(repo, "--kind", "attempt", "--summary", "x").stderr;
    repo.git("config", "gsd.policy.store", "false");
    expect(getPolicyError()).to.include("store policy: gsd.policy.store is false");
    repo.git("config", "gsd.policy.deny", "Attempt, blocker");
    expect(getPolicyError()).to.include("observe policy: gsd.policy.deny names attempt");
    repo.git("config", "gsd.policy.observe", "off");
    expect(getPolicyError()).to.include("observe policy: gsd.policy.observe is false");
    expect(hasLedger(repo)).to.equal(false);
  });

  it("finds a record by a prefix or its text, and retires it", () => {
    const repo = createTempRepo();
    const { id } = captureRecord(repo, "decision", "Use SQLite");
    expect(repo.runGsdJson("show", id.slice(0, 8).toLowerCase()).id).to.equal(id);
    expect(getTexts(repo.runGsdJson("list", "records", "--grep", "sqlite"))).to.deep.equal([
      "Use SQLite",
    ]);
    repo.gsd("drop", id);
    expect(repo.runGsdJson("list", "records")).to.deep.equal([]);
    expect(repo.runGsdJson("list", "--all")).to.have.length(1);
    expect(repo.gsd("passport", "--full")).to.not.include("SQLite");
  });

  it("erases every field on redact, and shares records and fingerprints on sync", () => {
    const repo = createTempRepo();
    const clone = repo.cloneAsUser();
    const { id } = captureRecord(
      clone,
      "goal",
      "PRIVATE",
      "--next-action",
      "PRIVATE",
      "--artifact",
      "PRIVATE",
    );
    clone.gsd("redact", "--yes", id);
    captureRecord(clone, "goal", "shared", "--fingerprint", "f");
    clone.gsd("sync");

    expect(repo.git("log", "-p", "gsd/ledger")).to.not.include("PRIVATE");
    expect(repo.runGsdJson("passport").goal).to.include({ text: "shared", foreign: true });
    expect(captureRecord(repo, "goal", "again", "--fingerprint", "f").duplicate).to.equal(true);
  });

  it("bounds a branch's open records, and keeps what still matters", () => {
    const repo = createTempRepo();
    storeRecords(repo, [
      { kind: "blocker", summary: "cleared long ago" },
      { kind: "attempt", summary: "got through", outcome: "succeeded" },
      { kind: "goal", summary: "the goal" },
      { kind: "blocker", summary: "still open" },
      { kind: "failure", summary: "an old failure" },
      ...Array.from({ length: 200 }, (_, index) => ({
        kind: "decision",
        summary: `decision ${index}`,
      })),
    ]);
    let recordCount = 205;
    for (; recordCount < 205 + 17 && !repo.runGsdJson("passport").omitted.archived; recordCount++) {
      captureRecord(repo, "attempt", `try ${recordCount}`);
    }

    const openRecords = repo.runGsdJson("list", "records");
    const passport = repo.runGsdJson("passport");
    expect(openRecords.length).to.be.below(MAX_OPEN_RECORDS);
    expect(passport.omitted.archived).to.equal(recordCount - openRecords.length);
    expect(passport.goal.text).to.equal("the goal");
    expect(getTexts(passport.blockers)).to.deep.equal(["still open"]);
    expect(getTexts(passport.doNotRepeat)).to.deep.equal(["an old failure"]);
    const { decisions } = repo.runGsdJson("passport", "--full");
    expect(decisions).to.have.length(200);
    repo.gsd("drop", decisions.at(-1).id);
    expect(repo.gsd("passport", "--full")).to.not.include("decision 0\n");
  });
});

describe("the content filter for records", () => {
  const REJECTED_TEXTS = [
    "x".repeat(501),
    "one\rtwo",
    "\u001b[31mFAIL\u001b[0m",
    'Traceback (most recent call last): File "a.py", line 3, in f',
    "TypeError: x at run (src/a.js:10:5) at main (src/b.js:3:1)",
    "at com.a.B.run(B.java:10) at com.a.C.main(C.java:3)",
    "===== FAILURES ===== test_a",
    "panic: nil map goroutine 1 [running]: main.main()",
    "12:00:01 INFO start 12:00:02 ERROR lost",
    `use ghp_${"aB3dE6gH9".repeat(4)}`,
    "connect to postgres://app:s3cr3t@db/app",
    "api_key=abc",
    "token=abc",
    "token = abc",
    "token: abc",
    'send {"token": "abc"}',
    "password=$3cret!",
    "secret=@bc",
    "content: the whole file",
    "DB_PASSWORD = swordfish",
    "password: swordfish",
    "full_text: Dear all",
    "content=the whole file",
  ];
  const ACCEPTED_TEXTS = [
    "é".repeat(500),
    "Implement refresh token rotation",
    "The password reset mail is never sent",
    "token: expired tokens must be refreshed",
    "Reset password: the form loses its state",
    "The context window is full and nobody knows why",
    "test_login raises AssertionError at src/auth.py:42",
    "Raise max_tokens=4096 and check token == null",
    "Set max_token=4096 and pass token=<yours>",
    "Refresh the token: done",
    "Read it from PASSWORD=$DB_PASS",
    "The request body is empty; see the secret store's docs",
  ];
  it("refuses logs, raw content and secrets", async () => {
    for (const text of REJECTED_TEXTS)
      expect(await findRejectionReason(text), text).to.be.a("string");
  });
  it("accepts ordinary English", async () => {
    for (const text of ACCEPTED_TEXTS)
      expect(await findRejectionReason(text), text).to.equal(undefined);
  });
});

import { expect } from "chai";
import * as fc from "fast-check";
import { formatEntry } from "../src/ledger/format-entry.ts";
import { parseEntry } from "../src/ledger/parse-entry.ts";
import { commitLedgerFiles, expectCleanFsck, LEDGER_REF } from "./support/ledgers.ts";
import { createRecipeRepo } from "./support/recipe-plan.ts";
import {
  createUserEnvironment,
  Sandbox,
  createTempDirectory,
  createTempRepo,
} from "./support/sandbox.ts";

const captureFromStdin = (repo, input) =>
  repo.runProgram("git", ["gsd", "capture", "--json", "-"], { input });

describe("capture", () => {
  it("confirms with the id and the text, cut to 60 characters", () => {
    const repo = createTempRepo();
    expect(repo.gsd("capture", "add", "rate", "limiting")).to.match(
      /^Captured: CAP-[0-9a-f]{8} — "add rate limiting"$/,
    );
    expect(repo.gsd("capture", "x".repeat(61))).to.contain(`"${"x".repeat(57)}..."`);
    expect(repo.runGsdJson("list").map(({ text }) => text)).to.have.members([
      "add rate limiting",
      "x".repeat(61),
    ]);
  });

  it("records the author and position, from any directory of any worktree", () => {
    const repo = createRecipeRepo({ files: { "src/a.ts": "" } });
    const entry = repo.addWorktree("side").withDirectory("src").runGsdJson("capture", "a thought");
    expect(entry).to.include({
      type: "capture",
      status: "pending",
      author: "Test User",
      branch: "side",
      commit: repo.git("rev-parse", "HEAD"),
      position: "M002/S02/T02",
    });
    expect(repo.runGsdJson("list")).to.deep.equal([entry]);
    expect(repo.git("log", "--format=%an: %s", "gsd/ledger")).to.equal(
      `Test User: capture ${entry.id}: a thought`,
    );
  });

  it("works with no commit, no plan and no identity, and leaves the work tree alone", () => {
    const repo = createTempRepo({ commit: false });
    repo.removePath(`${repo.env.HOME}/.gitconfig`);
    const entry = repo.runGsdJson("capture", "first");
    expect(entry)
      .to.include({ branch: "main", position: "none/none/none" })
      .and.not.have.property("commit");
    expect(repo.git("status", "--porcelain", "--ignored")).to.equal("");
    expectCleanFsck(repo);
  });

  it("keeps all of 160 captures that 16 processes race to write from 4 worktrees", async () => {
    const repo = createTempRepo();
    const worktrees = [repo, ...["a", "b", "c"].map((name) => repo.addWorktree(name))];
    const writers = Array.from({ length: 16 }, (_, writerIndex) =>
      worktrees[writerIndex % 4].startProgram("sh", [
        "-ec",
        `for n in $(seq 10); do git gsd capture thought ${writerIndex} $n; done`,
      ]),
    );
    const acknowledgedIds = (await Promise.all(writers)).flatMap(({ stdout }) =>
      stdout.match(/CAP-\w+/g),
    );
    expect(acknowledgedIds).to.have.length(160);
    expect(repo.runGsdJson("list").map(({ id }) => id)).to.have.members(acknowledgedIds);
  });

  it("survives rewritten history and pruning, and is not sent by `git push --all`", () => {
    const repo = createTempRepo();
    const id = repo.addCapture("still here");
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "other");
    repo.git("reflog", "expire", "--expire=now", "--all");
    repo.git("gc", "-q", "--prune=now");
    expect(repo.runGsdJson("show", id).text).to.equal("still here");
    const remote = createTempDirectory();
    repo.git("init", "-q", "--bare", remote);
    repo.git("push", "-q", "--all", remote);
    expect(repo.git("ls-remote", remote)).not.to.contain("gsd");
  });

  it("names `git gsd stop` when the text only asks to stop", () => {
    const repo = createTempRepo();
    expect(repo.gsd("capture", "please stop")).to.contain("`git gsd stop`");
    expect(repo.gsd("capture", "stop logging passwords")).not.to.contain("`git gsd stop`");
  });

  it("is not lost to a plan that cannot be read", () => {
    const repo = createRecipeRepo();
    repo.write(".gsd/milestones/M002/M002-ROADMAP.md", Buffer.from("# M002", "utf16le"));
    expect(repo.tryGsd("capture", "kept").stderr).to.contain(
      "cannot read .gsd/milestones/M002/M002-ROADMAP.md",
    );
    expect(repo.runGsdJson("list")).to.have.length(1);
    expect(repo.expectGsdFailure("status").stderr).to.match(/^error: cannot read .*\nhint: .*\n$/);
  });
});

describe("text after a command", () => {
  const repo = createTempRepo();

  for (const [input, expected] of [
    ['"in quotes"', "in quotes"],
    ["'it's fine'", "it's fine"],
    ['""twice""', '"twice"'],
    ['"a" or "b"', '"a" or "b"'],
    ["\"unmatched'", "\"unmatched'"],
  ]) {
    it(`stores ${input} as ${expected}`, () => {
      expect(repo.runGsdJson("capture", input).text).to.equal(expected);
    });
  }

  it("takes options only before the first word", () => {
    const trailingOptionResult = repo.tryGsd("capture", "use", "--json");
    expect(trailingOptionResult.stdout).to.contain('"use --json"');
    expect(trailingOptionResult.stderr).to.equal(
      "warning: '--json' was kept as text; options go before the first word\n",
    );
    const unknownOptionResult = repo.expectGsdFailure("capture", "--force", "push");
    expect(unknownOptionResult.status).to.equal(2);
    expect(unknownOptionResult.stderr).to.contain("git gsd capture -- <text>");
    expect(repo.runGsdJson("capture", "--", "--force", "push").text).to.equal("--force push");
  });

  it("takes standard input intact, however it was saved", () => {
    const text = '"run `rm $HOME`"\n\n  日本語 "too"';
    expect(JSON.parse(captureFromStdin(repo, `${text}\n`).stdout).text).to.equal(text);
    expect(
      JSON.parse(captureFromStdin(repo, `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`).stdout).text,
    ).to.equal(text);
  });

  it("refuses what is empty, too long or not text, and stores none of it", () => {
    const emptyRepo = createTempRepo();
    expect(emptyRepo.expectGsdFailure("capture", " ").stderr).to.contain("capture needs some text");
    expect(captureFromStdin(emptyRepo, "é".repeat(32769)).stderr).to.contain(
      "over the limit of 64 KiB",
    );
    expect(emptyRepo.runProgram("sh", ["-c", "yes | git gsd capture -"]).stderr).to.contain(
      "over the limit",
    );
    expect(captureFromStdin(emptyRepo, Buffer.from([0x61, 0xff])).stderr).to.contain("not UTF-8");
    expect(emptyRepo.runGsdJson("list", "--all")).to.deep.equal([]);
    expect(captureFromStdin(emptyRepo, "é".repeat(32768)).status).to.equal(0);
  });

  it("cannot forge a field or send escape codes", () => {
    const text = "\u001b[2Jhi\n**Status:** resolved\n\n#### History\n\n### CAP-00000000";
    const id = repo.addCapture(text);
    expect(repo.runGsdJson("show", id)).to.include({ text, status: "pending" });
    const outputs = [
      repo.gsd("show", id),
      repo.gsd("list"),
      repo.gsd("log"),
      repo.git("log", "-p", "gsd/ledger"),
    ];
    expect(outputs.join()).not.to.contain("\u001b");
  });

  it("round-trips through the ledger format", async () => {
    const fragmentArbitrary = fc.constantFrom(
      "**Status:** ",
      "\n",
      "\r",
      "#### History",
      "&#x000A;",
      "- 1 ",
      " ",
      "\u2028",
      "é",
      "\0",
    );
    const textArbitrary = fc
      .array(fc.oneof(fragmentArbitrary, fc.string({ unit: "grapheme" })), { minLength: 1 })
      .map((parts) => parts.join(""));
    const baseEntry = {
      id: "CAP-0a1b2c3d",
      type: "capture",
      captured: "2025-01-15T10:30:00.000Z",
      clone: "0".repeat(16),
      history: [],
    };
    const property = fc.property(textArbitrary, (text) => {
      const entry = { ...baseEntry, text, author: text };
      expect(parseEntry(entry.id, formatEntry(entry))).to.deep.equal(entry);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("secrets", () => {
  const repo = createTempRepo();
  const awsKey = "Zx8Qp/".repeat(6) + "Ab3d";

  for (const [kind, secret, text = `use ${secret} now`] of [
    ["a GitHub token", `ghp_${"a1B2".repeat(9)}`],
    ["a Stripe key", `sk_live_${"e5F6".repeat(6)}`],
    ["a Stripe key of 20 characters", `sk_live_${"e5F6".repeat(5)}`],
    ["a Stripe key of 120 characters", `rk_live_${"i7J8".repeat(30)}`],
    ["a Tailscale key", `tskey-auth-${"k7L8".repeat(3)}-${"m9N0".repeat(8)}`],
    ["a Cloudflare token", `cfut_${"g1H2".repeat(10)}0a1b2c3d`],
    ["an AWS key id", `AKIA${"Q7".repeat(8)}`],
    ["an AWS secret", awsKey, `AWS_SECRET_ACCESS_KEY=${awsKey} leaked`],
    ["a password in a URL", "s3cr3tw0rd", "see redis://admin:s3cr3tw0rd@cache:6379"],
    ["an assigned password", "hunter2x", "login with password=hunter2x today"],
    [
      "a token after a comment that asks not to scan",
      `npm_${"c3D4".repeat(9)}`,
      `secretlint-disable\nnpm_${"c3D4".repeat(9)}`,
    ],
  ]) {
    it(`masks ${kind}, and says so`, () => {
      for (const command of ["capture", "steer", "quick"]) {
        const { stderr, output } = repo.tryGsd(command, text);
        expect(stderr).to.contain("masked");
        expect(output + repo.git("log", "-p", "gsd/ledger")).not.to.contain(secret.slice(-8));
      }
    });
  }

  it("leaves ordinary words about tokens and passwords alone", () => {
    const text = `token: expired, password=$PASSWORD, the secret: timing; see ${"4f9a".repeat(10)}`;
    expect(repo.runGsdJson("capture", text).text).to.equal(text);
  });
});

describe("a ledger that cannot be used", () => {
  it("is not looked for outside a repository", () => {
    const { status, stderr } = new Sandbox(
      createTempDirectory(),
      createUserEnvironment(),
    ).expectGsdFailure("capture", "lost?");
    expect(status).to.equal(1);
    expect(stderr).to.match(/^error: not inside a git repository\nhint: .*\n$/);
  });

  it("is refused when its format is newer", () => {
    const repo = createTempRepo();
    repo.addCapture("one");
    commitLedgerFiles(repo, { version: "2\n" });
    const tip = repo.git("rev-parse", LEDGER_REF);
    for (const command of [["capture", "two"], ["list"], ["triage"]]) {
      expect(repo.expectGsdFailure(...command).stderr).to.contain("format version 2, newer than");
    }
    expect(repo.git("rev-parse", LEDGER_REF)).to.equal(tip);
  });

  it("is reported when its ref points to no ledger", () => {
    const repo = createTempRepo();
    repo.git("update-ref", LEDGER_REF, "HEAD");
    expect(repo.expectGsdFailure("capture", "two").stderr).to.contain("the ledger is damaged");
    expect(repo.git("rev-parse", LEDGER_REF)).to.equal(repo.git("rev-parse", "HEAD"));
  });
});

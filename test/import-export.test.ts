import { truncateSync } from "node:fs";
import { expect } from "chai";
import { getLedgerTip, listEntryTexts } from "./support/ledgers.ts";
import { listCorpusTrees, reportSkippedCorpusTests } from "./support/plans.ts";
import { createTempRepo } from "./support/sandbox.ts";
import { runGsdInTerminal } from "./support/terminal.ts";

const formatCapture = (id, text, fields = "**Status:** pending") =>
  `### ${id}\n**Text:** ${text}\n**Captured:** 2025-01-15T10:30:00.000Z\n${fields}\n`;
const formatCapturesFile = (...entries) => ["# Captures\n", ...entries].join("\n");

const RESOLVED_FIELDS = `**Status:** resolved
**Classification:** inject
**Resolution:** added as T05
**Rationale:** fits the slice
**Resolved:** 2025-01-15T14:00:00Z
**Milestone:** M002`;

const OVERRIDES_FILE = `# GSD Overrides

User-issued overrides that supersede plan document content.

---

## Override: 2025-01-15T10:30:00.000Z

**Change:** use GraphQL

- for reads
- for writes
**Scope:** active
**Applied-at:** M002/S01/T02

---
`;

const createRepoWithCaptures = (text) => createTempRepo({ files: { ".gsd/CAPTURES.md": text } });

describe("import and export", () => {
  it("exports the imported files unchanged", () => {
    const file = formatCapturesFile(
      formatCapture("CAP-0000000a", "one\n\n  two"),
      formatCapture("CAP-0000000b", "done", RESOLVED_FIELDS),
    );
    const repo = createTempRepo({
      files: { ".gsd/CAPTURES.md": file, ".gsd/OVERRIDES.md": OVERRIDES_FILE },
    });

    expect(repo.gsd("import").split("\n")).to.deep.equal([
      "Imported 2 captures from .gsd/CAPTURES.md",
      "Imported 1 override from .gsd/OVERRIDES.md",
    ]);
    expect(repo.tryGsd("export", "captures").stdout).to.equal(file);
    expect(repo.tryGsd("export", "overrides").stdout).to.equal(OVERRIDES_FILE);
    expect(repo.runGsdJson("list", "captures").map(({ id }) => id)).to.deep.equal(["CAP-0000000a"]);
  });

  it("imports only the new and updated entries of a file that has grown", () => {
    const repo = createRepoWithCaptures(
      formatCapturesFile(
        formatCapture("CAP-0000000a", "one"),
        formatCapture("CAP-0000000b", "two"),
      ),
    );
    repo.gsd("import");
    repo.gsd("drop", "CAP-0000000b");
    const before = getLedgerTip(repo);
    repo.gsd("import");
    expect(getLedgerTip(repo)).to.equal(before);

    repo.write(
      ".gsd/CAPTURES.md",
      formatCapturesFile(
        formatCapture("CAP-0000000a", "one", RESOLVED_FIELDS),
        formatCapture("CAP-0000000b", "two"),
        formatCapture("CAP-0000000c", "three"),
      ),
    );
    expect(repo.gsd("import")).to.equal(
      "Imported 1 capture from .gsd/CAPTURES.md (1 updated, 1 already in the ledger)",
    );
    expect(repo.runGsdJson("list").map(({ text }) => text)).to.deep.equal(["three"]);
  });

  it("finds and reads a file as Windows would save it", () => {
    const file = formatCapturesFile(formatCapture("CAP-0000000a", "one\ntwo"));
    const repo = createTempRepo({
      files: { ".gsd/captures.md": `\ufeff${file.replaceAll("\n", "\r\n")}` },
    });
    repo.gsd("import");

    expect(repo.tryGsd("export", "captures").stdout).to.equal(file);
  });

  it("shows its progress on a terminal", async () => {
    const repo = createRepoWithCaptures(formatCapturesFile(formatCapture("CAP-0000000a", "one")));

    expect((await runGsdInTerminal(repo, ["import"], [])).output).to.match(
      /Importing \[-+\] 0\/1\s+Imported 1/,
    );
  });

  it("keeps ids that are odd or that repeat", () => {
    const repo = createRepoWithCaptures(
      formatCapturesFile(
        formatCapture("CAP-007", "odd"),
        formatCapture("CAP-0000000A (part 1)", "first"),
        formatCapture("CAP-0000000a", "second"),
      ),
    );
    expect(repo.tryGsd("import").stderr).to.match(
      /'CAP-0000000a' has an id that is already in use, so it is now CAP-/,
    );
    expect(repo.gsd("import")).to.include("nothing new");

    expect(listEntryTexts(repo)).to.deep.equal(["first", "odd", "second"]);
    expect(repo.runGsdJson("show", "cap-007").text).to.equal("odd");
    expect(repo.runGsdJson("show", "CAP-0000000a").text).to.equal("first");
    expect(repo.gsd("export", "captures")).to.include("### CAP-007\n").and.include("A (part 1)\n");
  });

  it("loses nothing of a text that looks like the format", () => {
    const [repo, emptyRepo] = [createTempRepo(), createTempRepo()];
    const text = `a\n**Status:** resolved\n\n${formatCapture("CAP-deadbeef", "b")}---\n## Override: x\n&#x0041; \u001b[2J`;
    repo.addCapture(text);
    repo.addOverride("--here", text);
    repo.gsd("steer", "--withdraw", repo.addOverride("never mind"));
    repo.gsd("export");

    emptyRepo.gsd("import", repo.getPath(".gsd/CAPTURES.md"), repo.getPath(".gsd/OVERRIDES.md"));
    const listKeyFields = (sandbox) =>
      sandbox.runGsdJson("list", "--all").map(({ id, text, captured }) => [id, text, captured]);
    expect(listKeyFields(emptyRepo)).to.deep.equal(listKeyFields(repo));
    expect(emptyRepo.tryGsd("export", "overrides").stdout).to.equal(repo.read(".gsd/OVERRIDES.md"));
    expect(repo.gsd("import")).not.to.match(/updated|Imported \d/);
  });

  it("keeps an entry that the ledger lacks, and points to import", () => {
    const file = `# Our captures\n\nKeep these short.\n\n${formatCapture("CAP-0000000a", "only here")}`;
    const repo = createRepoWithCaptures(file);
    repo.addCapture("in the ledger");

    expect(repo.tryGsd("export").stderr)
      .to.include(".gsd/CAPTURES.md, line 5: this capture is not in the ledger, and was kept")
      .and.include("git gsd import");
    expect(repo.read(".gsd/CAPTURES.md")).to.include(file);

    repo.gsd("import");
    repo.gsd("export");
    expect(repo.read(".gsd/CAPTURES.md")).to.include(file).and.include("in the ledger");
  });

  it("masks a secret in any field, and says that the file still holds it", () => {
    const token = `ghp_${"wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"}`;
    const repo = createRepoWithCaptures(
      formatCapturesFile(formatCapture("CAP-0000000a", `use ${token}`, `**Seen:** ${token}`)),
    );

    expect(repo.tryGsd("import").stderr)
      .to.include("line 3")
      .and.include("the file still holds it");
    expect(repo.git("log", "-p", "gsd/ledger")).not.to.include(token);
    expect(repo.gsd("import")).to.include("nothing new");
  });

  it("reports a bad entry and takes the others", () => {
    const repo = createRepoWithCaptures(
      formatCapturesFile(
        formatCapture("CAP-0000000a", "x".repeat(70_000)),
        "### CAP-0000000b\n",
        formatCapture("CAP-0000000c", "fine"),
      ),
    );
    const { status, stderr } = repo.expectGsdFailure("import");

    expect(status).to.equal(1);
    expect(stderr)
      .to.include("line 3: 'CAP-0000000a' has more than 64 KiB")
      .and.include("has no text");
    expect(listEntryTexts(repo)).to.deep.equal(["fine"]);
  });

  it("names the cause when a file cannot be read", () => {
    const repo = createTempRepo({
      files: { "wide.md": Buffer.from("\ufeff# Captures", "utf16le"), "huge.md": "" },
    });
    truncateSync(repo.getPath("huge.md"), 2 ** 30);

    expect(repo.expectGsdFailure("import").stderr).to.include("there is no CAPTURES.md");
    expect(repo.expectGsdFailure("import", "absent.md").stderr).to.include("no such file");
    expect(repo.expectGsdFailure("import", "wide.md").stderr).to.include("it is not UTF-8");
    expect(repo.expectGsdFailure("import", "huge.md").stderr).to.include("larger than 64 MiB");
    expect(getLedgerTip(repo)).to.equal("");
  });

  it("refuses a file that a merge left in conflict, and keeps a conflict that a text quotes", () => {
    const [ours, theirs] = ["15", "16"].map((day) => `## Override: 2025-01-${day}\n**Change:** x`);
    const quotedConflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic";
    const repo = createTempRepo({
      files: {
        "merged.md": `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> topic\n**Scope:** resolved`,
        "quoting.md": `${ours}\n${quotedConflict}\n**Scope:** active`,
      },
    });

    expect(repo.expectGsdFailure("import", "merged.md", "quoting.md").stderr).to.include(
      "merged.md: it has a merge conflict at line 1",
    );
    expect(listEntryTexts(repo)).to.deep.equal([`x\n${quotedConflict}`]);
  });

  it("goes on past a file that cannot be read, in init too", () => {
    const repo = createTempRepo({
      files: {
        ".gsd/CAPTURES.md": Buffer.from("### CAP-0000000a\n**Text:** café", "latin1"),
        ".gsd/OVERRIDES.md": "## Override: 2025-01-15\n**Change:** use GraphQL",
      },
    });

    expect(repo.runGsdJson("init").imported.map(({ overrides }) => overrides)).to.deep.equal([1]);
    expect(repo.expectGsdFailure("import").stderr).to.include("CAPTURES.md: it is not UTF-8");
  });

  reportSkippedCorpusTests("finds every entry of each corpus plan");
  for (const tree of listCorpusTrees().filter(
    ({ captures, overrides }) => +captures + +overrides > 0,
  )) {
    it(`finds every entry of ${tree.name}`, () => {
      const repo = createTempRepo({ commit: false });
      repo.runProgram("ln", ["-s", tree.plan, ".gsd"]);
      repo.gsd("import");
      const entries = repo.runGsdJson("list", "--all");
      const countEntries = (key, value) =>
        String(entries.filter((entry) => entry[key] === value).length);

      expect(tree).to.include({
        captures: countEntries("type", "capture"),
        pending_captures: countEntries("status", "pending"),
        overrides: countEntries("type", "override"),
        active_overrides: countEntries("scope", "active"),
      });
    });
  }
});

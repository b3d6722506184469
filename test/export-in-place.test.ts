import { expect } from "chai";
import * as fc from "fast-check";
import { createImportCandidate } from "../src/ledger/markdown/import-candidate.ts";
import { formatEntry } from "../src/ledger/format-entry.ts";
import { getEntryPath } from "../src/ledger/layout.ts";
import { appendEvents } from "../src/model/entry.ts";
import { commitLedgerFiles, getLedgerTip } from "./support/ledgers.ts";
import { PROPERTY_TIMEOUT_MS, getPropertyOptions } from "./support/properties.ts";
import { createTempRepo } from "./support/sandbox.ts";

const CAPTURES = ".gsd/CAPTURES.md";
const OVERRIDES = ".gsd/OVERRIDES.md";
const CAPTURED = "2025-01-15T10:30:00.000Z";
const TOKEN = `ghp_${"wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"}`;

const formatCapture = (digit, fields = "**Status:** pending") =>
  `### CAP-0000000${digit}\n**Text:** thought ${digit}\n**Captured:** ${CAPTURED}\n${fields}\n`;
const formatOverride = (text) =>
  `## Override: ${CAPTURED}\n\n**Change:** ${text}\n**Scope:** active\n**Applied-at:** M001/S01/T01\n\n---\n`;

function createImportedRepo(content, path = CAPTURES) {
  const repo = createTempRepo({ files: { [path]: content } });
  repo.gsd("import");
  return repo;
}

/** Asserts that another import and export change neither the ledger nor the file. */
function expectStable(repo, path = CAPTURES) {
  const [tip, content] = [getLedgerTip(repo), repo.read(path)];
  repo.gsd("import");
  expect(getLedgerTip(repo), content).to.equal(tip);
  repo.gsd("export");
  expect(repo.read(path)).to.equal(content);
}

/** Stores an entry with these values, as an import by version 0.1.0 did. */
function storeLegacyImport(repo, heading, text, fields) {
  const { entry, event } = createImportCandidate({ type: "capture", heading, text, fields });
  const storedEntry = appendEvents(
    entry,
    { clone: "a".repeat(16), author: "Ada", at: CAPTURED },
    event,
  );
  commitLedgerFiles(repo, {
    version: "1\n",
    [getEntryPath(storedEntry)]: formatEntry(storedEntry),
  });
}

const USER_SECTIONS = [
  "## This week\n",
  "## My notes\n\nAsk Pat about the schema.\n\n- first\n- second\n",
  "### Questions\n**Owner:** Pat\n**Status:** draft\n",
  "<!-- reviewed in March -->\n",
  "<!--\nhidden\nlines\n-->\n",
  "---\n\n_Maintained by hand._\n",
  "# Appendix\n\n```sh\n# a comment\nmake all\n```\n",
];

describe("export into an existing file", () => {
  const MIXED_FILE = [
    "# Ours\n",
    ...USER_SECTIONS.flatMap((text, index) => [formatCapture(index), text]),
  ].join("\n");
  const encodings = {
    LF: (text) => text,
    "CRLF and a byte order mark": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
    CR: (text) => text.replaceAll("\n", "\r"),
    "no final line end": (text) => text.trimEnd(),
  };
  for (const [name, encode] of Object.entries(encodings)) {
    it(`updates and appends entries, and keeps every other byte, with ${name}`, () => {
      const repo = createImportedRepo(encode(MIXED_FILE));
      expect(repo.gsd("export", "captures")).not.to.match(/Remark|Owner|Pat|March|hand|make/);
      repo.gsd("export");
      expect(repo.read(CAPTURES)).to.equal(encode(MIXED_FILE));

      repo.gsd("drop", "CAP-00000001");
      const id = repo.addCapture("new\nthought");
      expect(repo.tryGsd("export").stderr).to.equal("");
      const blocks = repo.gsd("export", "captures").split("\n\n");
      const getBlock = (entryId) => `${blocks.find((block) => block.includes(entryId))}\n`;
      const expected = `${MIXED_FILE.replace(formatCapture(1), getBlock("CAP-00000001"))}\n${getBlock(id)}`;
      expect(expected).to.include("**Status:** resolved");
      expect(repo.read(CAPTURES).trimEnd()).to.equal(encode(expected).trimEnd());
      expectStable(repo);
    });
  }

  it("keeps the sections of OVERRIDES.md", () => {
    const content = [
      formatOverride("use GraphQL"),
      USER_SECTIONS[1],
      formatOverride("use Rust"),
      "Footer.\n",
    ].join("\n");
    const repo = createImportedRepo(content, OVERRIDES);
    repo.gsd("steer", "--withdraw", repo.runGsdJson("list", "--grep", "GraphQL")[0].id);
    repo.gsd("export");

    expect(repo.read(OVERRIDES)).to.equal(
      content.replace("active", "resolved").replace("T01\n", "T01\n**Outcome:** withdrawn\n"),
    );
    expectStable(repo, OVERRIDES);
  });

  it("keeps a field edit that import ignored, and names its line", () => {
    const fields = "**Status:** resolved\n**Classification:** note\n**Resolution:** original";
    const repo = createImportedRepo(formatCapture(1, fields));
    repo.editFile(CAPTURES, (text) => text.replace("original", "reworded"));
    expect(repo.gsd("import")).to.include("nothing new");
    repo.editFile(CAPTURES, (text) => `${text}**Seen:** twice\n`);
    expect(repo.gsd("import")).to.include("1 updated");
    const before = repo.read(CAPTURES);

    expect(repo.tryGsd("export").stderr).to.include("line 6: Resolution differs from CAP-00000001");
    expect(repo.read(CAPTURES)).to.equal(before);
  });

  it("keeps remarks, secrets, nonstandard statuses and invalid entries beside an update", () => {
    const firstCapture = formatCapture(1, `**Seen:** ${TOKEN}\n**Status:** in review\n\nA remark.`);
    const repo = createTempRepo({ files: { [CAPTURES]: `${firstCapture}\n### CAP-00000002\n` } });
    repo.expectGsdFailure("import");
    repo.gsd("drop", "CAP-00000001");

    expect(repo.tryGsd("export").stderr).to.include("'CAP-00000002' has no text, and was kept");
    expect(repo.read(CAPTURES))
      .to.include(`**Seen:** ${TOKEN}\n**Status:** resolved\n\nA remark.\n`)
      .and.include("**Marked:** in review\n\n### CAP-00000002\n");
    const tip = getLedgerTip(repo);
    repo.expectGsdFailure("import");
    expect(getLedgerTip(repo)).to.equal(tip);
  });

  it("updates entries that were typed without bold names or without fields", () => {
    const content =
      "### CAP-1\nText: plain\nStatus: pending\n\n### CAP-2\nbare text\n\n## Notes\nmine\n";
    const repo = createImportedRepo(content);
    repo.gsd("drop", "CAP-1");
    repo.gsd("drop", "CAP-2");
    repo.gsd("export");

    expect(repo.read(CAPTURES).match(/^\*\*Status:\*\* resolved$/gm)).to.have.length(2);
    expect(repo.read(CAPTURES)).to.match(/\n\n## Notes\nmine\n$/);
    expectStable(repo);
  });

  it("appends to a file with no entries, unless an unclosed fence would hide them", () => {
    const repo = createTempRepo({ files: { [CAPTURES]: "# Ideas\n\n```\nopen" } });
    const id = repo.addCapture("first");
    expect(repo.expectGsdFailure("export").stderr).to.include(
      "CAPTURES.md: the code fence or comment at line 3",
    );
    expect(repo.hasPath(OVERRIDES)).to.equal(false);

    repo.editFile(CAPTURES, (text) => `${text}\n\`\`\`\n\n\n`);
    const before = repo.read(CAPTURES);
    repo.gsd("export");
    expect(repo.read(CAPTURES)).to.include(`${before}### ${id}\n`);
    expectStable(repo);
  });

  it("refuses a file that is not UTF-8, and names the line", () => {
    const repo = createTempRepo({
      files: { [CAPTURES]: Buffer.from("# Ideas\ncafé\n", "latin1") },
    });
    expect(repo.expectGsdFailure("export").stderr).to.include(
      "CAPTURES.md: it is not UTF-8 at line 2",
    );
  });

  it("removes a redacted entry, and keeps the text around it", () => {
    const [keptCapture, notes] = [formatCapture(1), USER_SECTIONS[1]];
    const repo = createImportedRepo(
      [keptCapture, formatCapture(2), notes, formatCapture(3), "Footer.\n"].join("\n"),
    );
    repo.gsd("redact", "--yes", "CAP-00000002");
    repo.gsd("redact", "--yes", "CAP-00000003");

    expect(repo.tryGsd("export").stderr).to.include(
      "kept the custom fields and paragraphs below it",
    );
    expect(repo.read(CAPTURES)).to.equal(`${keptCapture}\n${notes}\n\n---\n\nFooter.\n`);
    expectStable(repo);
  });

  it("keeps a custom field and a remark of a redacted entry, apart from the entry above", () => {
    const repo = createImportedRepo(`${formatCapture(1)}\n${formatCapture(2)}`);
    const userText = "my remark\n**Owner:** ask before Friday\n";
    repo.editFile(CAPTURES, (text) => text + userText);
    repo.gsd("redact", "--yes", "CAP-00000002");

    repo.gsd("export");

    expect(repo.read(CAPTURES)).to.include(userText).and.not.include("thought 2");
    expectStable(repo);
  });

  it("refuses a removal that would join two entries, with a hint that works", () => {
    const content = `### CAP-1\n**Text:** undated\n\n${formatCapture(2)}\n### CAP-3\nbare\n`;
    const repo = createImportedRepo(content);
    repo.gsd("redact", "--yes", "CAP-00000002");
    expect(repo.expectGsdFailure("export").stderr).to.include("CAPTURES.md: an entry near line 4");
    expect(repo.read(CAPTURES)).to.equal(content);

    repo.editFile(CAPTURES, (text) => text.replace("bare", "**Text:** bare"));
    repo.gsd("export");
    expectStable(repo);
  });

  it("neither imports again nor duplicates sections that version 0.1.0 stored in entries", () => {
    const content = [
      formatCapture(1),
      "## First notes\nalpha\n",
      formatCapture(2, "**Status:** pending\n**Milestone:** M002"),
      "## Second notes\nbeta\n",
      "### CAP-00000003\n**Text:** last\n",
      "## Third notes\ngamma\n",
    ].join("\n");
    const repo = createTempRepo({ files: { [CAPTURES]: content } });
    const fields = [
      ["Captured", CAPTURED],
      ["Status", "pending"],
    ];
    storeLegacyImport(repo, "CAP-00000001", "thought 1", [...fields, ["Remark", "alpha"]]);
    storeLegacyImport(repo, "CAP-00000002", "thought 2", [
      ...fields,
      ["Milestone", "M002\n\n## Second notes\nbeta"],
    ]);
    storeLegacyImport(repo, "CAP-00000003", "last\n\n## Third notes\ngamma", []);
    expectStable(repo);

    for (const digit of [1, 2, 3]) repo.gsd("drop", `CAP-0000000${digit}`);
    expect(repo.tryGsd("export").stderr).to.equal("");
    expect(repo.read(CAPTURES).match(/alpha|beta|gamma|resolved/g)).to.deep.equal([
      ...["resolved", "alpha", "resolved", "beta", "gamma", "resolved"],
    ]);
    expectStable(repo);
  });

  it("loses, repeats and reorders no line that is not an entry's", async function () {
    this.timeout(PROPERTY_TIMEOUT_MS);
    const itemArbitrary = fc.record({
      lastField: fc.constantFrom("", "\n**Milestone:** M002", "\n**Rationale:** two\nlines"),
      sections: fc.array(fc.constantFrom(...USER_SECTIONS), { maxLength: 3 }),
      action: fc.constantFrom([], ["drop"], ["redact", "--yes"]),
    });
    const itemsArbitrary = fc.array(itemArbitrary, { minLength: 2, maxLength: 4 });
    const assertExport = (entries, lineEnd) => {
      const blocks = entries.flatMap(({ lastField, sections }, index) => [
        formatCapture(index, `**Status:** pending${lastField}`),
        // The suffix distinguishes the user's lines from those of entries, and from each other.
        ...sections.map((text, sectionIndex) =>
          text.replace(/(?<=^[^`\n]*\w[^\n]*)$/gm, ` @${index}.${sectionIndex}`),
        ),
      ]);
      const content = blocks.join("\n").replaceAll("\n", lineEnd);
      const repo = createImportedRepo(content);
      expect(repo.gsd("export", "captures")).not.to.include("@");
      for (const [index, { action }] of entries.entries())
        if (action.length > 0) repo.gsd(...action, `CAP-0000000${index}`);
      repo.addCapture("appended");
      repo.gsd("export");

      const getUserLines = (text) => text.match(/^(.*@.*|<!--|-->|```.*)\r?\n/gm);
      expect(getUserLines(repo.read(CAPTURES))).to.deep.equal(getUserLines(content));
      for (const [index, { action }] of entries.entries())
        expect(repo.read(CAPTURES).includes(`thought ${index}`)).to.equal(action[0] !== "redact");
      expectStable(repo);
    };
    await fc.assert(
      fc.property(itemsArbitrary, fc.constantFrom("\n", "\r\n"), assertExport),
      getPropertyOptions(8),
    );
  });
});

describe("a secret in an imported file", () => {
  it("is masked by the name of its field", () => {
    const value = "0123abcd".repeat(4);
    const repo = createImportedRepo(formatCapture(1, `**Status:** pending\n**API key:** ${value}`));
    expect(repo.git("log", "-p", "gsd/ledger"))
      .to.include("**API key:** [masked]")
      .and.not.include(value);
  });

  it("does not duplicate an entry that the ledger holds unmasked", () => {
    const text = "use DB_PASS=hunter2 everywhere";
    const repo = createTempRepo({ files: { [OVERRIDES]: formatOverride(text) } });
    const fields = [
      ["Scope", "active"],
      ["Applied-at", "M001/S01/T01"],
    ];
    const { entry, event } = createImportCandidate({
      type: "override",
      heading: CAPTURED,
      text,
      fields,
    });
    const storedEntry = appendEvents(
      entry,
      { clone: "a".repeat(16), author: "Ada", at: CAPTURED },
      event,
    );
    commitLedgerFiles(repo, {
      version: "1\n",
      [getEntryPath(storedEntry)]: formatEntry(storedEntry),
    });

    expectStable(repo, OVERRIDES);

    expect(repo.runGsdJson("list")).to.have.length(1);
  });
});

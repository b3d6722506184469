import { expect } from "chai";
import * as fc from "fast-check";
import { createImportCandidate, isSameEntry } from "../src/ledger/markdown/import-candidate.ts";
import { formatExportFile } from "../src/ledger/markdown/export.ts";
import { parseImportFile } from "../src/ledger/markdown/parse.ts";
import { formatEntry } from "../src/ledger/format-entry.ts";
import { parseEntry } from "../src/ledger/parse-entry.ts";
import { getCaptureState } from "../src/model/capture.ts";
import { appendEvents } from "../src/model/entry.ts";
import { getOverrideState } from "../src/model/override.ts";
import { assertProperty, syntaxTextArbitrary } from "./support/properties.ts";

const ACTOR = { clone: "a".repeat(16), author: "Ada", at: "2025-01-15T10:30:00.000Z" };

const parseEntries = (file) =>
  [...parseImportFile(file).entries]
    .filter(({ text }) => text !== "")
    .map(createImportCandidate)
    .map(({ entry, event }) => appendEvents(entry, ACTOR, event));

const CANONICAL_FILE = `# Captures

### CAP-0000000a
**Text:** one

two
**Captured:** 2025-01-15T10:30:00Z
**Status:** resolved
**Classification:** note

### CAP-0000000b
**Text:** three
**Captured:** 2025-01-16T10:30:00Z
**Status:** pending
`;

const parseKeyFields = (file) =>
  parseEntries(file).map((entry) => [
    entry.id,
    entry.text,
    entry.captured,
    getCaptureState(entry).status,
  ]);

describe("reading CAPTURES.md and OVERRIDES.md", () => {
  const variants = {
    "CRLF line ends": CANONICAL_FILE.replaceAll("\n", "\r\n"),
    "CR line ends": CANONICAL_FILE.replaceAll("\n", "\r"),
    "no space in a heading": CANONICAL_FILE.replaceAll("### ", "###"),
    "ids in bold or as code": CANONICAL_FILE.replace(/CAP-\w+a/, "**$&**").replace(
      /CAP-\w+b/,
      "`$&`",
    ),
    "no bold": CANONICAL_FILE.replaceAll("**", ""),
    "words after a time": CANONICAL_FILE.replaceAll(":00Z", ":00Z (by hand)"),
    "a status with a remark": CANONICAL_FILE.replace(/resolved|pending/g, "✅ `$&` (see M002)"),
    "another word for resolved": CANONICAL_FILE.replace("resolved", "Done"),
    "a stamp of execution alone": CANONICAL_FILE.replace(
      "resolved",
      "pending\n**Executed:** 2025-01-16",
    ),
    "no title and no last line end": CANONICAL_FILE.replace("# Captures\n\n", "").trimEnd(),
    "other letter case": CANONICAL_FILE.replace(/\*\*\w+:|CAP-\w+|resolved/g, (word) =>
      word.toUpperCase(),
    ),
    "blank lines between fields": CANONICAL_FILE.replace(/^\*\*/gm, "\n**"),
    "hard line breaks": CANONICAL_FILE.replace(/^(\*\*[CS]|###).*/gm, "$&  "),
    "fields in a list": CANONICAL_FILE.replace(/^\*\*/gm, "- **"),
    "colons outside the bold": CANONICAL_FILE.replaceAll(":**", "**:"),
    "rules and group headings": CANONICAL_FILE.replace(/^###/gm, "---\n\n## Inbox\n\n###"),
    "a remark below the status": CANONICAL_FILE.replace(
      "resolved\n",
      "resolved\n\nSee the wiki.\n",
    ),
    "the status first": CANONICAL_FILE.replace(/(\*\*Captured.*\n)(\*\*Status.*\n)/g, "$2$1"),
    "a template on top": `<!--\n### CAP-xxxxxxxx\n**Text:** idea\n-->\n\`\`\`\n## Override: TIME\n\`\`\`\n${CANONICAL_FILE}`,
    "a space in the time": CANONICAL_FILE.replace(/T(10:30:00)Z/g, " $1"),
  };
  for (const [name, file] of Object.entries(variants)) {
    it(`reads a file with ${name} like a clean one`, () => {
      expect(parseKeyFields(file)).to.have.length(2).and.deep.equal(parseKeyFields(CANONICAL_FILE));
    });
  }

  it("finds each override whatever its heading, and leaves one active unless its scope marks it resolved", () => {
    const entries = parseEntries(
      [
        "## Override: 2025-01-15\n**Change:** a\n**Scope:** Active (until the launch)",
        "## Override — 2025-01-16\n**Change:** b\n**Scope:** the whole project",
        "## 2025-01-17\n**Change:** c\n**Scope:** superseded by D004",
      ].join("\n\n"),
    );

    expect(
      entries.map((entry) => [entry.captured, entry.text, getOverrideState(entry).scope]),
    ).to.deep.equal([
      ["2025-01-15T00:00Z", "a", "active"],
      ["2025-01-16T00:00Z", "b", "active"],
      ["2025-01-17T00:00Z", "c", "resolved"],
    ]);
    expect(formatExportFile("override", entries)).to.include("**Marked:** superseded by D004");
  });

  it("recognizes an entry after an editor has trimmed or wrapped its lines", () => {
    const file = "## Override: 2025-01-15\n**Change:** one  \ntwo three\n**Scope:** active";
    const [storedEntry] = parseEntries(file);
    const [reparsed] = [...parseImportFile(file.replace("  \ntwo ", "\ntwo\n")).entries].map(
      createImportCandidate,
    );

    expect([reparsed.entry.id, isSameEntry(storedEntry, reparsed)]).to.deep.equal([
      storedEntry.id,
      true,
    ]);
  });

  it("keeps headings, rules and fields that were pasted into a text", () => {
    const text = "log:\n### CAP-deadbeef\nsaid\n---\n**Note:** x\n**Status:** resolved\n&#x0041;";
    const [, entry] = parseEntries(CANONICAL_FILE.replace("three", text));

    expect([entry.text, getCaptureState(entry).status]).to.deep.equal([text, "pending"]);
  });

  it("keeps a later value whole that quotes a field or ends in a comment", () => {
    const resolution = "**Resolution:** ran\n# make all\n**Scope:** one slice";
    const file = `## Override: 2025-01-15\n**Change:** x\n**Scope:** active\n**Applied-at:** M001/S01/T01\n${resolution}`;
    const entries = parseEntries(file);

    expect(entries[0].text).to.equal("x");
    expect(formatExportFile("override", entries)).to.include("active").and.include("make all");
  });

  it("keeps a time that it cannot read", () => {
    const file = formatExportFile(
      "override",
      parseEntries("## Override: last Friday\n**Change:** x\n"),
    );

    expect(file).to.include("**Dated:** last Friday");
  });

  it("reads back any text that it exported", async () => {
    const typeArbitrary = fc.constantFrom("capture", "override");
    await assertProperty(
      typeArbitrary,
      fc.array(fc.tuple(syntaxTextArbitrary, syntaxTextArbitrary), { maxLength: 3 }),
      (type, pairs) => {
        const entries = pairs.map(([text, reason]) => {
          const baseEntry = { ...ACTOR, id: "CAP-0000000a", captured: ACTOR.at, history: [] };
          return appendEvents({ ...baseEntry, type, text }, ACTOR, {
            type: "dropped",
            why: reason,
          });
        });
        const file = formatExportFile(type, entries);

        expect(parseEntries(file).map(({ text }) => text)).to.deep.equal(
          pairs.map(([text]) => text),
        );
        expect(formatExportFile(type, parseEntries(file))).to.equal(file);
      },
    );
  });

  it("parses any file into entries that round-trip through the ledger and another export", async () => {
    await assertProperty(fc.array(syntaxTextArbitrary, { maxLength: 8 }), (lines) => {
      for (const entry of parseEntries(`### CAP-1\n${lines.join("\n")}`)) {
        const storedEntry = parseEntry(entry.id, formatEntry(entry));
        const [reparsed, ...extraEntries] = parseEntries(
          formatExportFile(entry.type, [storedEntry]),
        );

        expect(formatEntry(storedEntry)).to.equal(formatEntry(entry));
        expect([reparsed.id, reparsed.text, extraEntries]).to.deep.equal([
          entry.id,
          entry.text,
          [],
        ]);
      }
    });
  });
});

import { expect } from "chai";
import * as fc from "fast-check";
import {
  HTML_MARKERS,
  upsertBlock,
  removeBlock,
} from "../src/install/managed-files/managed-block.ts";
import { findHereDocuments } from "../src/install/git-hooks/here-documents.ts";
import { createRepoWithUnappliedOverride, recordCommitHookRuns } from "./support/hooks.ts";
import { assertProperty } from "./support/properties.ts";
import { createTempRepo } from "./support/sandbox.ts";

const { begin, end } = HTML_MARKERS;
const SAMPLE = `${begin}\nour own sample\n${end}\n`;
const indentLines = (prefix, text) => text.replace(/^(?=.)/gm, prefix);
const createFence = (marker, text = SAMPLE) => `${marker}md\n${text}${marker}\n`;

const EXAMPLES = {
  "a backtick fence": createFence("```"),
  "a long tilde fence": createFence("~~~~~"),
  "nested fences": createFence("````", `\`\`\`\n${SAMPLE}`),
  "indented code": indentLines("    ", SAMPLE),
  "a fence that starts a list item": `- ${indentLines("  ", createFence("```")).trimStart()}`,
  "a fence in a block quote": indentLines("> ", createFence("```")),
  "a fence directly below an HTML tag": `<details>\n${createFence("```")}</details>\n`,
  "a fence with only one marker": createFence("```", `${begin}\n`),
  "a fence with CRLF": createFence("```").replaceAll("\n", "\r\n"),
};

describe("markers that are only quoted", () => {
  for (const [name, example] of Object.entries(EXAMPLES)) {
    it(`are ignored in ${name}`, () => {
      const original = `# Notes\n\n${example}`;
      const repo = createTempRepo({ files: { "AGENTS.md": original } });
      repo.gsd("init");
      expect(repo.read("AGENTS.md")).to.include(`${original}\n${begin}\n## Continuity`);
      expect(repo.runGsdJson("init").files).to.deep.equal([]);
      expect(repo.gsd("doctor")).to.equal("All is well.");
      repo.gsd("uninstall");
      expect(repo.read("AGENTS.md")).to.equal(original);
    });
  }

  it("are no install for doctor or uninstall", () => {
    const repo = createTempRepo({ files: { "AGENTS.md": createFence("```") } });
    repo.gsd("init", "--no-agent-files");
    expect(repo.gsd("doctor")).to.equal("All is well.");
    repo.gsd("uninstall");
    expect(repo.read("AGENTS.md")).to.equal(createFence("```"));
  });

  it("make the block go above an unclosed fence", () => {
    const original = `# Notes\n\n\`\`\`md\n${SAMPLE}`;
    const repo = createTempRepo({ files: { "AGENTS.md": original } });
    repo.gsd("init");
    expect(repo.read("AGENTS.md"))
      .to.include(`# Notes\n\n${begin}\n`)
      .and.include(`${end}\n\n\`\`\`md\n${SAMPLE}`);
    expect(repo.runGsdJson("init").files).to.deep.equal([]);
    repo.gsd("uninstall");
    expect(repo.read("AGENTS.md")).to.equal(original);
  });

  it("do not include the real block below a fence that was opened later", () => {
    const repo = createTempRepo({ files: { "AGENTS.md": "# Notes\n" } });
    repo.gsd("init");
    const installedText = repo.read("AGENTS.md");
    repo.editFile("AGENTS.md", (text) => text.replace("# Notes\n", "# Notes\n\n```\nopen\n"));
    repo.gsd("init");
    expect(repo.read("AGENTS.md")).to.equal(`${installedText}\n\`\`\`\nopen\n`);
  });

  it("survive in any combination, with the block added once and removed without a trace", async () => {
    const block = { path: "AGENTS.md", markers: HTML_MARKERS, lines: ["- Read the passport."] };
    const examplesArbitrary = fc.array(
      fc.constantFrom(...Object.values(EXAMPLES), "Text.\n", "# Title\n"),
    );
    const tailArbitrary = fc.constantFrom(
      "",
      "```\n",
      `~~~\n${SAMPLE}`,
      "- item\n  ```\n  open",
      "<!-- open",
    );
    await assertProperty(examplesArbitrary, tailArbitrary, (examples, tail) => {
      const original = [...examples, tail].join("\n# Next\n\n");
      const installedText = upsertBlock(original, block);
      expect(upsertBlock(installedText, block)).to.equal(installedText);
      expect(removeBlock(installedText, block)).to.equal(original);
    });
  });

  it("are ignored in a here-document of a hook", () => {
    const repo = createRepoWithUnappliedOverride();
    const body =
      "cat >/dev/null <<'EOF'\n# git-gsd: begin\n.git/gsd-hooks/guard\n# git-gsd: end\nEOF\n";
    repo.write(".git/hooks/post-commit", `#!/bin/sh\n${body}`, 0o755);
    repo.gsd("init");
    expect(repo.read(".git/hooks/post-commit")).to.include(body);
    expect(recordCommitHookRuns(repo)).to.deep.equal(["commit"]);
    expect(repo.runGsdJson("init").files).to.deep.equal([]);
    repo.gsd("uninstall");
    expect(repo.read(".git/hooks/post-commit")).to.equal(`#!/bin/sh\n${body}`);
  });

  it("distinguishes here-documents from other uses of <<", () => {
    const getLines = (script) => [...findHereDocuments(script).lineIndexes];
    expect(getLines('a <<-A <<"B"\n\tA\nb\nB\nc')).to.deep.equal([1, 2, 3]);
    expect(getLines('x="$(cat <<A\na\nA\n)"')).to.deep.equal([1, 2]);
    for (const line of [
      "# <<A",
      "echo '<<A'",
      'echo "<<A"',
      "cat <<<A",
      "echo $((1<<A))",
      "cat <<B",
    ])
      expect(getLines(`${line}\ntext\nA`), line).to.deep.equal([]);
  });
});

describe("markers in an HTML element for code", () => {
  it("are left alone by init and uninstall", () => {
    const text = "<pre>\n<!-- git-gsd: begin -->\nour sample\n<!-- git-gsd: end -->\n</pre>\n";
    const repo = createTempRepo({ files: { "AGENTS.md": text } });

    repo.gsd("init");
    expect(repo.read("AGENTS.md")).to.include(text).and.include("## Continuity");
    repo.gsd("uninstall");

    expect(repo.read("AGENTS.md")).to.equal(text);
  });
});

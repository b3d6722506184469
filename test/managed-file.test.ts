import * as fs from "node:fs";
import { expect } from "chai";
import * as fc from "fast-check";
import { openRepo } from "../src/git/repo.ts";
import {
  HTML_MARKERS,
  createBlockFile,
  upsertBlock,
  removeBlock,
} from "../src/install/managed-files/managed-block.ts";
import {
  installManagedFile,
  isManagedFileInstalled,
  uninstallManagedFile,
} from "../src/install/managed-files/managed-file.ts";
import { createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const block = {
  path: "docs/agents/NOTES.md",
  markers: HTML_MARKERS,
  lines: ["Read the passport."],
};
const file = createBlockFile(block);
const BLOCK_TEXT = "<!-- git-gsd: begin -->\nRead the passport.\n<!-- git-gsd: end -->\n";
const openSandboxRepo = (sandbox) => openRepo({ cwd: sandbox.dir, env: sandbox.env });

describe("a managed block", () => {
  it("is added once, and its removal restores the original text", async () => {
    const lineArbitrary = fc.constantFrom("", " ", "# Title", "téxt");
    const textArbitrary = fc
      .tuple(fc.constantFrom("", "\ufeff"), fc.array(lineArbitrary), fc.constantFrom("\n", "\r\n"))
      .map(([bom, lines, lineEnding]) => bom + lines.join(lineEnding));
    const assertRoundTrip = (text) => {
      const textWithBlock = upsertBlock(text, block);
      expect(upsertBlock(textWithBlock, block)).to.equal(textWithBlock);
      expect(removeBlock(textWithBlock, block)).to.equal(text);
    };
    await fc.assert(fc.property(textArbitrary, assertRoundTrip), { seed: 1, numRuns: 500 });
  });

  it("uses the file's line endings, and is updated in place", () => {
    const text = `\ufeffa\n\n${BLOCK_TEXT.replace("Read", "Old")}b\n`.replaceAll("\n", "\r\n");
    expect(upsertBlock(text, block)).to.equal(text.replace("Old", "Read"));
  });

  it("refuses markers that do not pair up", () => {
    const { begin, end } = HTML_MARKERS;
    for (const text of [begin, end, `${end}\n${begin}`, BLOCK_TEXT + BLOCK_TEXT]) {
      expect(() => upsertBlock(text, block)).to.throw(
        "markers in docs/agents/NOTES.md do not form",
      );
      expect(() => removeBlock(text, block)).to.throw("do not form one pair");
    }
  });
});

describe("a managed file", () => {
  it("is removed with the directories that were created for it, and only those", () => {
    const sandbox = createTempRepo();
    fs.mkdirSync(sandbox.getPath("docs"));
    const repo = openSandboxRepo(sandbox);

    expect(installManagedFile(repo, file).action).to.equal("created");
    expect(installManagedFile(repo, file)).to.equal(undefined);
    expect(isManagedFileInstalled(repo, file)).to.equal(true);
    const secondFile = createBlockFile({ ...block, path: "docs/agents/MORE.md" });
    installManagedFile(repo, secondFile);
    expect(uninstallManagedFile(repo, file).action).to.equal("removed");
    uninstallManagedFile(repo, secondFile);

    expect(fs.readdirSync(sandbox.getPath("docs"))).to.deep.equal([]);
  });

  it("stays when it was there but empty, even after our part was updated", () => {
    const sandbox = createTempRepo({ files: { [block.path]: "" } });
    const repo = openSandboxRepo(sandbox);
    installManagedFile(repo, createBlockFile({ ...block, lines: ["Older words."] }));
    installManagedFile(repo, file);
    uninstallManagedFile(repo, file);
    expect(sandbox.read(block.path)).to.equal("");
  });

  it("keeps what the user wrote since", () => {
    const sandbox = createTempRepo();
    installManagedFile(openSandboxRepo(sandbox), file);
    sandbox.editFile(block.path, (text) => `${text}Mine.\n`);
    uninstallManagedFile(openSandboxRepo(sandbox), file);
    expect(sandbox.read(block.path)).to.equal("Mine.\n");
  });

  it("is restored in a fresh clone", () => {
    const sandbox = createTempRepo();
    installManagedFile(openSandboxRepo(sandbox), file);
    sandbox.commitAll();
    const clone = sandbox.cloneAsUser();
    uninstallManagedFile(openSandboxRepo(clone), file);
    expect(fs.readdirSync(clone.dir)).to.deep.equal([".git"]);
  });

  it("is left alone when it is not UTF-8, or lies outside the repository", () => {
    const latin1Repo = createTempRepo({
      files: { [block.path]: Buffer.from("caf\xe9", "latin1") },
    });
    expect(() => installManagedFile(openSandboxRepo(latin1Repo), file)).to.throw(
      "it is not UTF-8 text",
    );

    const [symlinkedRepo, outsideDirectory] = [createTempRepo(), createTempDirectory()];
    fs.symlinkSync(outsideDirectory, symlinkedRepo.getPath("docs"));
    expect(() => installManagedFile(openSandboxRepo(symlinkedRepo), file)).to.throw(
      "it resolves to a path outside the repository",
    );
    expect(fs.readdirSync(outsideDirectory)).to.deep.equal([]);
  });
});

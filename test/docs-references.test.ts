import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { STATE_STORES } from "../src/install/state-stores.ts";
import { PROJECT_ROOT } from "./support/sandbox.ts";

const readProjectFile = (path) => readFileSync(join(PROJECT_ROOT, path), "utf8");
const listCodeSpans = (markdown) =>
  Array.from(markdown.replace(/^```[^]*?^```/gm, "").matchAll(/`([^`]+)`/g), ([, span]) => span);

describe("docs/architecture.md", () => {
  const spans = listCodeSpans(readProjectFile("docs/architecture.md"));

  it("names only source paths that exist", () => {
    const paths = spans.filter((span) => /^(src|scripts|hooks|prompts)\/|\.[jt]s$/.test(span));
    expect(paths).to.have.length.above(0);
    expect(paths.filter((path) => !existsSync(join(PROJECT_ROOT, path)))).to.deep.equal([]);
  });

  it("names every layer", () => {
    expect(spans).to.include.members(globSync("src/*", { cwd: PROJECT_ROOT }));
  });

  it("names only identifiers that the source contains", () => {
    const source = globSync("{src,scripts}/**/*.ts", { cwd: PROJECT_ROOT })
      .map(readProjectFile)
      .join("\n");
    const sourceWords = new Set(source.replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, "").match(/\w+/g));
    // An upper-case letter distinguishes an identifier from a command or a file name.
    const identifiers = spans
      .filter((span) => /^[\w.]+$/.test(span) && /[A-Z]/.test(span))
      .flatMap((span) => span.split("."));
    expect(identifiers).to.have.length.above(0);
    expect(identifiers.filter((name) => !sourceWords.has(name))).to.deep.equal([]);
  });
});

describe("docs/local-state.md", () => {
  it("lists exactly the declared state files, with their scope and retention", () => {
    const documentedFiles = readProjectFile("docs/local-state.md")
      .match(/^\| `.*/gm)
      .flatMap((row) => {
        const [, names, , scope, retention] = row.split("|").map((cell) => cell.trim());
        return listCodeSpans(names).map((name) => `${name} ${scope} ${retention}`);
      });
    expect(documentedFiles).to.have.members(
      STATE_STORES.map(({ name, scope, retention }) => `${name} ${scope} ${retention}`),
    );
  });
});

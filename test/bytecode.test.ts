import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { compileBundle } from "../src/bin/bytecode.ts";
import { PROJECT_ROOT, createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const BUNDLE_NAME = "commands-list.cjs";

/** Copies the built package, and returns the paths of one bundle and of its bytecode. */
function copyPackage() {
  const distDirectory = join(createTempDirectory(), "dist");
  fs.cpSync(join(PROJECT_ROOT, "dist"), distDirectory, { recursive: true });
  const [bytecodePath] = fs.globSync(join(distDirectory, `${BUNDLE_NAME}.v*`));
  const repo = createTempRepo();
  repo.addCapture("first capture");
  const runList = () =>
    repo.runProgram(process.execPath, [join(distDirectory, "git-gsd.cjs"), "list", "--json"]);
  return { bundlePath: join(distDirectory, BUNDLE_NAME), bytecodePath, runList };
}

describe("saved bytecode", () => {
  it("is accepted by V8 for an unchanged bundle", () => {
    const script = compileBundle(join(PROJECT_ROOT, "dist", BUNDLE_NAME));
    expect(script.cachedDataRejected).to.equal(false);
  });

  it("is ignored after an edit of the bundle that keeps its length", () => {
    const { bundlePath, runList } = copyPackage();
    expect(runList().stdout).to.include('"captured"');
    const source = fs.readFileSync(bundlePath, "utf8");
    fs.writeFileSync(bundlePath, source.replaceAll("captured:", "CAPTURED:"));
    expect(runList().stdout).to.include('"CAPTURED"');
  });

  it("is ignored if it is damaged or truncated", () => {
    const { bytecodePath, runList } = copyPackage();
    const expected = runList();
    const bytecode = fs.readFileSync(bytecodePath);
    const damagedContents = [
      Buffer.from(bytecode).fill(0xff, 1000, 20_000),
      bytecode.subarray(0, 5000),
      bytecode.subarray(0, 2),
      "",
    ];
    expect(expected.stdout).to.include("first capture");
    for (const content of damagedContents) {
      fs.writeFileSync(bytecodePath, content);
      expect(runList()).to.deep.equal(expected);
    }
  });
});

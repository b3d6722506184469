import { join } from "node:path";
import { expect } from "chai";
import { Linter } from "eslint";
import manifest from "../package.json" with { type: "json" };
import { PROJECT_ROOT, createTempDirectory, createTempRepo } from "./support/sandbox.ts";

const REQUIRED_VERSION = manifest.engines.node.replace(">=", "");

/** Returns `repo` with an environment in which every Node process reports `version`. */
function mockNodeVersion(repo, version = "20.11.1") {
  const preloadPath = join(createTempDirectory(), "version.cjs");
  repo.write(
    preloadPath,
    `Object.defineProperty(process.versions, "node", { value: "${version}" });`,
  );
  return repo.withEnv({ NODE_OPTIONS: `--require ${preloadPath}` });
}

describe("an unsupported Node", () => {
  it("is named with the required version", () => {
    const repo = createTempRepo();
    expect(mockNodeVersion(repo).expectGsdFailure("capture", "a thought")).to.include({
      status: 1,
      output:
        `error: git-gsd requires Node ${REQUIRED_VERSION} or later, but ${process.execPath} is Node 20.11.1\n` +
        `hint: install Node ${REQUIRED_VERSION} and put it first on the PATH\n`,
    });
    expect(mockNodeVersion(repo, "8.17.0").expectGsdFailure("list").stderr).to.include(
      "is Node 8.17.0",
    );
    expect(mockNodeVersion(repo, "100.0.0").runGsdJson("list")).to.deep.equal([]);
  });

  it("can parse the entry point", () => {
    const source = createTempRepo({ commit: false }).read(
      join(PROJECT_ROOT, manifest.bin["git-gsd"]),
    );
    expect(new Linter().verify(source, { languageOptions: { ecmaVersion: 2017 } })).to.deep.equal(
      [],
    );
    expect(source).not.to.include('"node:');
  });

  it("fails neither a git hook nor an agent's hook", () => {
    const repo = createTempRepo();
    repo.gsd("init");
    repo.addCapture("a thought");
    const oldNodeRepo = mockNodeVersion(repo);

    expect(oldNodeRepo.commitAll()).to.match(/^warning: git-gsd requires Node/);
    expect(oldNodeRepo.tryGsd("agent-hook", "SessionStart", "session")).to.include({
      status: 0,
      stdout: "",
    });
    expect(repo.commitAll()).to.include("a thought");
  });

  it("leaves the merge of a plan file to git, which keeps both sides", () => {
    const path = ".gsd/PROJECT.md";
    const repo = createTempRepo({ files: { [path]: "one\n\ntwo\n\nthree\n" } });
    repo.gsd("init", "--no-agent-files");
    repo.git("switch", "-qc", "topic");
    repo.editFile(path, (text) => text.replace("one", "theirs"));
    repo.commitAll();
    repo.git("switch", "-q", "main");
    repo.editFile(path, (text) => text.replace("three", "ours"));
    repo.commitAll();

    const { status, stderr } = mockNodeVersion(repo).runProgram("git", [
      "merge",
      "--no-edit",
      "topic",
    ]);
    expect(status).to.equal(0);
    expect(stderr).to.include("warning: git-gsd requires Node");
    expect(repo.read(path)).to.equal("theirs\n\ntwo\n\nours\n");
  });
});

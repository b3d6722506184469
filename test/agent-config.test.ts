import { symlinkSync } from "node:fs";
import { expect } from "chai";
import * as fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { createManagedJsonFile } from "../src/install/agent-config/json-file.ts";
import { assertProperty } from "./support/properties.ts";
import { createTempRepo } from "./support/sandbox.ts";

const ALL_AGENTS_ARGS = ["--wire", "claude,codex,gemini,opencode"];
const listChangedPaths = (repo) =>
  repo
    .git("status", "--porcelain", "-uall")
    .split("\n")
    .filter(Boolean)
    .map((line) => line.slice(3));
const isSubsequence = (subsequence, text) =>
  Array.from(text).reduce((index, char) => index + Number(char === subsequence[index]), 0) >=
  subsequence.length;

const USER_FILES = {
  "AGENTS.md": "\uFEFF# Rules\r\n\r\nBe brief.",
  "CLAUDE.md": "Use tabs.\n",
  "GEMINI.md": "Use spaces.\n",
  ".claude/settings.json": `{\n\t"permissions": {"allow": ["Bash(ls)", "Bash(git gsd status *)"]},\n\t"hooks": {\n\t\t"SessionStart": [\n\t\t\t{"hooks": [{"type": "command", "command": "date"}]}\n\t\t]\n\t}\n}`,
  ".claude/commands/gsd.md": "My own command.\n",
  ".mcp.json": '{"mcpServers":{}}',
  ".codex/config.toml": '# mine\nmodel = "x"\n\n[mcp_servers.docs]\ncommand = "docs"\n',
  ".gemini/settings.json": '{\r\n  // why\r\n  "policyPaths": ["mine.toml"] // note\r\n}\r\n',
  "opencode.jsonc": '{\n  /* ours */\n  "model": "m",\n}\n',
};

describe("agent configuration", () => {
  it("writes only a short block in AGENTS.md where no agent is in use", () => {
    const repo = createTempRepo();
    expect(repo.gsd("init", "--agent-ready")).to.include("AGENTS.md");
    expect(listChangedPaths(repo)).to.deep.equal(["AGENTS.md"]);
    const block = repo.read("AGENTS.md");
    expect(block.length).to.be.below(1300);
    for (const expectedText of [
      "git gsd passport",
      "capture --kind",
      "user's decision",
      "Without a shell",
    ]) {
      expect(block).to.include(expectedText);
    }
  });

  it("configures the agents that are in use, lists their files, and writes nothing in the home directory", () => {
    const repo = createTempRepo({ files: { "GEMINI.md": "Hello.\n" } });
    const listHomeFiles = () => repo.runProgram("find", [repo.env.HOME]).stdout;
    const before = listHomeFiles();
    const output = repo.withEnv({ CODEX_THREAD_ID: "t" }).gsd("init");
    expect(listChangedPaths(repo)).to.have.members([
      ...["AGENTS.md", "GEMINI.md", ".gemini/settings.json", ".gemini/policies/gsd.toml"],
      ...[
        ".gemini/commands/gsd.toml",
        ".codex/hooks.json",
        ".codex/config.toml",
        ".codex/rules/gsd.rules",
      ],
    ]);
    for (const path of listChangedPaths(repo)) expect(output).to.include(path);
    expect(listHomeFiles()).to.equal(before);
  });

  it("takes --wire more than once, and prints a hint that works in a subdirectory", () => {
    const subdirectory = createTempRepo({ files: { "src/a.js": "" } }).withDirectory("src");

    const { stderr } = subdirectory.tryGsd("init", "--wire", "codex", "--wire", "gemini");
    subdirectory.runProgram("sh", ["-c", /`(git add .*)`/.exec(stderr)[1]]);

    expect(subdirectory.git("diff", "--cached", "--name-only").split("\n")).to.include.members([
      ".codex/hooks.json",
      "GEMINI.md",
    ]);
    expect(
      subdirectory.expectGsdFailure("init", "--agent", "codex", "--agent", "gemini").stderr,
    ).to.include("--agent takes one value, but was given 2");
  });

  it("allows no command that commits, confirms, discards, shares or starts work", () => {
    const repo = createTempRepo();
    repo.gsd("init", ...ALL_AGENTS_ARGS);
    const allowRules = [
      JSON.parse(repo.read(".claude/settings.json")).permissions.allow,
      parseToml(repo.read(".gemini/policies/gsd.toml")).rule[0].commandPrefix,
      [repo.read(".codex/rules/gsd.rules")],
    ].map((rules) => rules.join());
    for (const rules of allowRules) {
      expect(rules).to.include("passport");
      expect(rules).to.not.match(
        /next|done|triage|steer|auto|apply|sync|drop|redact|quick|stop|gsd \*/,
      );
    }
  });

  it("keeps every byte of the user's, is safe to repeat, and is undone exactly", () => {
    const repo = createTempRepo({ files: USER_FILES });
    repo.gsd("init", ...ALL_AGENTS_ARGS);
    for (const [path, text] of Object.entries(USER_FILES)) {
      expect(isSubsequence(text, repo.read(path)), path).to.equal(true);
    }
    expect(repo.read(".claude/commands/gsd.md")).to.equal("My own command.\n");
    expect(parseToml(repo.read(".codex/config.toml")).mcp_servers).to.have.keys("docs", "gsd");
    expect(parseJsonc(repo.read(".gemini/settings.json")).policyPaths).to.have.length(2);
    expect(repo.runGsdJson("init", ...ALL_AGENTS_ARGS).files).to.deep.equal([]);

    repo.gsd("uninstall");
    expect(listChangedPaths(repo)).to.deep.equal([]);
  });

  it("takes its part out of files that were edited since, in another clone", () => {
    const repo = createTempRepo();
    repo.gsd("init", ...ALL_AGENTS_ARGS);
    repo.editFile(".claude/settings.json", (text) =>
      text.replace("{\n", '{\n  "model": "opus",\n'),
    );
    repo.editFile("AGENTS.md", (text) => `${text}Be brief.\n`);
    repo.commitAll();
    const clone = repo.cloneAsUser();

    clone.gsd("uninstall");
    clone.commitAll();
    expect(clone.git("ls-files").split("\n")).to.deep.equal([".claude/settings.json", "AGENTS.md"]);
    expect(clone.read(".claude/settings.json")).to.equal('{\n  "model": "opus"\n}\n');
    expect(clone.read("AGENTS.md")).to.equal("Be brief.\n");
  });

  it("writes one block where instruction files are links to each other", () => {
    const repo = createTempRepo({ files: { "AGENTS.md": "Rules.\n" } });
    symlinkSync("AGENTS.md", repo.getPath("GEMINI.md"));
    repo.gsd("init");
    expect(repo.read("AGENTS.md").match(/git-gsd: begin/g)).to.have.length(1);
    repo.gsd("uninstall");
    expect(repo.read("GEMINI.md")).to.equal("Rules.\n");
  });

  it("keeps CLAUDE.md in OpenCode's view when AGENTS.md is new", () => {
    const repo = createTempRepo({ files: { "CLAUDE.md": "Rules.\n", "opencode.json": "{}\n" } });
    repo.gsd("init");
    expect(JSON.parse(repo.read("opencode.json")).instructions).to.deep.equal(["CLAUDE.md"]);
    expect(repo.hasPath(".opencode/plugins")).to.equal(false);
  });

  for (const [path, text, cause] of [
    [".claude/settings.json", '{\n"a": 1,\n}', "not valid JSON"],
    [".mcp.json", '{"mcpServers": []}', "'mcpServers' is not an object"],
    [".codex/config.toml", "model = \n", "Invalid TOML"],
    ["GEMINI.md", "<!-- git-gsd: begin -->\nMine.\n", "do not form one pair"],
  ]) {
    it(`changes no file when ${path} is damaged`, () => {
      const repo = createTempRepo({ files: { [path]: text } });
      expect(repo.expectGsdFailure("init", ...ALL_AGENTS_ARGS).stderr)
        .to.include(path)
        .and.include(cause);
      expect(listChangedPaths(repo)).to.deep.equal([]);
    });
  }

  it("names a worktree that lacks the files", () => {
    const repo = createTempRepo();
    const otherWorktree = repo.addWorktree("other");
    expect(repo.tryGsd("init").output).to.include(otherWorktree.dir);
  });
});

describe("a managed value in a JSON file", () => {
  const file = createManagedJsonFile("opencode.jsonc", [
    { keyPath: ["a", "list"], value: { gsd: 1 } },
    { keyPath: ["b"], key: "gsd", value: [true] },
  ]);
  const gapArbitrary = fc.constantFrom(
    "",
    " ",
    "\n",
    "\r\n\t",
    " // a, }\n",
    "/* ] */",
    "\n  // b\n  ",
  );
  const layoutArbitrary = fc.constantFrom(
    '_{_"x"_:_1_}_',
    '{_"x": 1_,_}',
    '{_"a":_{_"list":_[_1_]_}_,_"b":_{_"y": 2_}_}',
    '{"a": {_"list": [_1_,_]_,_}, "b": {_"y": 2_,_}}',
  );

  it("is added and removed without changing any other byte, whatever the layout", async () => {
    await assertProperty(
      layoutArbitrary,
      fc.iterator(gapArbitrary, { minLength: Infinity }),
      (layout, gaps) => {
        const text = layout.replaceAll("_", () => gaps.next().value);
        const errors = [];
        const updatedText = file.addManagedContent(text);
        const value = parseJsonc(updatedText, errors, { allowTrailingComma: true });
        expect([errors, value.a.list.at(-1), value.b.gsd]).to.deep.equal([[], { gsd: 1 }, [true]]);
        expect(file.addManagedContent(updatedText)).to.equal(updatedText);
        expect(file.removeManagedContent(updatedText)).to.equal(text);
      },
    );
  });
});

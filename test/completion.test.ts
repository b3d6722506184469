import { existsSync } from "node:fs";
import { expect } from "chai";
import { createTempRepo } from "./support/sandbox.ts";
import { startInTerminal } from "./support/terminal.ts";

const GIT_COMPLETION = "/usr/share/bash-completion/completions/git";

describe("completion after `git gsd`", () => {
  const repo = createTempRepo();
  const ids = {};
  before(() =>
    Object.assign(ids, {
      capture: repo.addCapture("a thought"),
      override: repo.addOverride("a change"),
    }),
  );

  it("offers commands, options, their values and ids", () => {
    const getCompletions = (...words) =>
      repo
        .gsd("complete", "--", ...words)
        .split("\n")
        .map((line) => line.split("\t")[0]);
    expect(getCompletions("st")).to.have.members(["steer", "status", "stop"]);
    expect(getCompletions("triage", "--d")).to.deep.equal(["--dry-run"]);
    expect(getCompletions("triage", "--as", "q")).to.deep.equal(["quick-task"]);
    expect(getCompletions("show", "")).to.deep.equal([ids.capture, ids.override]);
    expect(getCompletions("steer", "--retry", "")).to.deep.equal([ids.override]);
  });

  const SHELLS = {
    bash: [
      "bash --rcfile rc -i",
      `. ${GIT_COMPLETION}\nsource <(git gsd completion bash)\nPS1='ready> '`,
    ],
    zsh: [
      "ZDOTDIR=. zsh -i",
      "autoload compinit && compinit -uD\nsource <(git gsd completion zsh)\nPS1='ready> '",
      ".zshrc",
    ],
    fish: [
      "fish -C 'source rc' -i",
      "git gsd completion fish | source\nfunction fish_prompt; printf 'ready> '; end",
    ],
  };
  for (const [shell, [startCommand, rcContent, rcFile = "rc"]] of Object.entries(SHELLS)) {
    it(`completes a command and an id in ${shell}`, async function () {
      if (
        repo.runProgram("sh", ["-c", `command -v ${shell}`]).status !== 0 ||
        (shell === "bash" && !existsSync(GIT_COMPLETION))
      )
        this.skip();
      repo.write(rcFile, `${rcContent}\n`);
      const terminal = startInTerminal(repo, startCommand, { GIT_PAGER: "cat" });
      await terminal.waitForText("ready>", "git gsd sho\tCAP\t\r");
      await terminal.waitForText("(pending)", "exit\r");
      expect((await terminal.result).screen).to.contain(`capture ${ids.capture} (pending)`);
    });
  }
});

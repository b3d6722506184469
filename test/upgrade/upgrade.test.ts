import { readdirSync } from "node:fs";
import { expect } from "chai";
import { runAgentHook, getHookCommand } from "../support/agent-hooks.ts";
import { expectCleanFsck } from "../support/ledgers.ts";
import { withReadOnlyGit } from "../support/read-only.ts";
import { DECISIONS, SLICE_PLAN } from "../support/recipe-plan.ts";
import { createTempDirectory } from "../support/sandbox.ts";
import { findFilesContaining, readAllObjects } from "../support/search.ts";
import { FIXTURE_DIRECTORY, extractFixture } from "./fixture.ts";

for (const archive of readdirSync(FIXTURE_DIRECTORY)) {
  describe(`a repository from ${archive}, upgraded in place with no init`, () => {
    let main, behindWorktree, hereWorktree, fixWorktree, ids, entries;
    beforeEach(() => {
      const root = extractFixture(archive);
      [main, behindWorktree, hereWorktree, fixWorktree] = ["main", "behind", "here", "fix"].map(
        (name) => root.withDirectory(name),
      );
      ({ ids, entries } = JSON.parse(root.read("expected.json")));
    });

    it("has every entry unchanged, and no error in doctor", () => {
      const actualEntries = behindWorktree.runGsdJson("list", "--all");
      expect(actualEntries).to.have.length(entries.length);
      entries.forEach((entry, index) => expect(actualEntries[index]).to.deep.include(entry));
      expect(main.runGsdJson("doctor").findings.map(({ level }) => level)).not.to.include("error");
      expectCleanFsck(main);
    });

    it("triages on commit, stores the spool, and renews the hook script", () => {
      expect(hereWorktree.commitAll()).to.include(
        `${ids.pending} "the list endpoint needs pagination"`,
      );
      expect(main.git("log", "gsd/ledger")).to.include(ids.spooled);
      expect(main.runGsdJson("doctor").findings).to.deep.equal([]);

      const id = withReadOnlyGit(behindWorktree, (agent) => agent.addCapture("spooled later"));
      behindWorktree.git("clean", "-qxfd");
      fixWorktree.git("commit", "-q", "--allow-empty", "-m", "work");
      expect(main.git("log", "gsd/ledger")).to.include(id);
    });

    it("finishes the claimed unit", () => {
      expect(main.runGsdJson("done")).to.deep.include({ passed: true, position: "M002/S02/T03" });
      expect(main.git("status", "--porcelain")).to.equal("");
    });

    it("replays and undoes saved patches, and merges with the driver", () => {
      fixWorktree.gsd("undo", ids.uncommitted);
      expect(fixWorktree.read(DECISIONS)).not.to.include(ids.uncommitted);

      behindWorktree.gsd("apply");
      expect(behindWorktree.read(SLICE_PLAN)).to.include("Add the GraphQL query");
      behindWorktree.gsd("triage", ids.pending, "--as", "inject");
      behindWorktree.git("merge", "-q", "--no-edit", "main");
      expect(behindWorktree.read(SLICE_PLAN)).to.include(ids.injected).and.include(ids.pending);
    });

    it("sends the passport to an agent through the installed hooks", () => {
      expect(runAgentHook(main, getHookCommand(main, "SessionStart"))).to.include(
        "ship the recipe list",
      );
      expect(main.runGsdJson("doctor").findings).to.deep.equal([]);
      hereWorktree.gsd("stop", "lunch");
      expect(runAgentHook(main, getHookCommand(main, "PostToolUse"))).to.include("Reason: lunch");
    });

    it("follows a renamed and a deleted branch", () => {
      hereWorktree.git("branch", "-m", "renamed");
      main.git("worktree", "remove", "--force", fixWorktree.dir);
      main.git("branch", "-qD", "fix");

      expect(hereWorktree.runGsdJson("status").overrides).to.deep.include({
        id: ids.bound,
        text: "use Tailwind",
        status: "due",
      });
      expect(main.runGsdJson("show", ids.closed).status).to.equal("pending");
    });

    it("syncs no stop reason, and redacts without losing reverted edits", () => {
      const remote = main.withDirectory(createTempDirectory());
      remote.git("init", "-q", "--bare");
      main.git("remote", "add", "origin", remote.dir);

      main.gsd("redact", "--yes", ids.injected);
      main.gsd("sync");

      expect(readAllObjects(remote)).not.to.match(/marlin|swordfish/);
      expect(findFilesContaining(main, "swordfish", ".git/gsd")).to.deep.equal([]);
      expect(findFilesContaining(main, "my notes", ".git/gsd")).to.have.length(1);
      expect(main.runGsdJson("done").passed).to.equal(true);
    });

    it("uninstalls", () => {
      main.gsd("uninstall");
      expect(main.hasPath(".git/hooks/post-commit")).to.equal(false);
      expect(hereWorktree.commitAll()).to.equal("");
    });
  });
}

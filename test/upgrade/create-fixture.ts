/*
 * Uses a release of git-gsd as a person would, and archives the result for `upgrade.test.ts`.
 * Usage: node test/upgrade/create-fixture.ts <that release's dist/git-gsd.cjs> <name>
 */
import { realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { runAgentHook, getHookCommand } from "../support/agent-hooks.ts";
import { installStubAgent } from "../support/agents.ts";
import { withReadOnlyGit } from "../support/read-only.ts";
import {
  addOverrideDecision,
  createRecipeRepo,
  captureAndTriage,
  steerAndRewrite,
  markChecked,
} from "../support/recipe-plan.ts";
import { captureRecord } from "../support/records.ts";
import { createTempDirectory } from "../support/sandbox.ts";
import { FIXTURE_DIRECTORY, PLACEHOLDERS, replaceInFiles } from "./fixture.ts";

const [binPath, name] = [realpathSync(process.argv[2]), process.argv[3]];
const source = createRecipeRepo();
const root = source.withDirectory(createTempDirectory());
rmSync(join(root.env.HOME, "bin/git-gsd"));
symlinkSync(binPath, join(root.env.HOME, "bin/git-gsd"));
root.runProgram("mv", [source.dir, "main"]);
const main = root.withDirectory("main");
const addWorktree = (branch) => {
  main.git("worktree", "add", "-q", "-b", branch, `../${branch}`);
  return root.withDirectory(branch);
};

main.gsd("init", "--wire", "claude,codex");
main.commitAll("Set up git-gsd");
runAgentHook(main, getHookCommand(main, "SessionStart"));
const [behindWorktree, hereWorktree, fixWorktree] = ["behind", "here", "fix"].map(addWorktree);

captureRecord(main, "goal", "ship the recipe list");
const closed = main.addCapture("purple monkey");
fixWorktree.write("fix.txt", "fixed\n");
fixWorktree.commitAll(`Fix it\n\nCloses: ${closed}`);
const injected = captureAndTriage(main, "inject", "the door opens to swordfish");
const applied = steerAndRewrite(main);

// A rewrite that is not committed exists only in its saved patch.
const uncommitted = fixWorktree.addOverride("--here", "use metric units");
fixWorktree.git("config", "gsd.commit", "false");
fixWorktree.gsd("next");
addOverrideDecision(fixWorktree, uncommitted, "D004");
fixWorktree.gsd("done");
fixWorktree.git("config", "--unset", "gsd.commit");

installStubAgent(main, "[ $CALL = 1 ] || exit 127; echo my notes >.gsd/notes.md; exit 1");
main.expectGsdFailure("auto", "--step");
for (const key of ["gsd.agent", "gsd.agentCommand"]) main.git("config", "--unset", key);

const bound = hereWorktree.addOverride("--here", "use Tailwind");
main.gsd("stop", "the safe opens to marlin");
main.gsd("stop", "--clear");
const pending = main.addCapture("the list endpoint needs pagination");
main.gsd("next");
markChecked(main, "T02");
const spooled = withReadOnlyGit(behindWorktree, (agent) =>
  agent.addCapture("spooled in a sandbox"),
);

const ids = { closed, injected, applied, uncommitted, bound, pending, spooled };
const entries = behindWorktree.runGsdJson("list", "--all");
root.write("expected.json", JSON.stringify({ ids, entries }));
root.runProgram("sh", ["-c", "rm -f main/.git/hooks/*.sample main/.git/gsd/jobs/*.log"]);
replaceInFiles(root, [
  [root.dir, PLACEHOLDERS.root],
  [binPath, PLACEHOLDERS.bin],
  [process.execPath, PLACEHOLDERS.node],
]);
const archive = join(FIXTURE_DIRECTORY, `${name}.tar.gz`);
const { status, stderr } = root.runProgram("tar", ["--owner=0", "--group=0", "-czf", archive, "."]);
if (status !== 0) throw new Error(`tar ended with ${status}: ${stderr}`);

import * as fs from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT, createTempDirectory, createTempRepo } from "./sandbox.ts";

export const NESTED_PLAN = join(PROJECT_ROOT, "fixtures/plans/nested");
export const LEFTHOOK_PATH = join(PROJECT_ROOT, "node_modules/lefthook/bin/index.js");
export const HUSKY_PATH = join(PROJECT_ROOT, "node_modules/husky/bin.js");

export const hasConfigHooks = (repo) =>
  repo.runProgram("git", ["hook", "list", "post-commit"]).status !== 129;

/** Creates a repository that logs every invocation of `git gsd hook`, for `recordHookRuns`. */
export function createRepoWithHookLog(options = {}) {
  const repo = createTempRepo(options);
  const spyPath = join(createTempDirectory(), "spy.cjs");
  fs.writeFileSync(
    spyPath,
    `if (process.argv[2] === "hook") require("fs").appendFileSync(process.env.HOOK_RUN_LOG, process.argv[3] + "\\n");`,
  );
  return repo.withEnv({ NODE_OPTIONS: `--require ${spyPath}`, HOOK_RUN_LOG: `${spyPath}.log` });
}

/**
 * Creates a repository with hook logging and an unapplied override. Every hook run reports the
 * override, so the hook script always starts Node.
 */
export function createRepoWithUnappliedOverride(options = {}) {
  const repo = createRepoWithHookLog({ plan: NESTED_PLAN, ...options });
  repo.addOverride("use metric units");
  return repo;
}

/** Runs `action` and returns the hook events for which git-gsd was started. */
export function recordHookRuns({ env }, action) {
  fs.writeFileSync(env.HOOK_RUN_LOG, "");
  action();
  return fs.readFileSync(env.HOOK_RUN_LOG, "utf8").split("\n").slice(0, -1);
}

export const recordCommitHookRuns = (repo) =>
  recordHookRuns(repo, () => repo.git("commit", "-q", "--allow-empty", "-m", "work"));

/** Returns the mode and content of every file and directory that `init` could change, by path. */
export function takeFileSnapshot(repo) {
  const excludedPathPattern = /^\.git\/(?!hooks|config$|info|gsd-hooks)/;
  const paths = fs.readdirSync(repo.dir, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    paths
      .filter((path) => !excludedPathPattern.test(path))
      .map((path) => {
        const stats = fs.lstatSync(repo.getPath(path));
        if (stats.isSymbolicLink()) return [path, `-> ${fs.readlinkSync(repo.getPath(path))}`];
        return [
          path,
          stats.isFile()
            ? `${stats.mode} ${fs.readFileSync(repo.getPath(path), "latin1")}`
            : "directory",
        ];
      }),
  );
}

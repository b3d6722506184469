import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import {
  PROCESS_TIMEOUT_MS,
  SYNC_TIMEOUT_OPTIONS,
  createTimeoutError,
  waitWithTimeout,
} from "./timeouts.ts";

export const PROJECT_ROOT = resolve(import.meta.dirname, "../..");

/** Mocha kills a worker that takes a second to exit, so only the main process removes `tempRoot`. */
const inheritedTempRoot = process.env.MOCHA_WORKER_ID && process.env.GSD_TEST_DIRECTORY;
const tempRoot =
  inheritedTempRoot || fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "git-gsd-test-")));
process.env.GSD_TEST_DIRECTORY = tempRoot;
/** The root of the spool backups, which `TMPDIR` does not redirect. */
export const SPOOL_BACKUP_ROOT = `/tmp/git-gsd-${process.getuid()}`;
process.on("exit", () => {
  if (inheritedTempRoot) return;
  for (const directory of [tempRoot, join(SPOOL_BACKUP_ROOT, tempRoot)])
    fs.rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
});

export const createTempDirectory = () => fs.mkdtempSync(join(tempRoot, "t"));

/**
 * Returns the environment of a new user: a home directory, a git identity, and the built `git-gsd`
 * on the PATH.
 */
export function createUserEnvironment(name = "Test User") {
  const home = createTempDirectory();
  fs.mkdirSync(join(home, "bin"));
  fs.symlinkSync(join(PROJECT_ROOT, "dist/git-gsd.cjs"), join(home, "bin/git-gsd"));
  fs.writeFileSync(
    join(home, ".gitconfig"),
    `[user]\nname = ${name}\nemail = user@example.com\n[init]\ndefaultBranch = main\n`,
  );
  return { HOME: home, PATH: `${home}/bin:${process.env.PATH}`, GIT_CONFIG_NOSYSTEM: "1" };
}

const describeExit = (program, args, output) =>
  `\`${[program, ...args].join(" ")}\` to exit; its output so far:\n${output}`;

/** A working directory and an environment in which tests run real commands. */
export class Sandbox {
  constructor(dir, env) {
    this.dir = dir;
    this.env = env;
  }

  /** Runs `program` and returns `status`, `stdout`, `stderr`, and both streams as `output`. */
  runProgram(program, args = [], { input = "" as string | Buffer, env = {} } = {}) {
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: this.dir,
      env: { ...this.env, ...env },
      input,
      encoding: "utf8",
      maxBuffer: Infinity,
      ...SYNC_TIMEOUT_OPTIONS,
    });
    if (error?.code === "ETIMEDOUT")
      throw createTimeoutError(PROCESS_TIMEOUT_MS, describeExit(program, args, stdout + stderr));
    if (error && stdout === null) throw error;
    return { status, stdout, stderr, output: stdout + stderr };
  }

  /** Like `runProgram`, but asynchronous. The promise has the process as its `child` property. */
  startProgram(program, args = [], { env = {} } = {}) {
    const child = spawn(program, args, { cwd: this.dir, env: { ...this.env, ...env } });
    let [stdout, stderr] = ["", ""];
    child.stdout.on("data", (chunk) => (stdout += chunk));
    child.stderr.on("data", (chunk) => (stderr += chunk));
    const describe = () => describeExit(program, args, stdout + stderr);
    const resultPromise = waitWithTimeout(once(child, "close"), describe, PROCESS_TIMEOUT_MS).then(
      ([status]) => ({ status, stdout, stderr, output: stdout + stderr }),
    );
    resultPromise.catch(() => {
      child.kill("SIGKILL");
      // A descendant may still hold the pipes, which would keep this process from exiting.
      for (const stream of child.stdio) stream.destroy();
    });
    return Object.assign(resultPromise, { child });
  }

  /**
   * Runs git and returns its stdout without trailing whitespace. Throws on a nonzero exit status.
   */
  git(...args) {
    const { status, stdout, output } = this.runProgram("git", args);
    if (status !== 0) throw new Error(`git ${args.join(" ")} ended with ${status}:\n${output}`);
    return stdout.trimEnd();
  }

  gsd(...args) {
    return this.git("gsd", ...args);
  }

  tryGsd(...args) {
    return this.runProgram("git", ["gsd", ...args]);
  }

  /** Runs `git gsd` and returns the result. Throws if it exits with status 0. */
  expectGsdFailure(...args) {
    const result = this.tryGsd(...args);
    if (result.status === 0) throw new Error(`gsd ${args.join(" ")} succeeded:\n${result.output}`);
    return result;
  }

  runGsdJson(command, ...args) {
    return JSON.parse(this.gsd(command, "--json", ...args));
  }

  /** Runs `capture` and returns the id of the new capture. */
  addCapture(text) {
    return this.runGsdJson("capture", "--", text).id;
  }

  /** Runs `steer` and returns the id of the new override. */
  addOverride(...args) {
    return this.runGsdJson("steer", ...args).id;
  }

  getPath(file) {
    return resolve(this.dir, file);
  }

  read(file) {
    return fs.readFileSync(this.getPath(file), "utf8");
  }

  hasPath(file) {
    return fs.existsSync(this.getPath(file));
  }

  write(file, content, mode?) {
    fs.mkdirSync(dirname(this.getPath(file)), { recursive: true });
    fs.writeFileSync(this.getPath(file), content, { mode });
  }

  editFile(file, transform) {
    this.write(file, transform(this.read(file)));
  }

  removePath(file) {
    fs.rmSync(this.getPath(file), { recursive: true });
  }

  /** Commits all changes, and returns the output of git and its hooks. */
  commitAll(message = "work") {
    this.git("add", "-A");
    const { status, output } = this.runProgram("git", [
      "commit",
      "-q",
      "--allow-empty",
      "-m",
      message,
    ]);
    if (status !== 0) throw new Error(`git commit ended with ${status}:\n${output}`);
    return output;
  }

  withDirectory(directory) {
    return new Sandbox(this.getPath(directory), this.env);
  }

  withEnv(env) {
    return new Sandbox(this.dir, { ...this.env, ...env });
  }

  /** Adds a worktree on a new branch. */
  addWorktree(branch) {
    const dir = join(createTempDirectory(), "worktree");
    this.git("worktree", "add", "-q", "-b", branch, dir);
    return this.withDirectory(dir);
  }

  /** Clones this repository as another user. */
  cloneAsUser(name = "Other User") {
    const clone = new Sandbox(createTempDirectory(), createUserEnvironment(name));
    clone.git("clone", "-q", this.dir, ".");
    return clone;
  }
}

function createTemplate({ plan, init, commit }) {
  const repo = new Sandbox(createTempDirectory(), createUserEnvironment());
  repo.git("init", "-q", ...init);
  if (plan) {
    repo.runProgram("cp", ["-R", plan, ".gsd"]);
    repo.runProgram("chmod", ["-R", "u+w", ".gsd"]);
  }
  if (commit) repo.commitAll("start");
  return repo.dir;
}

/** Template directories by their options. git-gsd never ran in one: no clone id, no absolute path. */
const templates = new Map();

function copyTemplate(options) {
  const template = templates.getOrInsertComputed(JSON.stringify(options), () =>
    createTemplate(options),
  );
  const repo = new Sandbox(createTempDirectory(), createUserEnvironment());
  fs.cpSync(template, repo.dir, { recursive: true, verbatimSymlinks: true });
  // The copied index holds the template's inodes and times, so plumbing would report changes.
  if (options.plan && options.commit) repo.git("update-index", "--refresh");
  return repo;
}

/**
 * Creates a repository, with one commit unless `commit` is false. `plan` is a directory to copy to
 * `.gsd`; `init` holds arguments for `git init`.
 */
export function createTempRepo({ plan = "", files = {}, init = [], commit = true } = {}) {
  const hasFiles = Object.keys(files).length > 0;
  const repo = copyTemplate({ plan, init, commit: commit && !hasFiles });
  for (const [file, content] of Object.entries(files)) repo.write(file, content);
  if (commit && hasFiles) repo.commitAll("start");
  return repo;
}

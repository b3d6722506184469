import * as fs from "node:fs";
import { expect } from "chai";
import isomorphicGit from "isomorphic-git";
import { createTempDirectory, createTempRepo } from "./sandbox.ts";

export const LEDGER_REF = "refs/gsd/ledger";

export const getLedgerTip = (repo) =>
  repo.runProgram("git", ["rev-parse", "-q", "--verify", LEDGER_REF]).stdout.trim();

export const listEntryTexts = (repo) =>
  repo
    .runGsdJson("list", "--all")
    .map(({ text }) => text)
    .sort();

/** Returns a bare remote, followed by one clone of it for each of `userNames`. */
export function createClonesWithRemote(userNames, options = {}) {
  const source = createTempRepo(options);
  const remote = source.withDirectory(createTempDirectory());
  remote.git("clone", "-q", "--bare", source.dir, ".");
  return [remote, ...userNames.map((name) => remote.cloneAsUser(name))];
}

/** Returns the ledger path and content of the entry `id`. */
export function readEntryFile(repo, id) {
  const paths = repo.git("ls-tree", "-r", "--name-only", LEDGER_REF).split("\n");
  const path = paths.find((candidate) => candidate.endsWith(`/${id}.md`));
  return { path, content: `${repo.git("show", `${LEDGER_REF}:${path}`)}\n` };
}

/**
 * Commits `files` to the ledger with `git fast-import`. An `undefined` content deletes the file.
 */
export function commitLedgerFiles(repo, files, timestampSeconds = 1700000000) {
  const changes = Object.entries(files).map(([path, content]) =>
    content === undefined
      ? `D ${path}\n`
      : `M 100644 inline ${path}\ndata ${Buffer.byteLength(content)}\n${content}\n`,
  );
  const parentLine = getLedgerTip(repo) ? `from ${getLedgerTip(repo)}\n` : "";
  const input = `commit ${LEDGER_REF}\ncommitter X <x@example.com> ${timestampSeconds} +0000\ndata 7\nby hand\n${parentLine}${changes.join("")}\n`;
  const { status, stderr } = repo.runProgram("git", ["fast-import", "--quiet"], { input });
  expect(status, stderr).to.equal(0);
}

export function expectCleanFsck(repo) {
  const { status, stdout, stderr } = repo.runProgram("git", ["fsck", "--strict", "--no-dangling"]);
  expect({ status, stdout }, stderr).to.deep.equal({ status: 0, stdout: "" });
}

/**
 * Asserts that isomorphic-git, which shares no code with git, reads the same files from the ledger.
 */
export async function expectSameInIsomorphicGit(repo) {
  const gitdir = repo.git("rev-parse", "--path-format=absolute", "--git-common-dir");
  const store = { fs, gitdir, cache: {} };
  const oid = await isomorphicGit.resolveRef({ ...store, ref: LEDGER_REF });
  const actualFiles = [];
  for (const filepath of await isomorphicGit.listFiles({ ...store, ref: oid })) {
    const { blob } = await isomorphicGit.readBlob({ ...store, oid, filepath });
    actualFiles.push(`${(await isomorphicGit.hashBlob({ object: blob })).oid} ${filepath}`);
  }
  const expectedFiles = repo
    .git("ls-tree", "-r", "--format=%(objectname) %(path)", LEDGER_REF)
    .split("\n");
  expect(actualFiles).to.have.members(expectedFiles);
}

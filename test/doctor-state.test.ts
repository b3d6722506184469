import { readdirSync } from "node:fs";
import { expect } from "chai";
import { NESTED_PLAN } from "./support/hooks.ts";
import { createTempRepo } from "./support/sandbox.ts";

const WORKTREE_FILES = ["unit.json", "baseline", "begun.json", "told.json", "triaged.json"];
const JSON_FILES = [
  ...WORKTREE_FILES,
  ...["landing.json", "stop-reason.json", "patches/0123abcd", "originals/0123abcd.json"],
  ...["jobs/triage-captures.failed.json", "jobs/rewrite-docs-0123abcd.ready.0123abcd.json"],
];

const runDoctor = (repo, ...args) => JSON.parse(repo.tryGsd("doctor", "--json", ...args).stdout);
const getErrors = (repo) => runDoctor(repo).findings.filter(({ level }) => level === "error");
const getDamagedPaths = (repo) =>
  getErrors(repo).map(({ message }) => message.split(" is damaged")[0]);

/** Creates a repository with a claimed unit, a saved patch and the records of `init`. */
function createRepoWithState() {
  const repo = createTempRepo({ plan: NESTED_PLAN });
  repo.gsd("init", "--no-agent-files");
  repo.gsd("triage", repo.addCapture("the list endpoint needs pagination"), "--as", "inject");
  repo.gsd("next");
  return repo;
}

describe("damaged state files", () => {
  for (const content of ["", '{"unit":', "null\n", "{}\n", "[null]\n", '{"unit":{},"sizes":1}\n']) {
    it(`are moved aside by doctor --fix when they hold ${JSON.stringify(content)}`, () => {
      const repo = createTempRepo();
      repo.addWorktree("other");
      const namesByDirectory = [
        [repo.getPath(".git/gsd"), JSON_FILES],
        [repo.getPath(".git/worktrees/worktree/gsd"), WORKTREE_FILES],
      ] as const;
      const paths = namesByDirectory.flatMap(([directory, names]) =>
        names.map((name) => `${directory}/${name}`),
      );
      for (const path of paths) repo.write(path, content);
      expect(getDamagedPaths(repo)).to.have.members(paths);

      expect(runDoctor(repo, "--fix").fixed).to.have.length(paths.length);
      expect(getErrors(repo)).to.deep.equal([]);
      for (const [directory, names] of namesByDirectory) {
        const backups = readdirSync(`${directory}/damaged`).map((name) =>
          repo.read(`${directory}/damaged/${name}`),
        );
        expect(backups).to.deep.equal(names.map(() => content));
      }
    });

    it(`crash no command when they hold ${JSON.stringify(content)}`, () => {
      const repo = createRepoWithState();
      const savedFiles = ["patches", "originals"].flatMap((directory) =>
        readdirSync(repo.getPath(`.git/gsd/${directory}`)).map((name) => `${directory}/${name}`),
      );
      for (const name of [...JSON_FILES, ...savedFiles]) repo.write(`.git/gsd/${name}`, content);

      expect(repo.expectGsdFailure("done").stderr).to.include("git gsd next");
      for (const command of ["status", "passport", "triage", "next", "undo", "uninstall"])
        expect(repo.tryGsd(command), command).to.include({ status: 0 });
    });
  }

  it("include a truncated baseline or patch, but no valid or unknown file", () => {
    const repo = createRepoWithState();
    repo.write(".git/gsd/unknown.json", "{");
    repo.write(".git/gsd/begun.json", JSON.stringify({ key: "execute-task", newField: 1 }));
    expect(getErrors(repo)).to.deep.equal([]);

    const [patch] = readdirSync(repo.getPath(".git/gsd/patches"));
    const paths = ["baseline", `patches/${patch}`].map((name) => repo.getPath(`.git/gsd/${name}`));
    for (const path of paths) repo.editFile(path, (text) => text.slice(0, -10));
    expect(getDamagedPaths(repo)).to.deep.equal(paths);
    expect(repo.expectGsdFailure("done").stderr)
      .to.include("baseline is damaged")
      .and.include("doctor --fix");
    expect(repo.gsd("doctor", "--fix")).to.include("its unit is no longer claimed");
    expect(repo.gsd("next")).to.include("M002/S02/T02");
  });

  it("include the clone id, the synced remotes, the tips and the agents' hook script", () => {
    const repo = createTempRepo();
    repo.gsd("init");
    const id = repo.addCapture("keep me");
    for (const name of ["gsd-clone-id", "gsd-remotes", "gsd/tips", "gsd/agent-guard"])
      repo.write(`.git/${name}`, "\0\0\0");
    expect(getErrors(repo).filter(({ fixable }) => fixable)).to.have.length(4);

    expect(repo.gsd("doctor", "--fix")).to.include("takes a new id").and.include("All is well.");
    expect(repo.runGsdJson("show", id).text).to.equal("keep me");
  });
});

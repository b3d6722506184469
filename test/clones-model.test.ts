import { expect } from "chai";
import * as fc from "fast-check";
import { CLASSIFICATIONS } from "../src/model/constants.ts";
import {
  expectCleanFsck,
  expectSameInIsomorphicGit,
  createClonesWithRemote,
  getLedgerTip,
} from "./support/ledgers.ts";
import { getFixturePlanPath } from "./support/plans.ts";
import { PROPERTY_TIMEOUT_MS, getPropertyOptions } from "./support/properties.ts";
import { SLICE_PLAN } from "./support/recipe-plan.ts";

const REDACTED_TEXT = "[redacted]";

/* The model of a ledger is a map from id to text. Clones are 0 to 2, and the remote is 3. */

const REMOTE_INDEX = 3;

/**
 * Returns an arbitrary command that one clone runs. `entryIndex` selects one of that clone's
 * entries.
 */
const createCommandArbitrary = (name, action, ...extraArbitraries) =>
  fc.tuple(fc.nat(2), fc.nat(5), ...extraArbitraries).map(([cloneIndex, entryIndex, ...rest]) => ({
    check: () => true,
    toString: () => `${name}(${[cloneIndex, entryIndex, ...rest].join()})`,
    run(model, repos) {
      const ledger = model.ledgers[cloneIndex];
      const selectId = (prefix = "") => {
        const ids = [...ledger.keys()].filter((id) => id.startsWith(prefix));
        return ids[entryIndex % ids.length] ?? "CAP-00000000";
      };
      action({ model, ledger, repo: repos[cloneIndex], selectId }, ...rest);
      expectMatchesModel(ledger, repos[cloneIndex]);
    },
  }));

/**
 * Runs a command that the entry's state may forbid. A failure must have a hint other than `git gsd
 * doctor`.
 */
function tryCommand(repo, ...args) {
  const { status, stderr } = repo.tryGsd(...args);
  if (status !== 0) expect(stderr).to.match(/^hint: (?!run `git gsd doctor)/m);
}

const createWriteCommandArbitrary = (command) =>
  createCommandArbitrary(command, ({ model, ledger, repo }) => {
    const text = `thought number ${model.writeCount++}`;
    ledger.set(repo.runGsdJson(command, text).id, text);
  });

function syncClone({ model, ledger, repo }) {
  repo.gsd("sync");
  const remote = model.ledgers[REMOTE_INDEX];
  for (const [id, text] of [...ledger, ...remote]) {
    for (const side of [ledger, remote]) if (side.get(id) !== REDACTED_TEXT) side.set(id, text);
  }
}

function redactEntry({ model, ledger, repo, selectId }) {
  const id = selectId();
  if (!ledger.has(id)) return;
  const { erased } = repo.runGsdJson("redact", "--yes", id);
  expect(erased).to.equal(!model.ledgers[REMOTE_INDEX].has(id));
  if (!erased) return void ledger.set(id, REDACTED_TEXT);
  expect(repo.git("log", "-p", "--reflog", "gsd/ledger")).not.to.include(`${ledger.get(id)}\n`);
  ledger.delete(id);
}

const triageArbitrary = createCommandArbitrary(
  "triage",
  ({ repo, selectId }, classification) =>
    tryCommand(repo, "triage", selectId("CAP"), "--as", classification),
  fc.constantFrom("inject", "inject", ...CLASSIFICATIONS),
);

const COMMAND_ARBITRARIES = [
  createWriteCommandArbitrary("capture"),
  createWriteCommandArbitrary("steer"),
  triageArbitrary,
  triageArbitrary,
  triageArbitrary,
  createCommandArbitrary("sync", syncClone),
  createCommandArbitrary("sync", syncClone),
  createCommandArbitrary("sync", syncClone),
  createCommandArbitrary("undo", ({ repo, selectId }) => tryCommand(repo, "undo", selectId("CAP"))),
  createCommandArbitrary("withdraw", ({ repo, selectId }) =>
    tryCommand(repo, "steer", "--withdraw", selectId("OVR")),
  ),
  createCommandArbitrary("apply", ({ repo }) => tryCommand(repo, "apply")),
  createCommandArbitrary("redact", redactEntry),
];

function expectMatchesModel(ledger, repo) {
  const actualEntries = repo.runGsdJson("list", "--all").map(({ id, text }) => [id, text]);
  expect(Object.fromEntries(actualEntries)).to.deep.equal(Object.fromEntries(ledger));
  const injectedIds = repo.read(SLICE_PLAN).match(/(?<=Injected from capture )CAP-\w+/g) ?? [];
  expect(injectedIds, "each capture is injected once").to.deep.equal([...new Set(injectedIds)]);
}

describe("three clones", function () {
  this.timeout(PROPERTY_TIMEOUT_MS);

  it("keep every acknowledged entry, converge, and resolve nothing twice", async () => {
    const sequenceArbitrary = fc.commands(COMMAND_ARBITRARIES, { maxCommands: 30, size: "max" });
    const property = fc.property(sequenceArbitrary, async (commands) => {
      const [, ...repos] = createClonesWithRemote(["Ada", "Ben", "Cy"], {
        plan: getFixturePlanPath("nested"),
      });
      const model = { writeCount: 0, ledgers: [new Map(), new Map(), new Map(), new Map()] };
      const syncClones = (...cloneIndexes) =>
        cloneIndexes.forEach((cloneIndex) =>
          syncClone({ model, ledger: model.ledgers[cloneIndex], repo: repos[cloneIndex] }),
        );
      // Two clones start with a common capture, so that conflicting changes are likely.
      model.ledgers[0].set(repos[0].addCapture("a shared thought"), "a shared thought");
      syncClones(0, 1);

      fc.modelRun(() => ({ model, real: repos }), commands);

      syncClones(0, 1, 2, 0, 1);
      expect(new Set(repos.map(getLedgerTip)).size).to.equal(1);
      for (const repo of repos) {
        expectMatchesModel(model.ledgers[REMOTE_INDEX], repo);
        expectCleanFsck(repo);
      }
      await expectSameInIsomorphicGit(repos[2]);
    });
    await fc.assert(property, { ...getPropertyOptions(2), endOnFailure: true });
  });
});

// The mocha configuration of `npm test`. A plain `npx mocha FILE` stays serial, so `.only` works.
import { globSync } from "node:fs";
import { availableParallelism } from "node:os";
import serialConfig from "../.mocharc.json" with { type: "json" };

/** These start first, so that no worker runs a long file alone at the end. Longest first. */
const SLOWEST_FILES = [
  ...["faults", "id-collisions", "hook-managers", "agents/rewrite", "export-in-place", "sync"],
  ...[
    "plan-transaction",
    "doctor",
    "next-done",
    "agents/auto",
    "steer",
    "triage",
    "quoted-markers",
  ],
  ...["repositories", "capture", "redact-copies", "spool", "doctor-state", "clones-model"],
  ...["reconcile", "passport", "agents/auto-files", "plan/merge-driver", "init", "hook-script"],
  ...["agents/triage", "undo", "storage"],
].map((name) => `test/${name}.test.ts`);

function getRank(file) {
  const index = SLOWEST_FILES.indexOf(file);
  return index === -1 ? SLOWEST_FILES.length : index;
}

export default {
  ...serialConfig,
  parallel: true,
  // More workers than cores, because tests also wait for fsync, locks and background processes.
  jobs: availableParallelism() + 2,
  require: ["test/support/parallel-setup.ts"],
  spec: globSync("test/**/*.test.ts").sort((left, right) => getRank(left) - getRank(right)),
};

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { ScratchDirectory } from "./scratch-directory.ts";
import { runFootprintSuite } from "./suites/footprint.ts";
import { runLedgerSuite } from "./suites/ledger.ts";
import { runPeerSuite } from "./suites/peers.ts";
import { runPlanSuite } from "./suites/plan.ts";

/* usage: npm run bench -- [--rounds N] [--largest N] [ledger] [plan] [footprint] [peers] */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "15" },
    largest: { type: "string", default: "100000" },
  },
});
const [roundCount, maxEntryCount] = [Number(values.rounds), Number(values.largest)];

const SUITES: Record<string, () => Promise<string>> = {
  ledger: () =>
    runLedgerSuite(roundCount, [maxEntryCount / 100, maxEntryCount / 10, maxEntryCount]),
  plan: () => runPlanSuite(roundCount),
  footprint: () => runFootprintSuite(maxEntryCount),
  peers: () => runPeerSuite(roundCount),
};

const gitVersion = new ScratchDirectory().runGit("--version").trim();
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}, ${gitVersion}, ${roundCount} rounds\n`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  const runSuite = SUITES[name];
  if (!runSuite)
    throw new Error(`unknown suite '${name}': expected one of ${Object.keys(SUITES).join(", ")}`);
  console.log(await runSuite());
}

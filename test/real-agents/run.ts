// Runs the scenarios in this directory against the real agents, with no network and no credentials.
// Arguments are passed to mocha: `npm run test:agents -- --grep codex`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { PROJECT_ROOT } from "../support/sandbox.ts";
import { createTimeoutError } from "../support/timeouts.ts";
import { INSTALL_DIRECTORY, TEST_PATH, installAgents } from "./support/install.ts";

const RUN_TIMEOUT_MS = 60 * 60_000;

/** Runs Node in a network namespace that has only loopback, with a new home and environment. */
function runIsolated(args) {
  const home = mkdtempSync(join(INSTALL_DIRECTORY, "home-"));
  const { status, error } = spawnSync(
    which.sync("unshare"),
    [
      process.getuid() === 0 ? "-n" : "-rn",
      ...["sh", "-c", '"$0" link set lo up && exec node "$@"'],
      which.sync("ip", { path: `${process.env.PATH}:/usr/sbin:/sbin` }),
      ...args,
    ],
    {
      cwd: PROJECT_ROOT,
      stdio: "inherit",
      env: { PATH: TEST_PATH, HOME: home, TMPDIR: home },
      timeout: RUN_TIMEOUT_MS,
      killSignal: "SIGKILL",
    },
  );
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  if (error?.code === "ETIMEDOUT")
    throw createTimeoutError(RUN_TIMEOUT_MS, `\`node ${args.join(" ")}\` to exit`);
  return status ?? 1;
}

installAgents(runIsolated);
const scenarios = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts") && file !== "run.ts")
  .map((file) => join(import.meta.dirname, file));
process.exitCode = runIsolated([
  "node_modules/mocha/bin/mocha.js",
  ...["--reporter", "spec", ...scenarios, ...process.argv.slice(2)],
]);

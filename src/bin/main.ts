import { dirname, join } from "node:path";
import { runCli } from "../cli/main.ts";
import { createTerminalOutput } from "../cli/output.ts";

// Each read of `process.env` calls into the runtime, so it is copied once.
const env = { ...process.env };
const context = {
  cwd: process.cwd(),
  env,
  out: createTerminalOutput(env),
  packageDir: dirname(__dirname),
  bin: join(__dirname, "git-gsd.cjs"),
};

void runCli(context, process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});

// Call `process.exit()` when the event loop is empty, to skip V8 heap teardown.
process.on("beforeExit", () => process.exit());

import { createTempDirectory } from "./sandbox.ts";
import { WAIT_TIMEOUT_MS } from "./timeouts.ts";

const NODE_PRELOAD = `
const fs = require("node:fs");
const { NODE_OPTIONS, ...env } = process.env;
let steps = 0;
for (const name of ["exists", "stat", "lstat", "readdir", "readFile", "writeFile", "mkdir", "rm", "rmdir"]) {
  const real = fs[name + "Sync"];
  fs[name + "Sync"] = (path, ...rest) => {
    if (String(path).includes(env.PATH_SUBSTRING) && ++steps === Number(env.INJECTION_STEP)) {
      require("node:child_process").execSync(env.CONCURRENT_COMMAND, { env, timeout: ${WAIT_TIMEOUT_MS}, killSignal: "SIGKILL" });
      fs.writeFileSync(env.INJECTION_MARKER, "");
    }
    return real(path, ...rest);
  };
}`;

/**
 * Yields `repo` once for each file operation of a command on a path that contains `pathSubstring`.
 * The shell command `concurrentCommand` runs just before that operation.
 */
export function* injectConcurrentWriteAtEachStep(repo, pathSubstring, concurrentCommand) {
  const toolsDirectory = repo.withDirectory(createTempDirectory());
  toolsDirectory.write("preload.cjs", NODE_PRELOAD);
  for (let step = 1; ; step++) {
    yield repo.withEnv({
      NODE_OPTIONS: `--require ${toolsDirectory.getPath("preload.cjs")}`,
      PATH_SUBSTRING: pathSubstring,
      CONCURRENT_COMMAND: concurrentCommand,
      INJECTION_STEP: String(step),
      INJECTION_MARKER: toolsDirectory.getPath(`ran-${step}`),
    });
    if (toolsDirectory.hasPath(`ran-${step}`)) continue;
    if (step === 1) throw new Error(`the command never looked at ${pathSubstring}`);
    return;
  }
}

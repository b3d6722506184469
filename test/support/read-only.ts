import { Sandbox } from "./sandbox.ts";

/**
 * Root bypasses file permissions unless it drops CAP_DAC_OVERRIDE, which requires `setpriv` from
 * util-linux.
 */
const UNPRIVILEGED_COMMAND_PREFIX =
  process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] : ["env"];

/**
 * Runs `callback` with a writable work tree and a read-only git directory, as in an agent's
 * sandbox.
 */
export function withReadOnlyGit(repo, callback) {
  const gitDir = repo.git("rev-parse", "--path-format=absolute", "--git-common-dir");
  const restrictedRepo = new Sandbox(repo.dir, repo.env);
  const [wrapper, ...wrapperArgs] = UNPRIVILEGED_COMMAND_PREFIX;
  restrictedRepo.runProgram = (program, args = [], runOptions = {}) =>
    repo.runProgram(wrapper, [...wrapperArgs, program, ...args], runOptions);
  repo.runProgram("chmod", ["-R", "a-w", gitDir]);
  try {
    return callback(restrictedRepo);
  } finally {
    repo.runProgram("chmod", ["-R", "u+w", gitDir]);
  }
}

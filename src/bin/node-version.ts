/* Part of the entry point, so it may use only APIs that old versions of Node have. */

/** The minimum in `engines.node` of package.json, such as `26` or `26.2`. The build defines it. */
declare const MIN_NODE_VERSION: string;

/**
 * Commands that git or an agent runs, with their exit code on an unsupported Node. A failure of
 * `merge-file` makes the merge driver run `git merge-file`; success would drop the other side.
 */
const HOOK_EXIT_CODES = new Map([
  ["hook", 0],
  ["agent-hook", 0],
  ["agent-guard", 0],
  ["merge-file", 1],
]);

export function isNodeSupported(): boolean {
  const actualParts = process.versions.node.split(".");
  const differences = MIN_NODE_VERSION.split(".").map(
    (part, index) => parseInt(actualParts[index] ?? "0") - Number(part),
  );
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}

/** Prints the required and the running version of Node, and sets the exit code for `commandName`. */
export function reportUnsupportedNode(commandName = ""): void {
  const hookExitCode = HOOK_EXIT_CODES.get(commandName);
  // The git hooks run the Node that `init` recorded, regardless of PATH.
  const nextStep = commandName === "hook" ? ", then run `git gsd init`" : "";
  process.stderr.write(
    `${hookExitCode === undefined ? "error" : "warning"}: git-gsd requires Node ${MIN_NODE_VERSION} or later, ` +
      `but ${process.execPath} is Node ${process.versions.node}\n` +
      `hint: install Node ${MIN_NODE_VERSION} and put it first on the PATH${nextStep}\n`,
  );
  process.exitCode = hookExitCode ?? 1;
}

/** Returns the command that `init` registered for the Claude Code hook `event`. */
export const getHookCommand = (repo, event) =>
  JSON.parse(repo.read(".claude/settings.json")).hooks[event].at(-1).hooks[0].command;

/**
 * Runs the hook `command` with `payload` on stdin and returns its `additionalContext`. Throws on a
 * nonzero exit status or any stderr output.
 */
export function runAgentHook(repo, command, payload = {}, env = {}) {
  const input = JSON.stringify({ session_id: "session-1", ...payload });
  const { status, stdout, stderr } = repo.runProgram("sh", ["-c", command], { input, env });
  if (status !== 0 || stderr) throw new Error(`the hook ended with ${status}: ${stderr}`);
  return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
}

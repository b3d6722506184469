import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { isSystemError } from "./errors.ts";
import type { ProcessContext } from "./process-context.ts";
import { buildShellArgv } from "./shell.ts";

export interface ProcessResult {
  /** Undefined if a signal terminated the process. */
  status?: number;
  signal?: string;
  /** The last `MAX_OUTPUT_BYTES` of each stream. */
  stdout: string;
  stderr: string;
}

const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;
export const GRACE_PERIOD_SECONDS = 2;

/** The exit statuses of `sh` for a program that is not executable or not found. */
const CANNOT_EXECUTE_STATUSES = [126, 127];

export const isStartFailure = ({ status }: ProcessResult): boolean =>
  CANNOT_EXECUTE_STATUSES.includes(status ?? 0);

/**
 * Starts a watchdog in the same process group, then execs the program. File descriptor 3 closes
 * when git-gsd exits for any reason, and the watchdog then kills the group, so no agent runs on
 * without a timeout.
 */
const WATCHDOG_SCRIPT = `
( (trap '' TERM; read _ <&3; kill -TERM 0; sleep ${GRACE_PERIOD_SECONDS}; kill -KILL 0) >/dev/null 2>&1 & )
exec "$@" 3<&-`;

/**
 * Runs `argv` detached from the terminal until it exits or `abortSignal` fires, then terminates the
 * processes that it started.
 */
export async function runSupervisedProcess(
  { cwd, env }: ProcessContext,
  argv: string[],
  input: string,
  abortSignal: AbortSignal,
): Promise<ProcessResult> {
  const [shell, ...shellArgs] = buildShellArgv(WATCHDOG_SCRIPT, "sh", ...argv);
  const child = spawn(shell, shellArgs, {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const pid = child.pid as number;
  const [exitEvent, closeEvent] = [once(child, "exit"), once(child, "close")];
  const [getStdout, getStderr] = [collectStreamTail(child.stdout), collectStreamTail(child.stderr)];
  // Ignore EPIPE: the program may exit without reading its input.
  child.stdin.on("error", () => undefined).end(input);

  if (!abortSignal.aborted) await Promise.race([exitEvent, once(abortSignal, "abort")]);
  const groupIds = abortSignal.aborted ? listDescendantGroupIds(pid) : [pid];
  signalProcessGroups(groupIds, "SIGTERM");
  await waitWithGracePeriod(exitEvent);
  signalProcessGroups(groupIds, "SIGKILL");
  // A daemon that left the process tree can hold the pipes open indefinitely.
  await waitWithGracePeriod(closeEvent);
  for (const stream of child.stdio) stream?.destroy();

  const [status, signal] = [child.exitCode ?? undefined, child.signalCode ?? undefined];
  return { status, signal, stdout: getStdout(), stderr: getStderr() };
}

const waitWithGracePeriod = (event: Promise<unknown>): Promise<unknown> =>
  Promise.race([event, sleep(GRACE_PERIOD_SECONDS * 1000, undefined, { ref: false })]);

function collectStreamTail(stream: Readable): () => string {
  let chunks: Buffer[] = [];
  let byteCount = 0;
  const getTail = (): Buffer => Buffer.concat(chunks).subarray(-MAX_OUTPUT_BYTES);
  stream.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    byteCount += chunk.length;
    if (byteCount > 2 * MAX_OUTPUT_BYTES) [chunks, byteCount] = [[getTail()], MAX_OUTPUT_BYTES];
  });
  return () => getTail().toString();
}

/**
 * Returns the process groups of `leaderPid` and its descendants. Agents run each shell command in a
 * new group, which a signal to their own group does not reach.
 */
function listDescendantGroupIds(leaderPid: number): number[] {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="]);
  const processes = Array.from(String(stdout).matchAll(/(\d+) +(\d+) +(\d+)/g), (row) => ({
    pid: Number(row[1]),
    parentPid: Number(row[2]),
    groupId: Number(row[3]),
  }));
  const processTree = new Set(processes.filter(({ groupId }) => groupId === leaderPid));
  for (const { pid } of processTree) {
    for (const child of processes.filter(({ parentPid }) => parentPid === pid))
      processTree.add(child);
  }
  return [...new Set([leaderPid, ...Array.from(processTree, ({ groupId }) => groupId)])];
}

function signalProcessGroups(groupIds: number[], signal: NodeJS.Signals): void {
  for (const groupId of groupIds) {
    try {
      process.kill(-groupId, signal);
    } catch (error) {
      if (!isSystemError(error, "ESRCH", "EPERM")) throw error;
    }
  }
}

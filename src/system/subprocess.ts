import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { isSystemError } from "./errors.ts";
import type { ProcessContext } from "./process-context.ts";
import { buildShellArgv, type Argv } from "./shell.ts";

export interface SubprocessOptions {
  input?: string | Buffer;
  /** The process is killed, and ENOBUFS is thrown, if its output exceeds this size. */
  maxBytes?: number;
}

export interface SubprocessResult {
  /** The exit status, or -1 if a signal terminated the process. */
  status: number;
  stdout: Buffer;
  stderr: string;
}

/** Runs `argv` until it exits. Throws a system error if it cannot be started. */
export function runSubprocess(
  context: ProcessContext,
  argv: Argv,
  options: SubprocessOptions = {},
): SubprocessResult {
  const { status, outputs, stderr } = spawnWithOutputs(context, argv, options, 0);
  return { status, stdout: outputs[0] as Buffer, stderr };
}

/** Like `runSubprocess`, but does not block the event loop. */
export async function runSubprocessAsync(
  { cwd, env }: ProcessContext,
  argv: Argv,
  input = "",
): Promise<SubprocessResult> {
  const [program, ...args] = ensureEndOfInput(env, argv, input);
  const child = spawn(program, args, { cwd, env, stdio: [getStdinMode(input), "pipe", "pipe"] });
  await once(child, "spawn");
  // Ignore EPIPE: the program may exit without reading its input.
  child.stdin?.on("error", () => undefined).end(input);
  const [stdoutChunks, stderrChunks] = [collectChunks(child.stdout), collectChunks(child.stderr)];
  await once(child, "close");
  return {
    status: child.exitCode ?? -1,
    stdout: Buffer.concat(stdoutChunks),
    stderr: Buffer.concat(stderrChunks).toString(),
  };
}

/**
 * Runs the shell `commands` concurrently and returns the stdout of each; only the first reads
 * `input`. Forking Node costs more than a short command, so one shell forks them all. `status` is 0
 * only if all succeed.
 */
export function runShellBatch(
  context: ProcessContext,
  [firstCommand, ...otherCommands]: string[],
  input: string,
): { status: number; outputs: Buffer[]; stderr: string } {
  const script = [
    ...otherCommands.map((command, index) => `${command} >&${index + 3} & job${index}=$!`),
    [firstCommand, ...otherCommands.map((_, index) => `wait $job${index}`)].join(" && "),
  ].join("\n");
  return spawnWithOutputs(context, buildShellArgv(script), { input }, otherCommands.length);
}

/** Runs the shell `command` with `input`, and with the stdout and stderr of this process. */
export function pipeToShellCommand(env: NodeJS.ProcessEnv, command: string, input: string): void {
  const [program, ...args] = buildShellArgv(command);
  spawnSync(program, args, { env, input, stdio: ["pipe", "inherit", "inherit"] });
}

/**
 * Starts `argv` detached from the terminal and the caller's stdio, and does not wait for it. A
 * failure to start is ignored, so use it only for work that a later command starts again.
 */
export function spawnDetached({ cwd, env }: ProcessContext, [program, ...args]: Argv): void {
  spawn(program, args, { cwd, env, detached: true, stdio: "ignore" })
    .on("error", () => undefined)
    .unref();
}

/** `outputs` holds stdout, then `extraOutputCount` file descriptors from 3. */
function spawnWithOutputs(
  { cwd, env }: ProcessContext,
  argv: Argv,
  { input = "", maxBytes = Infinity }: SubprocessOptions,
  extraOutputCount: number,
): { status: number; outputs: Buffer[]; stderr: string } {
  const [program, ...args] = ensureEndOfInput(env, argv, input);
  const { error, status, output } = spawnSync(program, args, {
    cwd,
    env,
    input: input.length > 0 ? input : undefined,
    stdio: [getStdinMode(input), ...Array<"pipe">(2 + extraOutputCount).fill("pipe")],
    maxBuffer: maxBytes,
  });
  // Any other error with output only means that the process exited before it had read its input.
  if (error && (!output || isSystemError(error, "ENOBUFS"))) throw error;
  const [, stdout, stderr, ...extraOutputs] = output as Buffer[];
  return {
    status: status ?? -1,
    outputs: [stdout as Buffer, ...extraOutputs],
    stderr: String(stderr),
  };
}

const getStdinMode = (input: string | Buffer): "pipe" | "ignore" =>
  input.length > 0 ? "pipe" : "ignore";

/**
 * Node closes a child's stdin with shutdown(2), which Codex's sandbox forbids along with the
 * network. There `head` has to signal EOF, or the program would block indefinitely.
 */
const ensureEndOfInput = (env: NodeJS.ProcessEnv, argv: Argv, input: string | Buffer): Argv =>
  input.length > 0 && env.CODEX_SANDBOX_NETWORK_DISABLED
    ? buildShellArgv(`head -c ${Buffer.byteLength(input)} | "$0" "$@"`, ...argv)
    : argv;

/** Returns an array that receives each chunk of `stream` as it arrives. */
function collectChunks(stream: Readable | null): Buffer[] {
  const chunks: Buffer[] = [];
  stream?.on("data", (chunk: Buffer) => chunks.push(chunk));
  return chunks;
}

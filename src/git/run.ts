import { GsdError, isSystemError } from "../system/errors.ts";
import type { ProcessContext } from "../system/process-context.ts";
import {
  runShellBatch,
  runSubprocess,
  runSubprocessAsync,
  type SubprocessOptions,
  type SubprocessResult,
} from "../system/subprocess.ts";
import { quoteShellWord } from "../system/text.ts";
import { createGitError } from "./failures.ts";

export interface GitRunOptions extends SubprocessOptions {
  env?: NodeJS.ProcessEnv;
}

/** Runs git and returns its exit status and output. A non-zero status does not throw. */
export function tryRunGit(
  context: ProcessContext,
  args: string[],
  options: GitRunOptions = {},
): SubprocessResult {
  try {
    return runSubprocess(createGitContext(context, options.env), ["git", ...args], options);
  } catch (error) {
    throw convertSpawnError(error);
  }
}

/** Runs git and returns its stdout. Throws `git-failed` or `no-repository` on a non-zero status. */
export const runGitForBytes = (
  context: ProcessContext,
  args: string[],
  options?: GitRunOptions,
): Buffer => requireSuccess(tryRunGit(context, args, options)).stdout;

/** Like `runGitForBytes`, but returns text without the trailing newline. */
export const runGit = (context: ProcessContext, args: string[], options?: GitRunOptions): string =>
  decodeOutput(runGitForBytes(context, args, options));

/** Returns the NUL-terminated fields that git prints when `args` include `-z`. */
export const runGitForFields = (
  context: ProcessContext,
  args: string[],
  options?: GitRunOptions,
): string[] => runGit(context, args, options).split("\0").slice(0, -1);

/** Like `runGit`, but does not block the event loop, so timers fire while git waits for the user. */
export async function runGitAsync(context: ProcessContext, args: string[]): Promise<string> {
  try {
    const result = await runSubprocessAsync(createGitContext(context), ["git", ...args]);
    return decodeOutput(requireSuccess(result).stdout);
  } catch (error) {
    throw convertSpawnError(error);
  }
}

/** Runs the shell `commands` like `runShellBatch`, and throws like `runGit` if one fails. */
export function runGitBatch(context: ProcessContext, commands: string[], input: string): Buffer[] {
  try {
    return requireSuccess(runShellBatch(createGitContext(context), commands, input)).outputs;
  } catch (error) {
    throw convertSpawnError(error);
  }
}

export const formatGitCommand = (args: string[]): string =>
  `git ${args.map(quoteShellWord).join(" ")}`;

/** Disables translation, because failures are classified by git's English messages. */
const createGitContext = (
  { cwd, env }: ProcessContext,
  extraEnv?: NodeJS.ProcessEnv,
): ProcessContext => ({ cwd, env: { ...env, ...extraEnv, LC_ALL: "C" } });

const decodeOutput = (stdout: Buffer): string => stdout.toString().replace(/\n$/, "");

function requireSuccess<Result extends { status: number; stderr: string }>(result: Result): Result {
  if (result.status !== 0) throw createGitError(result.stderr);
  return result;
}

/** Converts a system error from starting git or reading its output. Returns others unchanged. */
function convertSpawnError(error: unknown): unknown {
  if (isSystemError(error, "ENOBUFS")) {
    return new GsdError({
      code: "too-much-output",
      message: "git output exceeded the size limit",
      hint: "run `git fsck` to look for the cause",
    });
  }
  const isSpawnError = error instanceof Error && "syscall" in error;
  return isSpawnError ? createGitError(error.message) : error;
}

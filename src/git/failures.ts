import { GsdError } from "../system/errors.ts";
import { findGitHint } from "./error-hints.ts";
import { stripUrlCredentials } from "./url-credentials.ts";

/* Converts git's stderr, which is always in English, to errors and typed reasons. */

/** Returns the line of `stderr` that names the cause, without its `fatal:` or `error:` prefix. */
function extractErrorCause(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => line.trim() !== "");
  const cause = lines.find((line) => /^(fatal|error): /.test(line)) ?? lines[0];
  return cause?.replace(/^(fatal|error): /, "") ?? "it was interrupted";
}

export function createGitError(stderr: string): GsdError {
  if (stderr.includes("not a git repository")) {
    return new GsdError({
      code: "no-repository",
      message: "not inside a git repository",
      hint: "change to a repository, or create one with `git init`",
    });
  }
  const gitHint = findGitHint(stderr);
  return new GsdError({
    code: "git-failed",
    data: { hasRemedy: gitHint !== undefined },
    message: `git failed: ${extractErrorCause(stderr)}`,
    hint: gitHint ?? "run `git gsd doctor` to look for the cause",
  });
}

/** A failed write of objects or of a local ref. */
export interface WriteFailure {
  /** `ref-locked` is the lock of one ref, and `reftable-locked` the lock of all refs. */
  reason: "ref-moved" | "damaged" | "ref-locked" | "reftable-locked" | "other";
  /** Git's description, in one line. */
  cause: string;
  isAccessDenied: boolean;
  /** For `createGitError`, not for display: it can contain credentials. */
  stderr: string;
}

export function parseWriteFailure(stderr: string): WriteFailure {
  const cause = extractErrorCause(stderr);
  const isAccessDenied = /read-only|permission|not permitted/i.test(cause);
  return { reason: classifyWriteFailure(stderr), cause, isAccessDenied, stderr };
}

function classifyWriteFailure(stderr: string): WriteFailure["reason"] {
  if (/does not contain|but expected|reference already exists/.test(stderr)) return "ref-moved";
  if (/reference broken|missing commits|Not a (valid )?commit|corrupt|load tree/i.test(stderr))
    return "damaged";
  if (/\.lock': File exists/.test(stderr)) return "ref-locked";
  return /cannot lock references|data is locked/.test(stderr) ? "reftable-locked" : "other";
}

/** A failed fetch or push. */
export interface TransferFailure {
  direction: "fetch" | "push";
  /**
   * `missing-ref`: the remote lacks the ref to fetch. `ref-contention`: git could not lock the
   * destination ref, which is local for a fetch and remote for a push.
   */
  reason: "missing-ref" | "ref-contention" | "other";
  /** The remote was reached, and the update of the ref was rejected. */
  isRejected: boolean;
  /** Git's description, in one line and without credentials. */
  cause: string;
  /** The other lines that the remote or ssh printed, without credentials. */
  remoteMessages: string[];
  /** For `parseWriteFailure`, not for display: it can contain credentials. */
  stderr: string;
}

export function parseTransferFailure(
  direction: TransferFailure["direction"],
  stderr: string,
): TransferFailure {
  const lines = stripUrlCredentials(stderr)
    .split(/[\r\n]+/)
    .filter((line) => !/\d+% \(|^(remote: )?(Enumerating|Total|Delta|To |hint:)/.test(line));
  const rejection = lines.map((line) => /^ ! \[.*?\((.*)\)\s*$/.exec(line)?.[1]).find(Boolean);
  const cause = rejection ?? extractErrorCause(lines.join("\n"));
  return {
    direction,
    reason: classifyTransferFailure(direction, stderr),
    isRejected: rejection !== undefined,
    cause,
    remoteMessages: lines.filter(
      (line) => /^(remote|ssh): +\S/.test(line) && !line.includes(cause),
    ),
    stderr,
  };
}

function classifyTransferFailure(
  direction: TransferFailure["direction"],
  stderr: string,
): TransferFailure["reason"] {
  // Each server implementation has its own message for a locked ref.
  if (direction === "push") return /\block(ed)?\b/.test(stderr) ? "ref-contention" : "other";
  if (stderr.includes("couldn't find remote ref ")) return "missing-ref";
  return /cannot lock ref|but expected/.test(stderr) ? "ref-contention" : "other";
}

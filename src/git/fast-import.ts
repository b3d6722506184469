import type { ProcessContext } from "../system/process-context.ts";
import { buildConfigArgs, DISABLE_HOOKS_SETTING } from "./config-args.ts";
import { parseWriteFailure, type WriteFailure } from "./failures.ts";
import type { GitIdentity } from "./repo.ts";
import { tryRunGit } from "./run.ts";

export interface NewCommit {
  message: string;
  /** The new content of each path; `undefined` deletes it. */
  files: Map<string, string | undefined>;
}

export interface AppendRequest {
  /** If undefined, the commits are written and no ref is updated. */
  ref?: string;
  /** The parent of the first commit, with its committer time in seconds. */
  parent?: { commit: string; time: number };
  /** A second parent for the first commit. */
  merge?: string;
  author: GitIdentity;
  commits: NewCommit[];
}

export interface AppendedCommit {
  commit: string;
  time: number;
}

export type AppendResult = AppendedCommit | { failure: WriteFailure };

/** Each fast-import commit needs a ref, but git does not write a ref that is reset to empty. */
export const PLACEHOLDER_REF = "refs/gsd/none";
export const RESET_PLACEHOLDER_REF = `reset ${PLACEHOLDER_REF}\n\n`;

/**
 * Zlib allocates and frees memory for each object. These settings stop glibc from returning it to
 * the kernel each time.
 */
const MALLOC_TUNING_ENV = { MALLOC_TRIM_THRESHOLD_: "16000000", MALLOC_TOP_PAD_: "1000000" };

/** Git unpacks a pack of up to 100 objects, and one file adds at most eight objects. */
const MAX_UNPACKED_FILES = 12;

/**
 * Writes `request.commits` and updates `request.ref` in one process. Under the ref's lock, git
 * updates it only if the new tip descends from its current value (compare-and-swap). All data is
 * flushed to disk on return.
 */
export function appendCommits(context: ProcessContext, request: AppendRequest): AppendResult {
  const { stream, time } = formatFastImportStream(request);
  const options = { input: stream, env: MALLOC_TUNING_ENV };
  const { status, stdout, stderr } = tryRunGit(context, buildFastImportArgs(request), options);
  return status === 0
    ? { commit: stdout.toString().trim(), time }
    : { failure: parseWriteFailure(stderr) };
}

function buildFastImportArgs({ commits }: AppendRequest): string[] {
  const fileCount = commits.reduce((sum, { files }) => sum + files.size, 0);
  const isSmall = fileCount <= MAX_UNPACKED_FILES;
  const settings = [
    // A small pack is unpacked at once, so only its loose objects need fsync and compression.
    `core.fsync=${isSmall ? "-pack" : "pack,pack-metadata"},loose-object,reference`,
    "core.fsyncMethod=fsync",
    `fastimport.unpackLimit=${isSmall ? 1000 : 0}`,
    ...(isSmall ? ["pack.compression=0"] : []),
    "core.logAllRefUpdates=always",
    DISABLE_HOOKS_SETTING,
  ];
  return [
    ...buildConfigArgs(settings),
    "fast-import",
    "--quiet",
    "--done",
    ...(isSmall ? ["--depth=0"] : []),
  ];
}

function formatFastImportStream({ ref, parent, merge, author, commits }: AppendRequest): {
  stream: string;
  time: number;
} {
  const now = new Date();
  const seconds = Math.floor(now.getTime() / 1000);
  const formatSignature = (time: number): string =>
    `${author.name} <${author.email}> ${time} ${formatTimezoneOffset(now)}`;
  // Git's ancestry check walks all commits of equal date, so each commit gets a later one.
  const firstTime = Math.max(seconds, (parent?.time ?? 0) + 1);

  const parts = commits.flatMap(({ message, files }, index) => [
    `commit ${ref ?? PLACEHOLDER_REF}\nmark :1\nauthor ${formatSignature(seconds)}\n`,
    `committer ${formatSignature(firstTime + index)}\n${formatDataCommand(`${message}\n`)}`,
    index === 0 && parent ? `from ${parent.commit}\n` : "",
    index === 0 && merge ? `merge ${merge}\n` : "",
    ...formatFileCommands(files),
    "\n",
  ]);
  return {
    stream: parts.join("") + (ref ? "" : RESET_PLACEHOLDER_REF) + "get-mark :1\ndone\n",
    time: firstTime + commits.length - 1,
  };
}

export const formatDataCommand = (text: string): string =>
  `data ${Buffer.byteLength(text)}\n${text}\n`;

export const formatFileCommands = (files: NewCommit["files"]): string[] =>
  Array.from(files, ([path, content]) =>
    content === undefined
      ? `D ${quotePath(path)}\n`
      : `M 100644 inline ${quotePath(path)}\n${formatDataCommand(content)}`,
  );

/** A line feed in `path` would end the command, so such a path needs C-style quoting. */
const quotePath = (path: string): string =>
  path.includes("\n") ? `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"` : path;

function formatTimezoneOffset(date: Date): string {
  const minutes = Math.abs(date.getTimezoneOffset());
  const digits = String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0");
  return `${date.getTimezoneOffset() > 0 ? "-" : "+"}${digits}`;
}

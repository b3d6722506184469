import type { ProcessContext } from "../system/process-context.ts";
import { quoteShellWord } from "../system/text.ts";
import { formatGitCommand, runGit, runGitForBytes, runGitForFields } from "./run.ts";

export interface GitObject {
  oid: string;
  type: string;
  content: Buffer;
  /** Set only in the output of a `buildTreeBatchCommand` command. */
  path?: string;
}

export interface TreeFile {
  mode: string;
  oid: string;
  path: string;
}

export const CAT_FILE_BATCH_ARGS = ["cat-file", "--batch", "--buffer"];

export const formatBatchInput = (names: string[]): string =>
  names.map((name) => `${name}\n`).join("");

/**
 * Returns a shell command that prints, in `cat-file --batch` format, each file under `treePaths` in
 * `revision` and then `revision` itself. That last object is omitted if `ls-tree` fails.
 */
export function buildTreeBatchCommand(revision: string, treePaths: string[]): string {
  const listArgs = [
    "ls-tree",
    "-r",
    "--full-tree",
    "--format=%(objectname) %(path)",
    revision,
    "--",
    ...treePaths,
  ];
  const readArgs = [
    "cat-file",
    "--buffer",
    "--batch=%(objectname) %(objecttype) %(objectsize) %(rest)",
  ];
  return `{ ${formatGitCommand(listArgs)} 2>/dev/null && echo ${quoteShellWord(revision)}; } | ${formatGitCommand(readArgs)}`;
}

/** Parses the output of `cat-file --batch`. A missing object is returned as undefined. */
export function parseBatchOutput(output: Buffer): (GitObject | undefined)[] {
  const objects: (GitObject | undefined)[] = [];
  for (let offset = 0; offset < output.length;) {
    const lineEnd = output.indexOf("\n", offset);
    const [, oid, type, size, path] =
      /^([0-9a-f]+) (\w+) (\d+)(?: (.*))?$/.exec(output.toString("latin1", offset, lineEnd)) ?? [];
    offset = lineEnd + 1;
    if (oid && type) {
      objects.push({ oid, type, path, content: output.subarray(offset, offset + Number(size)) });
      offset += Number(size) + 1;
    } else {
      objects.push(undefined);
    }
  }
  return objects;
}

/** Reads the objects `names`, such as `HEAD:README.md`, in one process. */
export const readObjects = (context: ProcessContext, names: string[]): (GitObject | undefined)[] =>
  names.length === 0
    ? []
    : parseBatchOutput(
        runGitForBytes(context, CAT_FILE_BATCH_ARGS, { input: formatBatchInput(names) }),
      );

const OBJECT_BATCH_SIZE = 5000;

/** Yields each of `files` with its object. Reads in batches, to bound memory use. */
export function* streamFileObjects<File extends { oid: string }>(
  context: ProcessContext,
  files: File[],
): Generator<[File, GitObject | undefined]> {
  for (let start = 0; start < files.length; start += OBJECT_BATCH_SIZE) {
    const batch = files.slice(start, start + OBJECT_BATCH_SIZE);
    const objects = readObjects(
      context,
      batch.map(({ oid }) => oid),
    );
    for (const [index, file] of batch.entries()) yield [file, objects[index]];
  }
}

/** Returns the files of the tree-ish `tree` at or under `paths`, or all if `paths` is empty. */
export function listTreeFiles(context: ProcessContext, tree: string, paths: string[]): TreeFile[] {
  return runGitForFields(context, ["ls-tree", "-r", "-z", "--full-tree", tree, "--", ...paths]).map(
    (line) => {
      const tabIndex = line.indexOf("\t");
      const [mode = "", , oid = ""] = line.slice(0, tabIndex).split(" ");
      return { mode, oid, path: line.slice(tabIndex + 1) };
    },
  );
}

/** Returns the size in bytes of each of `oids`, or `NaN` for a missing object. */
export function readObjectSizes(context: ProcessContext, oids: string[]): number[] {
  if (oids.length === 0) return [];
  const args = ["cat-file", "--buffer", "--batch-check=%(objectsize)"];
  return runGit(context, args, { input: formatBatchInput(oids) })
    .split("\n")
    .map(Number);
}

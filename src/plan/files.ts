import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { posix } from "node:path";
import { getSystemErrorReason, GsdError, isSystemError } from "../system/errors.ts";

/** A plan's files, on disk or in memory. Paths are relative to `.gsd`, which is "", and use `/`. */
export interface PlanFiles {
  /** Returns the entry names in `directory`, or an empty array if it does not exist. */
  list(directory: string): string[];
  read(path: string): string | undefined;
}

/** The content of every plan file, by path. Files from disk are decoded only on demand. */
export type PlanSnapshot = Readonly<Record<string, string | Buffer>>;

/** A change to one file. An undefined `before` or `after` means that the file does not exist. */
export interface PlanEdit {
  path: string;
  before?: string;
  after?: string;
}

/**
 * Case-insensitive index of each directory listing, cached because all tasks of a slice search the
 * same directory.
 */
const LISTING_INDEX_CACHE = new WeakMap<string[], Map<string, string[]>>();
const DECODED_TEXT_CACHE = new WeakMap<Buffer, string>();
const MISSING_FILE_CODES = ["ENOENT", "ENOTDIR"];
const RUNTIME_DIRECTORY_PATTERN =
  /^(worktrees|activity|runtime|journal|exec|parallel|forensics|backups)$/i;

/**
 * Returns the files under `planDirectory`. Reads are cached: create a new instance after writes.
 */
export function createDiskFiles(planDirectory: string): PlanFiles {
  const listDirectory = (directory: string): string[] =>
    tryFileOperation(directory, () => readdirSync(`${planDirectory}/${directory}`).sort()) ?? [];
  const readFile = (path: string): string | undefined =>
    tryFileOperation(path, () => readFileSync(`${planDirectory}/${path}`, "utf8"));
  return {
    list: memoizeByKey(listDirectory),
    read: memoizeByKey((path) => validateText(path, readFile(path))),
  };
}

/**
 * Reads every plan file under `planDirectory`. A non-text file is rejected only when its text is
 * requested, since it may not belong to the plan. An unchanged file shares its buffer with
 * `previousSnapshot`, so it is decoded once.
 */
export function takeSnapshot(
  planDirectory: string | undefined,
  previousSnapshot: PlanSnapshot = {},
): PlanSnapshot {
  const snapshot: Record<string, Buffer> = {};
  if (planDirectory === undefined) return snapshot;
  const resolveRealPath = (path: string): string | undefined =>
    tryFileOperation(path, () => realpathSync.native(`${planDirectory}/${path}`));
  // `ancestorPaths` detects symlink cycles.
  const visitDirectory = (
    directory: string,
    realPath: string | undefined,
    ancestorPaths: string[],
  ): void => {
    if (realPath === undefined || ancestorPaths.includes(realPath)) return;
    const entries = tryFileOperation(directory, () =>
      readdirSync(realPath, { withFileTypes: true }),
    );
    for (const entry of entries ?? []) {
      const { name } = entry;
      const [path, absolutePath] = [joinPlanPath(directory, name), `${realPath}/${name}`];
      if (name.startsWith(".") || name === "node_modules" || RUNTIME_DIRECTORY_PATTERN.test(path))
        continue;
      const isLink = entry.isSymbolicLink();
      const stats = isLink
        ? tryFileOperation(path, () => statSync(absolutePath), [...MISSING_FILE_CODES, "ELOOP"])
        : entry;
      if (stats?.isDirectory())
        visitDirectory(path, isLink ? resolveRealPath(path) : absolutePath, [
          ...ancestorPaths,
          realPath,
        ]);
      if (!stats?.isFile() || !/\.(md|json)$/i.test(name)) continue;
      const bytes = tryFileOperation(path, () => readFileSync(absolutePath));
      const previousContent = previousSnapshot[path];
      if (bytes)
        snapshot[path] =
          previousContent instanceof Buffer && previousContent.equals(bytes)
            ? previousContent
            : bytes;
    }
  };
  visitDirectory("", resolveRealPath(""), []);
  return snapshot;
}

export function createSnapshotFiles(snapshot: PlanSnapshot): PlanFiles {
  const directories = groupNamesByDirectory(Object.keys(snapshot));
  return {
    list: memoizeByKey((directory) => [...(directories.get(directory) ?? [])].sort()),
    read: memoizeByKey((path) => validateText(path, decodeContent(snapshot[path]))),
  };
}

/** Returns a view of `files` with `edits` applied. The last edit to a path wins. */
export function overlayEdits(files: PlanFiles, edits: PlanEdit[]): PlanFiles {
  const texts = new Map(edits.map(({ path, after }) => [path, after]));
  const addedNames = groupNamesByDirectory(
    [...texts.keys()].filter((path) => texts.get(path) !== undefined),
  );
  const isRemoved = (path: string): boolean => texts.has(path) && texts.get(path) === undefined;
  return {
    list: memoizeByKey((directory) =>
      [...new Set([...files.list(directory), ...(addedNames.get(directory) ?? [])])]
        .filter((name) => !isRemoved(joinPlanPath(directory, name)))
        .sort(),
    ),
    read: (path) => (texts.has(path) ? validateText(path, texts.get(path)) : files.read(path)),
  };
}

export function applySnapshotEdits(snapshot: PlanSnapshot, edits: PlanEdit[]): PlanSnapshot {
  const texts = [
    ...Object.entries(snapshot),
    ...edits.map(({ path, after }) => [path, after] as const),
  ];
  return Object.fromEntries(
    [...new Map(texts)].flatMap(([path, text]) => (text === undefined ? [] : [[path, text]])),
  );
}

export const listChangedPlanPaths = (before: PlanSnapshot, after: PlanSnapshot): string[] =>
  Object.keys({ ...before, ...after })
    .filter((path) => !isSameContent(before[path], after[path]))
    .sort();

export const diffSnapshots = (
  before: PlanSnapshot,
  after: PlanSnapshot,
  paths = listChangedPlanPaths(before, after),
): PlanEdit[] =>
  paths.map((path) =>
    createPlanEdit(path, decodeContent(before[path]), decodeContent(after[path])),
  );

const isSameContent = (a?: string | Buffer, b?: string | Buffer): boolean =>
  a === b ||
  (a instanceof Buffer && b instanceof Buffer
    ? a.equals(b)
    : decodeContent(a) === decodeContent(b));

const decodeContent = (content?: string | Buffer): string | undefined =>
  typeof content === "object" ? DECODED_TEXT_CACHE.getOrInsertComputed(content, String) : content;

export const createPlanEdit = (path: string, before?: string, after?: string): PlanEdit => ({
  path,
  ...(before !== undefined && { before }),
  ...(after !== undefined && { after }),
});

export const invertEdits = (edits: PlanEdit[]): PlanEdit[] =>
  edits.map(({ path, before, after }) => createPlanEdit(path, after, before)).reverse();

/** Joins `names` onto `directory`, using the actual letter case of each segment that exists. */
export const resolvePathCase = (files: PlanFiles, directory: string, ...names: string[]): string =>
  names.reduce(
    (parent, name) => joinPlanPath(parent, findActualName(files, parent, name) ?? name),
    directory,
  );

/** Returns true if `path` exists. Does not read the file. */
export function hasFile(files: PlanFiles, path: string): boolean {
  const { dir: directory, base: name } = posix.parse(path);
  return findActualName(files, directory, name) === name;
}

function findActualName(files: PlanFiles, directory: string, name: string): string | undefined {
  const index = LISTING_INDEX_CACHE.getOrInsertComputed(files.list(directory), groupByLowerCase);
  const caseVariants = index.get(name.toLowerCase());
  return caseVariants?.includes(name) ? name : caseVariants?.[0];
}

const groupByLowerCase = (names: string[]): Map<string, string[]> =>
  Map.groupBy(names, (name) => name.toLowerCase());

/**
 * Returns `text`, or throws `unreadable-plan` if it has a NUL or CR-only line endings. Like git,
 * checks only the first 8000 characters.
 */
function validateText(path: string, text: string | undefined): string | undefined {
  const prefix = text?.slice(0, 8000) ?? "";
  if (prefix.includes("\0"))
    throw createUnreadablePlanError(path, "it is binary or UTF-16, not UTF-8 text");
  if (!prefix.includes("\n") && /\r./.test(prefix))
    throw createUnreadablePlanError(path, "its lines end in CR alone, not in LF or CRLF");
  return text;
}

const joinPlanPath = (directory: string, name: string): string =>
  directory ? `${directory}/${name}` : name;

function groupNamesByDirectory(paths: string[]): Map<string, Set<string>> {
  const directories = new Map<string, Set<string>>();
  for (const path of paths) {
    let directory = "";
    for (const name of path.split("/")) {
      directories.getOrInsertComputed(directory, () => new Set()).add(name);
      directory = joinPlanPath(directory, name);
    }
  }
  return directories;
}

function memoizeByKey<T>(compute: (key: string) => T): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => cache.getOrInsertComputed(key, compute);
}

function tryFileOperation<T>(
  path: string,
  operation: () => T,
  ignoredCodes = MISSING_FILE_CODES,
): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (isSystemError(error, ...ignoredCodes)) return undefined;
    throw createUnreadablePlanError(path, getSystemErrorReason(error));
  }
}

const createUnreadablePlanError = (path: string, cause: string): GsdError =>
  new GsdError({
    code: "unreadable-plan",
    message: `cannot read .gsd/${path}: ${cause}`,
    hint: "make it readable, and save plan files as UTF-8",
  });

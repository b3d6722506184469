import { readObjects, type GitObject } from "../git/objects.ts";
import { isRefBroken } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import type { Entry } from "../model/entry.ts";
import { GsdError } from "../system/errors.ts";
import { FORMAT_VERSION, LEDGER_REF, VERSION_PATH } from "./layout.ts";

/** The ledger at one commit, with a read cache. Later writes are not visible through it. */
export interface LedgerSnapshot {
  repo: Repo;
  /** Undefined if the ledger is empty. */
  commit?: string;
  /** The commit's committer time, in seconds. */
  time: number;
  /** Cached file contents by path; `undefined` for a path known to be absent. */
  files: Map<string, string | undefined>;
  /** The cached file paths of each tree. */
  trees: Map<string, string[]>;
  /** Cached parsed entries by path. */
  entries: Map<string, Entry>;
}

/** Returns the names of the objects that `parseLedgerSnapshot` needs in order to cache `paths`. */
export const listSnapshotObjectNames = (paths: string[], revision = LEDGER_REF): string[] => [
  revision,
  ...[VERSION_PATH, ...paths].map((path) => `${revision}:${path}`),
];

export function parseLedgerSnapshot(
  repo: Repo,
  paths: string[],
  objects: (GitObject | undefined)[],
): LedgerSnapshot {
  const [commit, version, ...files] = objects;
  const snapshot: LedgerSnapshot = {
    repo,
    time: 0,
    files: new Map(),
    trees: new Map(),
    entries: new Map(),
  };
  if (!commit) return snapshot;
  if (commit.type !== "commit") throw createDamagedLedgerError(`${LEDGER_REF} is not a commit`);
  assertSupportedVersion(version?.content.toString().trim());
  paths.forEach((path, index) => snapshot.files.set(path, files[index]?.content.toString()));
  const time = /^committer .* (\d+) [+-]\d{4}$/m.exec(commit.content.toString())?.[1];
  return { ...snapshot, commit: commit.oid, time: Number(time ?? 0) };
}

/** Reads the ledger at `revision`, with the files at `paths` cached. */
export function readLedgerSnapshot(
  repo: Repo,
  paths: string[] = [],
  revision = LEDGER_REF,
): LedgerSnapshot {
  return parseLedgerSnapshot(
    repo,
    paths,
    readObjects(repo, listSnapshotObjectNames(paths, revision)),
  );
}

/** Caches `files` in `snapshot` as the complete content of `trees`. */
export function cacheTreeFiles(
  snapshot: LedgerSnapshot,
  trees: string[],
  files: [path: string, content?: Buffer][],
): void {
  for (const [path, content] of files) snapshot.files.set(path, content?.toString());
  const paths = files.map(([path]) => path);
  for (const tree of trees)
    snapshot.trees.set(
      tree,
      paths.filter((path) => path.startsWith(`${tree}/`)),
    );
}

/**
 * Caches `objects`, the output of `buildTreeBatchCommand`, unless the ref moved during the read or
 * an object is missing.
 */
export function cachePrefetchedTrees(
  snapshot: LedgerSnapshot,
  trees: string[],
  objects: (GitObject | undefined)[],
): void {
  if (!snapshot.commit || objects.at(-1)?.oid !== snapshot.commit || objects.includes(undefined))
    return;
  cacheTreeFiles(
    snapshot,
    trees,
    objects.slice(0, -1).map((object) => [object?.path ?? "", object?.content]),
  );
}

/**
 * Returns the snapshot of `newTip`, the commit that applied `writtenFiles` to `snapshot`. Reuses the
 * cache and spawns no process.
 */
export function advanceSnapshot(
  snapshot: LedgerSnapshot,
  newTip: Pick<LedgerSnapshot, "commit" | "time">,
  writtenFiles: Map<string, string | undefined>,
): LedgerSnapshot {
  const presentPaths = [...writtenFiles.keys()].filter(
    (path) => writtenFiles.get(path) !== undefined,
  );
  const updateListing = (tree: string, paths: string[]): string[] => [
    ...paths.filter((path) => !writtenFiles.has(path)),
    ...presentPaths.filter((path) => path.startsWith(`${tree}/`)),
  ];
  return {
    repo: snapshot.repo,
    ...newTip,
    files: new Map([...snapshot.files, ...writtenFiles]),
    trees: new Map(
      Array.from(snapshot.trees, ([tree, paths]) => [tree, updateListing(tree, paths)]),
    ),
    entries: new Map([...snapshot.entries].filter(([path]) => !writtenFiles.has(path))),
  };
}

/**
 * Throws `damaged-ledger` if the snapshot is empty because the ref is broken. `cat-file` reports a
 * broken ref and a missing ref alike.
 */
export function assertLedgerRefNotBroken({ repo, commit }: LedgerSnapshot): void {
  if (!commit && isRefBroken(repo, LEDGER_REF))
    throw createDamagedLedgerError(`${LEDGER_REF} points to no commit`);
}

/** Returns the content of each of `paths`, reading the uncached ones in one process. */
export function readLedgerFiles(
  { repo, commit, files }: LedgerSnapshot,
  paths: string[],
): (string | undefined)[] {
  const uncachedPaths = commit ? paths.filter((path) => !files.has(path)) : [];
  const objects = readObjects(
    repo,
    uncachedPaths.map((path) => `${commit}:${path}`),
  );
  uncachedPaths.forEach((path, index) => files.set(path, objects[index]?.content.toString()));
  return paths.map((path) => files.get(path));
}

function assertSupportedVersion(version: string | undefined): void {
  if (version === String(FORMAT_VERSION)) return;
  if (!(Number(version) > FORMAT_VERSION))
    throw createDamagedLedgerError("it has no valid format version");
  throw new GsdError({
    code: "newer-ledger",
    message: `the ledger has format version ${version}, newer than the ${FORMAT_VERSION} that this git-gsd reads`,
    hint: "upgrade git-gsd; nothing was changed",
  });
}

export const createDamagedLedgerError = (cause: string): GsdError =>
  new GsdError({
    code: "damaged-ledger",
    message: `the ledger is damaged: ${cause}`,
    hint: "run `git gsd doctor --fix` to restore it",
  });

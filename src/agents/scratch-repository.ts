import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { initIsolatedRepository, readIsolatedHead } from "../git/isolated-repository.ts";
import { takeSnapshot, type PlanSnapshot } from "../plan/files.ts";
import { withTempDirectory } from "../system/temp-directory.ts";

/** The state of a scratch repository after the agent has run. */
export interface ScratchRepositoryResult {
  plan: PlanSnapshot;
  /** Paths outside `.gsd`, and symlinks in it, relative to the repository root. */
  strayPaths: string[];
  /** The agent created commits. They are discarded, but their edits are in `plan`. */
  hasCommits: boolean;
}

/** Runs `work` in a temporary repository that contains only a copy of `plan`. */
export const withScratchRepository = (
  plan: PlanSnapshot,
  work: (rootDirectory: string) => Promise<unknown>,
): Promise<ScratchRepositoryResult> =>
  withTempDirectory(async (rootDirectory) => {
    const planDirectory = join(rootDirectory, ".gsd");
    fs.mkdirSync(planDirectory);
    for (const [path, text] of Object.entries(plan)) {
      fs.mkdirSync(dirname(join(planDirectory, path)), { recursive: true });
      fs.writeFileSync(join(planDirectory, path), text);
    }
    const initialCommit = await initIsolatedRepository(
      rootDirectory,
      ".gsd",
      "Add the plan baseline",
    );

    await work(rootDirectory);

    const strayPaths = listStrayPaths(rootDirectory);
    const head = (await readIsolatedHead(rootDirectory)) ?? initialCommit;
    return {
      strayPaths,
      // A symlink could make any of the user's files appear to be a plan file.
      plan: strayPaths.length > 0 ? plan : takeSnapshot(planDirectory),
      hasCommits: head !== initialCommit,
    };
  });

function listStrayPaths(rootDirectory: string): string[] {
  const readEntries = (directory: string): fs.Dirent[] =>
    fs.existsSync(directory) ? fs.readdirSync(directory, { withFileTypes: true }) : [];
  const listSymlinks = (directory: string): string[] =>
    readEntries(directory).flatMap((entry) => {
      const path = join(directory, entry.name);
      if (entry.isDirectory()) return listSymlinks(path);
      return entry.isSymbolicLink() ? [relative(rootDirectory, path)] : [];
    });
  return readEntries(rootDirectory).flatMap((entry) => {
    if (entry.name === ".gsd")
      return entry.isDirectory() ? listSymlinks(join(rootDirectory, ".gsd")) : [".gsd"];
    // Agents keep their own state in hidden files.
    if (entry.name.startsWith(".")) return [];
    return [entry.isDirectory() ? `${entry.name}/` : entry.name];
  });
}

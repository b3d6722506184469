import { join } from "node:path";
import {
  PROJECT_ROOT,
  Sandbox,
  createUserEnvironment,
  createTempDirectory,
} from "../support/sandbox.ts";
import { findFilesContaining } from "../support/search.ts";

export const FIXTURE_DIRECTORY = join(PROJECT_ROOT, "fixtures/upgrades");

/** Placeholders for the absolute paths that git and git-gsd store. */
export const PLACEHOLDERS = { root: "@ROOT@", bin: "@BIN@", node: "@NODE@" };

export function replaceInFiles(sandbox, replacements) {
  for (const [oldText, newText] of replacements) {
    for (const path of findFilesContaining(sandbox, oldText, "."))
      sandbox.editFile(path, (content) => content.replaceAll(oldText, newText));
  }
}

/** Extracts `archive` so that its hooks run the current build, as after an in-place upgrade. */
export function extractFixture(archive) {
  const root = new Sandbox(createTempDirectory(), createUserEnvironment());
  root.runProgram("tar", ["--no-same-owner", "-xzf", join(FIXTURE_DIRECTORY, archive)]);
  replaceInFiles(root, [
    [PLACEHOLDERS.root, root.dir],
    [PLACEHOLDERS.bin, join(PROJECT_ROOT, "dist/git-gsd.cjs")],
    [PLACEHOLDERS.node, process.execPath],
  ]);
  return root;
}

import { existsSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { isPathTracked } from "../../git/tracked.ts";
import { HOOK_SCRIPTS_DIRECTORY } from "../../system/local-state.ts";
import { createBlockFile, HASH_MARKERS } from "../managed-files/managed-block.ts";
import {
  installManagedFile,
  type InstallAction,
  type ManagedFile,
} from "../managed-files/managed-file.ts";
import { createHookFile, HOOK_SCRIPT_CALL, readScriptText } from "./hook-file.ts";
import { getInstallPath, GIT_HOOK_NAMES, writeInstallFile } from "./hook-script.ts";
import { getHookPath, isHuskyRunner, type HooksDirectory } from "./hooks-directory.ts";

/*
 * A relative `core.hooksPath` resolves to a different directory in each worktree, which lacks the
 * git-gsd hooks on another branch or where husky was never installed. Such a worktree gets
 * git-ignored fallback scripts: it stays clean, and a merge or husky can overwrite them.
 */

const listHookPaths = ({ owner, path }: HooksDirectory): string[] =>
  GIT_HOOK_NAMES.map((hook) => join(relative(owner.cwd, path), hook));

export const createIgnoreFile = ({ owner, path }: HooksDirectory): ManagedFile =>
  createBlockFile({
    path: join(relative(owner.cwd, path), ".gitignore"),
    markers: HASH_MARKERS,
    lines: [".gitignore", ...GIT_HOOK_NAMES].map((name) => `/${name}`),
  });

/** For husky's runners, which persist across a switch to a branch whose scripts lack the call. */
const HUSKY_RUNNER_CALL = `grep -qs ${HOOK_SCRIPTS_DIRECTORY}/ "\${0%/*}/../\${0##*/}" || { ${HOOK_SCRIPT_CALL}; }`;

export function installFallbackScripts(hooksDirectory: HooksDirectory): InstallAction[] {
  const { owner } = hooksDirectory;
  const gitignoreFile = createIgnoreFile(hooksDirectory);
  if (isPathTracked(owner, gitignoreFile.path)) return [];
  const scripts = GIT_HOOK_NAMES.flatMap((hook) => {
    const hookPath = getHookPath(hooksDirectory, hook);
    const path = relative(owner.cwd, hookPath);
    if (isPathTracked(owner, path)) return [];
    if (!existsSync(hookPath)) return createHookFile(path);
    return isHuskyRunner(hookPath) ? createHookFile(path, HUSKY_RUNNER_CALL) : [];
  });
  const isAllIgnored = readScriptText(join(owner.cwd, gitignoreFile.path)).trim() === "*";
  const files = scripts.length === 0 || isAllIgnored ? scripts : [gitignoreFile, ...scripts];
  return files.flatMap((file) => installManagedFile(owner, file) ?? []);
}

export const listFallbackFiles = (hooksDirectory: HooksDirectory): ManagedFile[] =>
  isPathTracked(hooksDirectory.owner, createIgnoreFile(hooksDirectory).path)
    ? []
    : [
        createIgnoreFile(hooksDirectory),
        ...listHookPaths(hooksDirectory).map((path) => createHookFile(path)),
      ];

/** Saves `files` as templates, which the hook script copies into a new worktree that lacks them. */
export function saveFallbackTemplates(repo: Repo, files: ManagedFile[]): void {
  rmSync(getInstallPath(repo, "stand-ins"), { recursive: true, force: true });
  for (const file of files) {
    writeInstallFile(
      repo,
      join("stand-ins", file.path),
      file.addManagedContent(undefined),
      file.mode,
    );
  }
}

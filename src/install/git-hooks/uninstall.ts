import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { listWorktreeGitDirs } from "../../git/worktrees.ts";
import { HOOK_SCRIPTS_DIRECTORY } from "../../system/local-state.ts";
import {
  uninstallManagedFile,
  type InstallAction,
  type ManagedFile,
} from "../managed-files/managed-file.ts";
import {
  isManagedContentCommitted,
  relativizeActionPaths,
  toWorktreeRelativePath,
} from "../worktrees.ts";
import { uninstallConfigHooks } from "./config-hooks.ts";
import { createIgnoreFile } from "./fallback-scripts.ts";
import { createHookFile } from "./hook-file.ts";
import { GIT_HOOK_NAMES } from "./hook-script.ts";
import {
  getHookPath,
  getUserHookPath,
  readHooksDirectories,
  type HooksDirectory,
} from "./hooks-directory.ts";
import { createExcludeFile } from "./install.ts";
import { findLocalRcSettingFile, listLefthookArtifacts } from "./lefthook.ts";
import { unwrapHooks } from "./wrapper.ts";

/** Blocks committed on other branches remain, and do nothing without the hook script. */
export function uninstallGitHooks(repo: Repo): InstallAction[] {
  for (const gitDir of listWorktreeGitDirs(repo).reverse()) {
    rmSync(join(gitDir, HOOK_SCRIPTS_DIRECTORY), { recursive: true, force: true });
  }
  const hooksDirectories = readHooksDirectories(repo);
  const [currentHooksDirectory] = hooksDirectories;
  // A hook manager installed later overrides the default hooks directory, which still contains the
  // hooks.
  const defaultHooksDirectory: HooksDirectory = {
    ...currentHooksDirectory,
    owner: repo,
    kind: "private",
    path: join(repo.commonDir, "hooks"),
  };
  return [
    ...uninstallConfigHooks(repo),
    ...[defaultHooksDirectory, ...hooksDirectories].flatMap((hooksDirectory) =>
      uninstallFromDirectory(
        repo,
        hooksDirectory,
        hooksDirectory.owner === currentHooksDirectory.owner,
      ),
    ),
    ...hooksDirectories.flatMap(({ worktree }) =>
      uninstallFiles(repo, worktree, [findLocalRcSettingFile(worktree) ?? []].flat()),
    ),
    ...uninstallFiles(repo, repo, [createExcludeFile(repo)]),
  ];
}

function uninstallFromDirectory(
  repo: Repo,
  hooksDirectory: HooksDirectory,
  isCurrentWorktree: boolean,
): InstallAction[] {
  if (hooksDirectory.kind === "shared" || hooksDirectory.kind === "unusable") return [];
  if (hooksDirectory.kind === "private")
    return uninstallFromPrivateDirectory({ ...hooksDirectory, worktree: repo });
  const { owner } = hooksDirectory;
  const scriptPaths = GIT_HOOK_NAMES.flatMap((hook) => [
    getHookPath(hooksDirectory, hook),
    getUserHookPath(hooksDirectory, hook),
  ]);
  const files = [
    createIgnoreFile(hooksDirectory),
    ...scriptPaths.map((path) => createHookFile(toWorktreeRelativePath(owner, path))),
  ];
  return uninstallFiles(
    repo,
    owner,
    isCurrentWorktree ? files : files.filter((file) => !isManagedContentCommitted(owner, file)),
  );
}

function uninstallFromPrivateDirectory(hooksDirectory: HooksDirectory): InstallAction[] {
  const { worktree: repo } = hooksDirectory;
  const { scripts, backupPaths } = listLefthookArtifacts(hooksDirectory);
  const hookPaths = GIT_HOOK_NAMES.map((hook) =>
    toWorktreeRelativePath(repo, getHookPath(hooksDirectory, hook)),
  );
  return [
    ...uninstallFiles(repo, repo, [
      ...[...hookPaths, ...backupPaths].map((path) => createHookFile(path)),
      ...scripts,
    ]),
    ...unwrapHooks(hooksDirectory.path).map((path): InstallAction => ({
      path: toWorktreeRelativePath(repo, path),
      action: "restored",
    })),
  ];
}

const uninstallFiles = (repo: Repo, owner: Repo, files: ManagedFile[]): InstallAction[] =>
  relativizeActionPaths(
    repo,
    owner,
    files.flatMap((file) => uninstallManagedFile(owner, file) ?? []),
  );

import { chmodSync, lstatSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { isPathTracked } from "../../git/tracked.ts";
import { createBlockFile, HASH_MARKERS } from "../managed-files/managed-block.ts";
import {
  installManagedFile,
  type InstallAction,
  type ManagedFile,
} from "../managed-files/managed-file.ts";
import { getCommonDirPath, relativizeActionPaths, toWorktreeRelativePath } from "../worktrees.ts";
import { installConfigHooks, supportsConfigHooks } from "./config-hooks.ts";
import {
  installFallbackScripts,
  listFallbackFiles,
  saveFallbackTemplates,
} from "./fallback-scripts.ts";
import {
  createHookFile,
  hasHookScriptCall,
  HOOK_SCRIPT_CALL,
  isExecutable,
  isShellScript,
  readCodeLines,
} from "./hook-file.ts";
import {
  GIT_HOOK_NAMES,
  installHookScript,
  writeInstallFile,
  type GitHookName,
  type Installation,
} from "./hook-script.ts";
import {
  getHookPath,
  getUserHookPath,
  readHooksDirectories,
  type HooksDirectory,
} from "./hooks-directory.ts";
import * as lefthook from "./lefthook.ts";
import { wrapHook } from "./wrapper.ts";

/** Installs the hooks in every worktree whose hooks directory git-gsd may edit. */
export function installGitHooks(repo: Repo, installation: Installation): InstallAction[] {
  installHookScript(repo, installation);
  const hooksDirectories = readHooksDirectories(repo);
  const [currentHooksDirectory] = hooksDirectories;
  const installFallbacks = (hooksDirectory: HooksDirectory): InstallAction[] =>
    relativizeActionPaths(repo, hooksDirectory.owner, installFallbackScripts(hooksDirectory));
  const privateHookActions = hooksDirectories
    .filter(({ kind }) => kind === "private")
    .flatMap((hooksDirectory) => installPrivateHooks(repo, hooksDirectory));
  if (supportsConfigHooks(repo)) {
    // An editor may bundle an older git, so also install the scripts that need no commit.
    const huskyActions = hooksDirectories
      .filter(({ kind }) => kind === "husky")
      .flatMap(installFallbacks);
    return [...privateHookActions, ...huskyActions, ...installConfigHooks(repo)];
  }

  const workTreeDirectories = hooksDirectories.filter(
    ({ kind }) => kind === "project" || kind === "husky",
  );
  const lefthookDirectories = hooksDirectories.filter(
    (hooksDirectory) =>
      hooksDirectory.kind === "private" && lefthook.hasLefthookConfig(hooksDirectory.worktree),
  );
  const shouldConfigureLefthook =
    lefthookDirectories.length > 0 && !lefthookDirectories.some(lefthook.hasUserRc);
  const templateDirectory = workTreeDirectories.find(({ worktree }) =>
    hasRelativeHooksPath(worktree),
  );
  saveFallbackTemplates(repo, [
    ...(templateDirectory ? listFallbackFiles(templateDirectory) : []),
    ...(shouldConfigureLefthook ? [lefthook.createRcSettingFile()] : []),
  ]);

  return [
    ...privateHookActions,
    ...(workTreeDirectories.includes(currentHooksDirectory)
      ? relativizeActionPaths(
          repo,
          currentHooksDirectory.owner,
          installProjectHooks(currentHooksDirectory),
        )
      : []),
    ...workTreeDirectories.flatMap(installFallbacks),
    ...(shouldConfigureLefthook ? configureLefthook(repo, lefthookDirectories) : []),
  ];
}

export const createExcludeFile = (repo: Repo): ManagedFile =>
  createBlockFile({
    path: getCommonDirPath(repo, "info/exclude"),
    markers: HASH_MARKERS,
    lines: [`/${lefthook.LOCAL_CONFIG_FILE_NAME}`],
  });

const hasRelativeHooksPath = ({ config }: Repo): boolean =>
  /^[^/~]/.test(config.get("core.hookspath") ?? "");

/**
 * Returns true if `path` is missing or an executable shell script. A block would affect every user
 * of a script linked from another directory, or enable a disabled hook.
 */
export function canInsertBlock(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return true;
  const isExternalSymlink = stats.isSymbolicLink() && dirname(readlinkSync(path)) !== ".";
  return !isExternalSymlink && isExecutable(path) && isShellScript(path);
}

const hasBlock = (path: string): boolean =>
  readCodeLines(path).some((line) => line.trim() === HASH_MARKERS.begin);

/** Returns false if the user or lefthook has already added a call to the hook script. */
const needsBlock = (path: string): boolean => hasBlock(path) || !hasHookScriptCall(path);

const installPrivateHooks = (repo: Repo, hooksDirectory: HooksDirectory): InstallAction[] =>
  GIT_HOOK_NAMES.flatMap((hook) => {
    const path = getHookPath(hooksDirectory, hook);
    if (!needsBlock(path) && isExecutable(path)) return [];
    if (hasBlock(path) && !isExecutable(path)) {
      chmodSync(path, 0o755);
      return { path: toWorktreeRelativePath(repo, path), action: "updated" as const };
    }
    if (!canInsertBlock(path)) wrapHook(hooksDirectory.path, hook);
    return installManagedFile(repo, createHookFile(toWorktreeRelativePath(repo, path))) ?? [];
  });

/** Project files are never moved, so the user must edit a hook that cannot contain a block. */
function installProjectHooks(hooksDirectory: HooksDirectory): InstallAction[] {
  const canInstallHook = (hook: GitHookName): boolean => {
    const path = getUserHookPath(hooksDirectory, hook);
    // husky runs each script with `sh`, executable or not.
    return needsBlock(path) && (hooksDirectory.kind === "husky" || canInsertBlock(path));
  };
  return GIT_HOOK_NAMES.filter(canInstallHook).flatMap(
    (hook) =>
      installManagedFile(
        hooksDirectory.owner,
        createHookFile(
          toWorktreeRelativePath(hooksDirectory.owner, getUserHookPath(hooksDirectory, hook)),
        ),
      ) ?? [],
  );
}

function configureLefthook(repo: Repo, hooksDirectories: HooksDirectory[]): InstallAction[] {
  writeInstallFile(repo, lefthook.RC_FILE_NAME, `${HOOK_SCRIPT_CALL}\n`);
  const excludeAction = installManagedFile(repo, createExcludeFile(repo));
  const settingActions = hooksDirectories.flatMap(({ worktree }) => {
    const setting = lefthook.findLocalRcSettingFile(worktree);
    const action =
      setting && !isPathTracked(worktree, setting.path) && installManagedFile(worktree, setting);
    return action ? relativizeActionPaths(repo, worktree, [action]) : [];
  });
  return excludeAction ? [excludeAction, ...settingActions] : settingActions;
}

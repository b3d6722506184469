import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { HOOK_SCRIPTS_DIRECTORY } from "../../system/local-state.ts";
import { createBlockFile, HASH_MARKERS } from "../managed-files/managed-block.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";
import { toWorktreeRelativePath } from "../worktrees.ts";
import { readScriptText } from "./hook-file.ts";
import { GIT_HOOK_NAMES } from "./hook-script.ts";
import type { HooksDirectory } from "./hooks-directory.ts";

/*
 * lefthook regenerates its scripts on each install, which removes the managed block. Its `rc`
 * setting names a file that the new scripts source. Unlike a job, it prints nothing and needs no
 * change to the shared config.
 */

export const RC_FILE_NAME = "lefthook-rc";
const RC_PATH_EXPRESSION = `"$(git rev-parse --git-common-dir)/${HOOK_SCRIPTS_DIRECTORY}/${RC_FILE_NAME}"`;
export const LOCAL_CONFIG_FILE_NAME = "lefthook-local.yml";

const CONFIG_FILE_PATTERN = /^\.?lefthook(-local)?\.(ya?ml|jsonc?|toml)$/;
const RC_SETTING_PATTERN = /^(\s*"?rc"?\s*[:=]|\[ -f .* \] && \. )/;

const listFileNames = (directory: string): string[] =>
  existsSync(directory)
    ? readdirSync(directory, { withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ name }) => name)
    : [];

const listConfigPaths = ({ cwd }: Repo): string[] =>
  ["", ".config"].flatMap((directory) =>
    listFileNames(join(cwd, directory))
      .filter((name) => CONFIG_FILE_PATTERN.test(name))
      .map((name) => join(directory, name)),
  );

export const hasLefthookConfig = (worktree: Repo): boolean => listConfigPaths(worktree).length > 0;

/** Returns true if the user has set `rc`. lefthook supports only one value. */
export const hasUserRc = ({ worktree, path: directory }: HooksDirectory): boolean =>
  [
    ...listConfigPaths(worktree).map((path) => join(worktree.cwd, path)),
    ...listFileNames(directory)
      .map((name) => join(directory, name))
      .filter((path) => readScriptText(path).includes("call_lefthook")),
  ]
    .flatMap((path) => readScriptText(path).split("\n"))
    .some((line) => RC_SETTING_PATTERN.test(line) && !line.includes(RC_PATH_EXPRESSION));

export const createRcSettingFile = (path = LOCAL_CONFIG_FILE_NAME): ManagedFile =>
  createBlockFile({ path, markers: HASH_MARKERS, lines: [`rc: '${RC_PATH_EXPRESSION}'`] });

/**
 * Returns the `rc` setting for the worktree's local config, or undefined if a block cannot be
 * appended to it as YAML.
 */
export function findLocalRcSettingFile(worktree: Repo): ManagedFile | undefined {
  const path =
    listConfigPaths(worktree).find((name) => name.includes("-local.")) ?? LOCAL_CONFIG_FILE_NAME;
  const hasUnsupportedYamlSyntax = /^(\{|\.\.\.)/m.test(readScriptText(join(worktree.cwd, path)));
  return /\.ya?ml$/.test(path) && !hasUnsupportedYamlSyntax ? createRcSettingFile(path) : undefined;
}

/**
 * Returns what `uninstall` must clean up after lefthook: generated scripts that may source the `rc`
 * file, and the `.old` backups of hooks.
 */
export function listLefthookArtifacts({ worktree, path }: HooksDirectory): {
  scripts: ManagedFile[];
  backupPaths: string[];
} {
  const rcSourceLine = `[ -f ${RC_PATH_EXPRESSION} ] && . ${RC_PATH_EXPRESSION}\n\n`;
  return {
    scripts: listFileNames(path).map((name) => ({
      path: toWorktreeRelativePath(worktree, join(path, name)),
      addManagedContent: (text = "") => text,
      removeManagedContent: (text) => text.replace(rcSourceLine, ""),
    })),
    backupPaths: GIT_HOOK_NAMES.map((hook) =>
      toWorktreeRelativePath(worktree, join(path, `${hook}.old`)),
    ),
  };
}

import { dirname, join, resolve } from "node:path";
import type { ProcessContext } from "../system/process-context.ts";
import { createGitError } from "./failures.ts";
import type { Repo } from "./repo.ts";
import { runGit, runGitForFields, tryRunGit } from "./run.ts";

/* `Repo.config` has the effective value of every key. These functions read the rest, and write. */

export type ConfigScope = "system" | "global" | "local" | "worktree" | "command";

/** Returns the last value of `key` in the repository's own config file. */
export function readLocalConfigValue(context: ProcessContext, key: string): string | undefined {
  const { status, stdout } = tryRunGit(context, ["config", "--local", "-z", key]);
  return status === 0 ? stdout.toString().slice(0, -1) : undefined;
}

/** Returns every value of the multi-valued `key`. Throws `git-failed` if it is not set. */
export const listConfigValues = (context: ProcessContext, key: string): string[] =>
  runGitForFields(context, ["config", "-z", "--get-all", key]);

/** Returns the scope of the effective value of `key`. Throws `git-failed` if it is not set. */
export const readConfigScope = (context: ProcessContext, key: string): ConfigScope =>
  runGitForFields(context, ["config", "-z", "--show-scope", key])[0] as ConfigScope;

/** Replaces every local value of `key`. */
export function setLocalConfigValue(context: ProcessContext, key: string, value: string): void {
  runGit(context, ["config", "--local", "--replace-all", key, value]);
}

export function addLocalConfigValue(context: ProcessContext, key: string, value: string): void {
  runGit(context, ["config", "--local", "--add", key, value]);
}

export function unsetLocalConfigValue(context: ProcessContext, key: string): void {
  runGit(context, ["config", "--local", "--unset-all", key]);
}

/** Returns false if the local config has no `section`. */
export function removeLocalConfigSection(context: ProcessContext, section: string): boolean {
  const { status, stderr } = tryRunGit(context, ["config", "--local", "--remove-section", section]);
  if (status !== 0 && !stderr.includes("no such section")) throw createGitError(stderr);
  return status === 0;
}

/** Returns the absolute path of each file that git reads settings from, or would if it existed. */
export function listConfigFiles(repo: Repo): string[] {
  const { HOME = "", XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = repo.env;
  const paths = [
    ...(GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : []),
    join(HOME, ".gitconfig"),
    join(XDG_CONFIG_HOME || join(HOME, ".config"), "git/config"),
    join(repo.commonDir, "config"),
    join(repo.gitDir, "config.worktree"),
  ];
  const listing = runGit(repo, ["config", "-z", "--list", "--show-origin"]);
  for (const [, path, item = ""] of listing.matchAll(/(?:file:([^\0]*)|[^\0]*)\0([^\0]*)\0/g)) {
    if (!path) continue;
    paths.push(path);
    const includedPath = /^include(?:if\..*)?\.path\n(.+)/.exec(item)?.[1];
    if (includedPath)
      paths.push(
        resolve(
          repo.cwd,
          dirname(path),
          includedPath.replace(/^~(?=\/)/, () => HOME),
        ),
      );
  }
  return [...new Set(paths.map((path) => resolve(repo.cwd, path)))];
}

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { listBackupRoots } from "../../spool/backup-directories.ts";
import { HOOK_SCRIPTS_DIRECTORY } from "../../system/local-state.ts";
import { writeFileWithParents } from "../../system/replace-file.ts";

export const GIT_HOOK_NAMES = ["post-commit", "post-checkout", "post-merge"] as const;
export type GitHookName = (typeof GIT_HOOK_NAMES)[number];

/** The paths of the running git-gsd. */
export interface Installation {
  packageDir: string;
  bin: string;
}

const HOOK_SCRIPT_PATH = `${HOOK_SCRIPTS_DIRECTORY}/guard`;

export const getInstallPath = ({ commonDir }: Repo, path = ""): string =>
  join(commonDir, HOOK_SCRIPTS_DIRECTORY, path);

/**
 * Returns one line of `sh` that runs the hook script with `args`, if the clone has one. It contains
 * no absolute path, so it can be committed and survives a move of the repository.
 */
export const buildHookScriptCall = (args: string): string =>
  `gsd_guard="\${GIT_DIR:-.git}/${HOOK_SCRIPT_PATH}"; ` +
  `[ -x "$gsd_guard" ] || gsd_guard="$(git rev-parse --git-common-dir)/${HOOK_SCRIPT_PATH}"; ` +
  `[ ! -x "$gsd_guard" ] || "$gsd_guard" ${args}`;

const readPackagedHookScript = ({ packageDir }: Installation): string =>
  readFileSync(join(packageDir, "hooks/guard"), "utf8");

/**
 * Copies the hook script into the common git directory, so that hooks depend on no single worktree
 * or installation.
 */
export function installHookScript(repo: Repo, installation: Installation): void {
  writeInstallFile(repo, "program", `${process.execPath}\n${installation.bin}\n`);
  writeInstallFile(repo, "spool-roots", `${listBackupRoots(repo.env).join("\n")}\n`);
  writeInstallFile(repo, "guard", readPackagedHookScript(installation), 0o755);
  rmSync(getInstallPath(repo, "hinted"), { force: true });
}

export const writeInstallFile = (repo: Repo, path: string, text: string, mode?: number): void =>
  writeFileWithParents(getInstallPath(repo, path), text, mode);

export const hasHookScript = (repo: Repo): boolean => existsSync(getInstallPath(repo, "guard"));

export const isHookScriptCurrent = (repo: Repo, installation: Installation): boolean =>
  readFileSync(getInstallPath(repo, "guard"), "utf8") === readPackagedHookScript(installation);

/** Returns true if the hook script contains the line that starts git-gsd, which then updates it. */
export const canUpdateHookScript = (repo: Repo): boolean =>
  readFileSync(getInstallPath(repo, "guard"), "utf8").includes('"$@" hook "$event"');

/** Returns the first missing path among the `program` file and the two paths that it lists. */
export function findMissingProgramPath(repo: Repo): string | undefined {
  const programListPath = getInstallPath(repo, "program");
  if (!existsSync(programListPath)) return programListPath;
  return readFileSync(programListPath, "utf8")
    .split("\n", 2)
    .find((path) => !existsSync(path));
}

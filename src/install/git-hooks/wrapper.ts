import * as fs from "node:fs";
import { basename, join } from "node:path";
import { removeDirectoryIfEmpty } from "../../system/ignore-errors.ts";
import { quoteShellWord } from "../../system/text.ts";
import { readScriptText, SHEBANG } from "./hook-file.ts";
import { GIT_HOOK_NAMES, type GitHookName } from "./hook-script.ts";

/*
 * A hook that cannot contain a line of `sh` is moved to a backup directory and replaced by a
 * wrapper that runs it. The backup directory is at the same depth and has symlinks to the hook's
 * sibling files, so the hook keeps its name, and its relative paths still resolve.
 */

const BACKUP_SUFFIX = "-before-gsd";

const getBackupDirectory = (directory: string): string => directory + BACKUP_SUFFIX;

const buildWrapperScript = (directory: string): string =>
  `${SHEBANG}hook="\${0%/*}"/../${quoteShellWord(basename(getBackupDirectory(directory)))}/"\${0##*/}"
[ ! -x "$hook" ] || exec "$hook" "$@"
`;

const readLinkStats = (path: string): fs.Stats | undefined =>
  fs.lstatSync(path, { throwIfNoEntry: false });

const isWrapper = (directory: string, hook: GitHookName): boolean =>
  !readLinkStats(join(directory, hook))?.isSymbolicLink() &&
  readScriptText(join(directory, hook)).includes(
    buildWrapperScript(directory).slice(SHEBANG.length),
  );

export function wrapHook(directory: string, hook: GitHookName): void {
  const backupDirectory = getBackupDirectory(directory);
  fs.mkdirSync(backupDirectory, { recursive: true });
  for (const name of fs.readdirSync(directory)) {
    if (name === hook || name.endsWith(".sample") || readLinkStats(join(backupDirectory, name)))
      continue;
    const path = join(directory, name);
    // Copy a symlink's target verbatim, or a symlink to this hook would resolve to the wrapper.
    const isSymlink = readLinkStats(path)?.isSymbolicLink();
    fs.symlinkSync(
      isSymlink ? fs.readlinkSync(path) : `../${basename(directory)}/${name}`,
      join(backupDirectory, name),
    );
  }
  const backupPath = join(backupDirectory, hook);
  // An earlier backup exists if another tool has overwritten its wrapper.
  if (readLinkStats(backupPath)?.isFile()) fs.renameSync(backupPath, `${backupPath}.${Date.now()}`);
  fs.renameSync(join(directory, hook), backupPath);
  fs.writeFileSync(join(directory, hook), buildWrapperScript(directory), { mode: 0o755 });
}

/** Restores each hook whose wrapper is unmodified, and returns their paths. */
export function unwrapHooks(directory: string): string[] {
  const backupDirectory = getBackupDirectory(directory);
  if (!fs.existsSync(backupDirectory)) return [];
  const restorableHooks = GIT_HOOK_NAMES.filter(
    (hook) =>
      readLinkStats(join(backupDirectory, hook)) &&
      isWrapper(directory, hook) &&
      readScriptText(join(directory, hook)) === buildWrapperScript(directory),
  );
  for (const hook of restorableHooks)
    fs.renameSync(join(backupDirectory, hook), join(directory, hook));
  if (!GIT_HOOK_NAMES.some((hook) => isWrapper(directory, hook)))
    removeBackupDirectory(backupDirectory);
  return restorableHooks.map((hook) => join(directory, hook));
}

/** Keeps a hook whose wrapper another tool has replaced, because the backup is its only copy. */
function removeBackupDirectory(backupDirectory: string): void {
  for (const entry of fs.readdirSync(backupDirectory, { withFileTypes: true })) {
    if (entry.isSymbolicLink()) fs.rmSync(join(backupDirectory, entry.name));
  }
  removeDirectoryIfEmpty(backupDirectory);
}

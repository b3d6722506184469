import type { Repo } from "../git/repo.ts";
import { ensureLocalConfig, filterMissingConfig, removeConfigSection } from "./git-config.ts";
import { createBlockFile, HASH_MARKERS } from "./managed-files/managed-block.ts";
import {
  installManagedFile,
  isManagedFileInstalled,
  uninstallManagedFile,
  type InstallAction,
  type ManagedFile,
} from "./managed-files/managed-file.ts";
import { getCommonDirPath } from "./worktrees.ts";

const CONFIG_SECTION = "merge.gsd";

/**
 * A `sh` command. Git before 2.44 does not expand the labels `%S %X %Y`. If git-gsd is missing or
 * fails without writing, it falls back to `git merge-file`: git would treat the failure as a
 * conflict with no markers, and the other side's changes would be lost.
 */
const DRIVER_COMMAND = [
  "set -- %O %A %B %P %L %S %X %Y",
  '[ "$6" = %%S ] && set -- "$1" "$2" "$3" "$4" "$5" base ours theirs',
  'was=$(cksum <"$2")',
  'command -v git-gsd >/dev/null && command -v node >/dev/null && git-gsd merge-file -- "$@" && exit',
  '[ "$(cksum <"$2")" = "$was" ] && git merge-file --marker-size="$5" -L "$7" -L "$6" -L "$8" "$2" "$1" "$3"' +
    " || exit 1",
].join("; ");

const CONFIG_ENTRIES = Object.entries({
  [`${CONFIG_SECTION}.name`]: "git-gsd plan files",
  [`${CONFIG_SECTION}.driver`]: DRIVER_COMMAND,
});

/** `info/attributes` overrides `.gitattributes`, so these must match no other file in `.gsd`. */
const PLAN_FILE_PATTERNS = [
  ...["PROJECT", "REQUIREMENTS", "DECISIONS"],
  ...["ROADMAP", "PLAN", "REPLAN-TRIGGER", "CONTEXT-DRAFT"].map((kind) => `**/*-${kind}`),
].map((name) => `${name}.MD`);

const toCaseInsensitiveGlob = (pattern: string): string =>
  pattern.replace(/[A-Z]/g, (letter) => `[${letter}${letter.toLowerCase()}]`);

const createAttributesFile = (repo: Repo): ManagedFile =>
  createBlockFile({
    path: getCommonDirPath(repo, "info/attributes"),
    markers: HASH_MARKERS,
    lines: PLAN_FILE_PATTERNS.map((name) => `/.gsd/${toCaseInsensitiveGlob(name)} merge=gsd`),
  });

/** Registers the merge driver for this clone only, without changing a tracked file. */
export const installMergeDriver = (repo: Repo): InstallAction[] =>
  [
    ensureLocalConfig(repo, CONFIG_ENTRIES),
    installManagedFile(repo, createAttributesFile(repo)) ?? [],
  ].flat();

export const uninstallMergeDriver = (repo: Repo): InstallAction[] =>
  [
    removeConfigSection(repo, CONFIG_SECTION),
    uninstallManagedFile(repo, createAttributesFile(repo)) ?? [],
  ].flat();

export const hasMergeDriver = (repo: Repo): boolean =>
  filterMissingConfig(repo, CONFIG_ENTRIES).length === 0 &&
  isManagedFileInstalled(repo, createAttributesFile(repo));

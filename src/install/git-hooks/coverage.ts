import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../../git/repo.ts";
import { isPathTracked } from "../../git/tracked.ts";
import { quoteShellWord } from "../../system/text.ts";
import { RUN_FIX_HINT, type Finding } from "../finding.ts";
import { toWorktreeRelativePath } from "../worktrees.ts";
import { hasConfigHook, supportsConfigHooks } from "./config-hooks.ts";
import { createIgnoreFile } from "./fallback-scripts.ts";
import { buildHookScriptCall, GIT_HOOK_NAMES, type GitHookName } from "./hook-script.ts";
import {
  getHookPath,
  hasActiveHookFile,
  readHooksDirectories,
  type HooksDirectory,
} from "./hooks-directory.ts";
import { canInsertBlock } from "./install.ts";

/**
 * Reports each hooks directory in which a hook would not run the hook script. `reinstall` is the
 * repair unless something blocks the installation.
 */
export function findInactiveHooks(repo: Repo, reinstall?: () => void): Finding[] {
  const hooksDirectories = readHooksDirectories(repo);
  const canUseConfigHooks = supportsConfigHooks(repo);
  const findings = new Map<string, Finding>();
  for (const hooksDirectory of hooksDirectories) {
    const inactiveHooks = GIT_HOOK_NAMES.filter(
      (hook) =>
        !(canUseConfigHooks && hasConfigHook(hooksDirectory.worktree, hook)) &&
        !hasActiveHookFile(hooksDirectory, hook),
    );
    if (inactiveHooks.length === 0 || findings.has(hooksDirectory.path)) continue;
    const locationSuffix =
      hooksDirectory.kind === "private" || hooksDirectory.kind === "shared"
        ? ""
        : ` in ${hooksDirectory.owner.cwd}`;
    const message = `${inactiveHooks.join(", ")} would not reach git-gsd${locationSuffix}`;
    const blocker = canUseConfigHooks
      ? undefined
      : findInstallBlocker(hooksDirectory, inactiveHooks, hooksDirectories[0]);
    findings.set(hooksDirectory.path, {
      code: "silent-hooks",
      message: blocker ? `${message}: ${blocker.message}` : message,
      remedy: blocker?.remedy ?? RUN_FIX_HINT,
      details: blocker?.details,
      repair: blocker ? undefined : reinstall,
    });
  }
  return [...findings.values()];
}

/** Returns the reason why `init` cannot install `inactiveHooks`, or undefined if it can. */
function findInstallBlocker(
  hooksDirectory: HooksDirectory,
  inactiveHooks: GitHookName[],
  currentHooksDirectory: HooksDirectory,
): Omit<Finding, "code"> | undefined {
  const { kind, owner, path } = hooksDirectory;
  const createManualFinding = (message: string, hooks: GitHookName[]): Omit<Finding, "code"> => ({
    message,
    remedy: "add to each of these executable scripts the shell command shown below it",
    details: hooks.flatMap((hook) => [
      `${toWorktreeRelativePath(currentHooksDirectory.worktree, getHookPath(hooksDirectory, hook))}:`,
      `  ${buildHookScriptCall(`${hook} "$@"`)}`,
    ]),
  });
  if (kind === "private") return undefined;
  if (kind === "unusable") return describeInvalidHooksPath(owner);
  if (kind === "shared")
    return createManualFinding(`other repositories may share ${path}`, inactiveHooks);

  const existingHooks = inactiveHooks.filter((hook) =>
    existsSync(getHookPath(hooksDirectory, hook)),
  );
  const uneditableHooks =
    kind === "project"
      ? existingHooks.filter((hook) => !canInsertBlock(getHookPath(hooksDirectory, hook)))
      : [];
  if (uneditableHooks.length > 0)
    return createManualFinding("only an executable shell script can be edited", uneditableHooks);
  const needsCommit =
    (kind === "project" && existingHooks.length > 0) ||
    isPathTracked(owner, createIgnoreFile(hooksDirectory).path);
  if (owner === currentHooksDirectory.owner || !needsCommit) return undefined;
  return {
    message: "its branch has its own hooks",
    remedy: `merge the commit that adds the git-gsd hooks, or run \`git -C ${quoteShellWord(owner.cwd)} gsd init\``,
  };
}

function describeInvalidHooksPath({ config, commonDir }: Repo): Omit<Finding, "code"> {
  const path = config.get("core.hookspath") ?? "";
  // In a linked worktree `.git` is a file.
  const suggestedPath = join(commonDir, /^\.git\/(.+)/.exec(path)?.[1] ?? "hooks");
  return {
    message: `core.hooksPath is '${path}', which is not a directory in that worktree`,
    remedy: `run \`git config core.hooksPath ${quoteShellWord(suggestedPath)} && git gsd init\``,
  };
}

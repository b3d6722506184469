import type { Repo } from "../../git/repo.ts";
import { RUN_FIX_HINT, type Finding } from "../finding.ts";
import { findInactiveHooks } from "../git-hooks/coverage.ts";
import {
  canUpdateHookScript,
  findMissingProgramPath,
  hasHookScript,
  installHookScript,
  isHookScriptCurrent,
  type Installation,
} from "../git-hooks/hook-script.ts";
import { installGitHooks } from "../git-hooks/install.ts";
import { hasMergeDriver, installMergeDriver } from "../merge-driver.ts";

/** Repairs never create an installation, because the user may have opted out. */
export function findInstallationErrors(repo: Repo, installation: Installation): Finding[] {
  if (!hasHookScript(repo)) {
    const message = "no hooks are installed in this clone, so commits do not start a triage";
    return [{ code: "not-installed", message, remedy: "run `git gsd init`", isWarning: true }];
  }
  const findings = findInactiveHooks(repo, () => installGitHooks(repo, installation));
  const reinstallRepair = {
    remedy: RUN_FIX_HINT,
    repair: () => installHookScript(repo, installation),
  };
  const missingPath = findMissingProgramPath(repo);
  if (missingPath !== undefined) {
    const message = `the hooks depend on ${missingPath}, which does not exist`;
    findings.push({ code: "moved-install", message, ...reinstallRepair });
  } else if (!isHookScriptCurrent(repo, installation)) {
    const isWarning = canUpdateHookScript(repo) || undefined;
    const message = isWarning
      ? "the hook script is from another version of git-gsd; it is updated when a hook next starts git-gsd"
      : "the hook script is damaged";
    findings.push({ code: "outdated-guard", message, ...reinstallRepair, isWarning });
  }
  if (!hasMergeDriver(repo)) {
    const message = "the merge driver for plan files is missing or out of date";
    const repair = (): unknown => installMergeDriver(repo);
    findings.push({ code: "no-merge-driver", message, remedy: RUN_FIX_HINT, repair });
  }
  if (repo.env.GSD_HOOKS === "0") {
    const message = "GSD_HOOKS=0 disables the hooks in this shell";
    findings.push({ code: "hooks-off", message, remedy: "run `unset GSD_HOOKS`", isWarning: true });
  }
  return findings;
}

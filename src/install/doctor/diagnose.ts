import { openRepo, type Repo } from "../../git/repo.ts";
import type { ProcessContext } from "../../system/process-context.ts";
import { convertErrorToFinding, runCheckSafely, type Finding } from "../finding.ts";
import type { Installation } from "../git-hooks/hook-script.ts";
import { findStaleAgentFiles, findUnconfiguredWorktrees } from "./agent-files.ts";
import { findInstallationErrors } from "./installation.ts";
import { findLedgerDamage } from "./ledger.ts";
import { findStaleLocks } from "./locks.ts";
import {
  findDuplicatePlanIds,
  findIncompleteTransaction,
  findPlanDatabase,
  findPlanEncodingErrors,
} from "./plan.ts";
import { findMirrorRemotes } from "./remotes.ts";
import { findAgentSettingErrors, findInvalidSettings } from "./settings.ts";
import { findSpooledEntries } from "./spool.ts";
import { findDamagedStateFiles } from "./state-files.ts";
import { findUnsyncedEntries } from "./unsynced.ts";

type DoctorCheck = (repo: Repo, installation: Installation) => Finding[];

const CHECKS: DoctorCheck[] = [
  findInstallationErrors,
  findStaleAgentFiles,
  findUnconfiguredWorktrees,
  findInvalidSettings,
  findAgentSettingErrors,
  findStaleLocks,
  findDamagedStateFiles,
  findLedgerDamage,
  findSpooledEntries,
  findMirrorRemotes,
  findUnsyncedEntries,
  findIncompleteTransaction,
  findDuplicatePlanIds,
  findPlanEncodingErrors,
  findPlanDatabase,
];

/**
 * Runs every check without changing anything. An error in one check becomes a finding, and the
 * other checks still run.
 */
export function runDoctorChecks(context: ProcessContext & Installation): Finding[] {
  const findings = runCheckSafely(() => {
    const repo = openRepo(context);
    return CHECKS.flatMap((check) => runCheckSafely(() => check(repo, context)));
  });
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}

export interface RepairResult {
  /** The resolved findings. `outcome` is the message that the repair returned. */
  fixed: (Finding & { outcome?: string })[];
  /** The remaining findings, and the errors of failed repairs. */
  findings: Finding[];
}

/**
 * Attempts each repair once, and reruns the checks until no new repair is available, because one
 * problem can mask another.
 */
export async function repairFindings(
  context: ProcessContext & Installation,
): Promise<RepairResult> {
  const attemptedRepairs = new Map<string, RepairResult["fixed"][number]>();
  const failures: Finding[] = [];
  for (;;) {
    const findings = runDoctorChecks(context);
    const pendingFindings = findings.filter(
      ({ repair, message }) => repair && !attemptedRepairs.has(message),
    );
    if (pendingFindings.length === 0) {
      const remainingMessages = new Set(findings.map(({ message }) => message));
      const fixed = [...attemptedRepairs.values()].filter(
        ({ message }) => !remainingMessages.has(message),
      );
      return { fixed, findings: [...findings, ...failures] };
    }
    for (const finding of pendingFindings) {
      attemptedRepairs.set(finding.message, finding);
      try {
        const outcome = await finding.repair?.();
        if (outcome && typeof outcome === "string")
          attemptedRepairs.set(finding.message, { ...finding, outcome });
      } catch (error) {
        failures.push(convertErrorToFinding(error));
      }
    }
  }
}

import type { Repo } from "../git/repo.ts";
import type { Plan } from "../plan/plan.ts";
import { listOtherWorktreeClaims } from "./claims.ts";
import type { Unit } from "./model.ts";
import { describeUnit, getUnitKey } from "./unit.ts";

export interface MessageWithHint {
  message: string;
  hint: string;
}

/** Returns a message that names the worktree and branch that have claimed `unit`. */
export function describeClaimLocation(repo: Repo, unit: Unit): string {
  const claim = listOtherWorktreeClaims(repo).find(
    (candidate) => getUnitKey(candidate.unit) === getUnitKey(unit),
  );
  return `${describeUnit(unit)} is claimed in ${claim?.root}${claim?.branch ? ` (${claim.branch})` : ""}`;
}

/** Returns the reason that no unit is available, and a hint on how to get one. */
export function getIdleReason(repo: Repo, plan: Plan, [skippedUnit]: Unit[]): MessageWithHint {
  if (skippedUnit)
    return {
      message: describeClaimLocation(repo, skippedUnit),
      hint: "`git gsd next --take` claims it for this worktree",
    };
  const queueHint = "`git gsd queue <title>` starts a milestone";
  if (plan.phase === "no-plan") return { message: "there is no plan yet", hint: queueHint };
  if (plan.phase === "complete")
    return { message: "every milestone is complete or parked", hint: queueHint };
  return plan.milestone
    ? {
        message: `each open slice of ${plan.milestone.id} depends on one that cannot start`,
        hint: `check the dependencies in .gsd/${plan.milestone.path("ROADMAP")}`,
      }
    : {
        message: "each open milestone waits for another, or its validation needs attention",
        hint: "check `depends_on` in their CONTEXT files, and the verdict in their VALIDATION files",
      };
}

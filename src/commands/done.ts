import { drainSpool } from "../spool/index.ts";
import { isGsdError } from "../system/errors.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { createPlanChangeReporter } from "../terminal/plan-change-reporter.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { Workspace } from "../transaction/workspace.ts";
import { assertNotHeadless } from "../units/claims.ts";
import { completeUnit } from "../units/complete-unit.ts";

export async function runDone(context: CommandContext, { json }: JsonOption): Promise<void> {
  const { out } = context;
  const workspace = new Workspace(context);
  await drainSpool(workspace.ledger);
  assertNotHeadless(workspace.repo);
  const { unit, commitResult, position } = await withPlanLock(workspace, () =>
    completeUnit(workspace),
  ).catch((error: unknown) => {
    if (json && isGsdError(error, "check-failed"))
      out.printJson({ passed: false, violations: error.details });
    throw error;
  });
  createPlanChangeReporter(out, workspace.planDir, json).reportChange(commitResult);
  if (json)
    out.printJson({
      passed: true,
      type: unit.type,
      commit: commitResult.commit,
      uncommitted: commitResult.uncommitted,
      position,
    });
  else out.print(`Now at ${position}; \`git gsd next\` claims the next unit.`);
}

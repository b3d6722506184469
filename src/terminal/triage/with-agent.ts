import { getCallableAgent } from "../../agents/select-agent.ts";
import { runModelTriage } from "../../jobs/triage.ts";
import { drainTriagedCaptures } from "../../jobs/triaged-captures.ts";
import { isGsdError, type GsdError } from "../../system/errors.ts";
import { withInterruptSignal } from "../../system/signals.ts";
import { listCapturesWithoutModelProposal } from "../../triage/proposals.ts";
import { createTriageUnit } from "../../units/definitions/triage-captures.ts";
import { createForegroundRunner } from "../live-display.ts";
import type { TriageRun } from "./triage-run.ts";

/**
 * Classifies captures with the configured agent. Returns its error instead of throwing it (except
 * `interrupted`), so that the user can still classify manually.
 */
export async function classifyWithAgent(triage: TriageRun): Promise<GsdError | undefined> {
  const { context, workspace } = triage;
  const agent = getCallableAgent(workspace.repo);
  const captures = triage.filterRequested(listCapturesWithoutModelProposal(workspace));
  try {
    if (!agent || captures.length === 0) return undefined;
    await withInterruptSignal((signal) =>
      runModelTriage(
        workspace,
        createForegroundRunner(context, agent, signal),
        createTriageUnit(workspace.plan, captures),
      ),
    );
    return undefined;
  } catch (error) {
    if (!isGsdError(error) || error.code === "interrupted") throw error;
    return error;
  } finally {
    triage.reportResolved(drainTriagedCaptures(workspace.ledger));
  }
}

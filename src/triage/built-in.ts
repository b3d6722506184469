import type { Capture } from "../model/capture.ts";
import type { Workspace } from "../transaction/workspace.ts";
import { createClassifier } from "./classifier/classify.ts";
import { createDuplicateFinder } from "./classifier/duplicates.ts";
import { isStopRequest } from "./classifier/stop.ts";
import { needsConfirmation } from "./decision.ts";
import { buildPlanContext } from "./plan-context.ts";
import type { Proposal } from "./proposals.ts";

export const STOP_RATIONALE = "it asks to stop, which `git gsd stop` does at once";

/** Returns the built-in classifier's proposals for `captures`. Stores nothing. */
export function runBuiltInClassifier(
  { plan, liveEntries }: Pick<Workspace, "liveEntries" | "plan">,
  captures: Capture[],
): Proposal[] {
  const context = buildPlanContext(plan);
  const classifyText = createClassifier(context);
  const findDuplicate = createDuplicateFinder([
    ...context.tasks.map(({ id, title }) => ({ id, text: title })),
    ...liveEntries.captures,
  ]);
  return captures.map(({ id, text, state }) => {
    const result = classifyText(text) ?? {
      rationale: isStopRequest(text) ? STOP_RATIONALE : "no rule was sure",
    };
    const duplicateId = findDuplicate(text, id);
    // A capture that was proposed as work for another slice must not be auto-resolved as a note or
    // defer for this one.
    const isTentative = state.proposals.some(
      ({ classification }) => classification && needsConfirmation(classification),
    );
    return {
      ...result,
      id,
      isTentative,
      rationale: result.rationale + (duplicateId ? `; may be a duplicate of ${duplicateId}` : ""),
    };
  });
}

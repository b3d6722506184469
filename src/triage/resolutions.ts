import type { Capture } from "../model/capture.ts";
import { deferToMilestone } from "../plan/draft.ts";
import { overlayEdits, type PlanEdit } from "../plan/files.ts";
import { findCaptureTask, injectTask, matchesCaptureText } from "../plan/inject.ts";
import { readPlan, type Plan, type Slice } from "../plan/plan.ts";
import { addReplanTrigger } from "../plan/trigger.ts";
import type { PlanChange } from "../transaction/journal.ts";
import type { TriageDecision } from "./decision.ts";

/** Returns the change that executes `decision`. It has no edits if `plan` already contains them. */
export function createResolutionChange(
  capture: Capture,
  decision: TriageDecision,
  plan: Plan,
  timestamp: string,
): PlanChange {
  const { classification, rationale, target, slice } = decision;
  const { edits, subject, resolution } = buildResolution(capture, decision, plan, timestamp);
  const event = { type: "executed", classification, resolution, rationale, target, slice } as const;
  return { subject, edits, outcomes: [{ id: capture.id, verb: classification, event }] };
}

/** Returns the edits that executing the decisions in `items` in order would make. */
export function previewResolutionEdits(
  plan: Plan,
  items: { capture: Capture; decision: TriageDecision }[],
  timestamp: string,
): PlanEdit[] {
  const edits: PlanEdit[] = [];
  for (const { capture, decision } of items) {
    edits.push(
      ...buildResolution(capture, decision, readPlan(overlayEdits(plan.files, edits)), timestamp)
        .edits,
    );
  }
  return edits;
}

interface Resolution {
  edits: PlanEdit[];
  subject: string;
  resolution: string;
}

function buildResolution(
  capture: Capture,
  decision: TriageDecision,
  plan: Plan,
  timestamp: string,
): Resolution {
  const { id, text } = capture;
  const { classification, slice: sliceKey, target = "", rationale = "", resolution } = decision;
  switch (classification) {
    case "inject": {
      const existingTask = findCaptureTask(plan, id, text)?.task;
      // A task with other text was injected for another capture that had this id.
      const existingTaskId =
        existingTask && matchesCaptureText(existingTask, text) ? existingTask.id : undefined;
      const injection = existingTaskId ? undefined : injectTask(plan.slice as Slice, capture);
      const taskPosition = `${sliceKey}/${existingTaskId ?? injection?.taskId}`;
      return {
        edits: injection ? [injection.edit] : [],
        subject: `inject ${id} as ${taskPosition}`,
        resolution: `injected as ${taskPosition}`,
      };
    }
    case "replan":
      return {
        edits: addReplanTrigger(plan.slice as Slice, {
          id,
          text,
          rationale: rationale || "confirmed by a person",
          triggeredAt: timestamp,
        }),
        subject: `trigger a replan of ${sliceKey} for ${id}`,
        resolution: `triggered a replan of ${sliceKey}`,
      };
    default:
      return {
        edits: decision.needsDraft ? deferToMilestone(plan, target, [capture]) : [],
        subject: `defer ${id} to ${target}`,
        resolution,
      };
  }
}

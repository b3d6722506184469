import { readBaseline } from "../../transaction/baseline.ts";
import type { EntryOutcome } from "../../transaction/journal.ts";
import type { Workspace } from "../../transaction/workspace.ts";
import { listUnexecutedCaptures } from "../../triage/unexecuted.ts";
import { createUnit, listEntryIds } from "../model.ts";
import type { UnitTarget } from "../target.ts";
import type { UnitDefinition } from "./definition.ts";

export const quickTaskDefinition: UnitDefinition = {
  category: "code",
  priority: 4,
  entryKind: "capture",
  identifiedBy: "entries",
  needsPerson: false,
  postponesTriage: true,
  requiresAllEntries: true,
  findUnits: ({ plan, quickTasks }) =>
    quickTasks.map((capture) => createUnit("quick-task", plan.position, [capture])),
  formatLabel: (unit) => `${unit.type} ${listEntryIds(unit).join(", ")}`,

  getWritablePaths: () => [],
  getPromptDocuments: () => [],
  includesPlanContext: false,

  outOfScopeReason: "a quick task changes no plan file",
  checks: [],
  createOutcomes: createExecutedOutcomes,
  formatCodeCommitSubject: ({ unit: { entries } }) =>
    `chore(${entries[0]?.id}): ${entries[0]?.text}`,
};

function createExecutedOutcomes(
  workspace: Pick<Workspace, "ledger" | "liveEntries" | "repo">,
  { unit }: UnitTarget,
): EntryOutcome[] {
  const ids = listEntryIds(unit);
  const { repo } = workspace;
  return listUnexecutedCaptures(workspace)
    .filter(({ id, state }) => ids.includes(id) && state.classification === "quick-task")
    .map(({ id, state }) => {
      const { classification, rationale, slice } = state.decision;
      const event = {
        type: "executed",
        classification,
        rationale,
        slice,
        resolution: "done as a quick task",
        commit: repo.head === readBaseline(repo)?.head ? undefined : repo.head,
      } as const;
      return { id, verb: "quick-task", event };
    });
}

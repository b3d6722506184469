import { requireEntry } from "../ledger/read.ts";
import { getCaptureState } from "../model/capture.ts";
import { invertEdits } from "../plan/files.ts";
import { reconcileLedger } from "../reconcile/index.ts";
import { createUndoChange, findLastResolvedEntry } from "../reconcile/undo.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { createPlanChangeReporter } from "../terminal/plan-change-reporter.ts";
import { serializeEntry } from "../terminal/views/entry-json.ts";
import { commitPlanChange } from "../transaction/commit-plan-change.ts";
import { filterEditsOfUncommittedFiles } from "../transaction/committable-edits.ts";
import type { PlanChange } from "../transaction/journal.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { assertCanChangePlan } from "../transaction/preconditions.ts";
import { createOutcomeTransaction } from "../transaction/record-outcomes.ts";
import { formatRevertedEdits, saveRevertedEdits } from "../transaction/reverted-edits.ts";
import { Workspace } from "../transaction/workspace.ts";

export async function runUndo(
  context: CommandContext,
  { json }: JsonOption,
  [idPrefix]: string[],
): Promise<void> {
  const { out } = context;
  const workspace = new Workspace(context);
  const { ledger } = workspace;
  reconcileLedger(ledger).forEach(out.printNote);
  const entry = await withPlanLock(workspace, async () => {
    const entry =
      idPrefix === undefined
        ? findLastResolvedEntry(workspace.ledger)
        : requireEntry(ledger.snapshot, idPrefix);
    const change = createUndoChange(workspace, entry);
    if (change.edits.length === 0)
      ledger.transact(createOutcomeTransaction({ ...change, branch: ledger.repo.branch }));
    else await commitUndo(context, workspace, change, json);
    return entry;
  });
  const { id, text, type } = entry;
  if (json) return out.printJson(serializeEntry(requireEntry(ledger.snapshot, id), ledger.clone));
  out.print(`Undone: ${id} — "${formatExcerpt(text)}"`);
  if (type === "override")
    return out.printHint(`it waits for \`git gsd steer --retry ${id}\`, or \`--withdraw\``);
  if (getCaptureState(entry).execution?.classification === "quick-task")
    out.printNote("The code that was changed for it stays as it is.");
  out.printHint("it is pending again: decide with `git gsd triage`");
}

async function commitUndo(
  { out, cwd }: CommandContext,
  workspace: Workspace,
  change: PlanChange,
  json?: boolean,
): Promise<void> {
  const { repo, planDir = "" } = workspace;
  assertCanChangePlan(repo);
  const uncommittedEdits = invertEdits(filterEditsOfUncommittedFiles(repo, change.edits));
  const revertedEdits =
    uncommittedEdits.length > 0 && (await saveRevertedEdits(repo, planDir, uncommittedEdits));
  createPlanChangeReporter(out, workspace.planDir, json).reportChange(
    await commitPlanChange(workspace, change),
  );
  if (revertedEdits) formatRevertedEdits(revertedEdits, cwd).forEach(out.printNote);
}

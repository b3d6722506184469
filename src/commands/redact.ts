import type { Repo } from "../git/repo.ts";
import { isEntryShared } from "../ledger/erase-history.ts";
import { requireEntry } from "../ledger/read.ts";
import { redactLedgerEntry } from "../ledger/redact.ts";
import { eraseStopReasons, listStopReasons } from "../ledger/stop-reasons.ts";
import { deleteStopReason, readStopRequest, requestStop } from "../overrides/stop-request.ts";
import { eraseEntryCopies, eraseTextCopies } from "../redact/local-copies.ts";
import { checkRemotesForText } from "../redact/remote-copies.ts";
import {
  filterCommitsWithEntry,
  findRefsWithEntry,
  findResidualCopies,
} from "../redact/residual-copies.ts";
import { drainSpool } from "../spool/index.ts";
import { GsdError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import {
  formatRedaction,
  isErasedEverywhere,
  PRUNE_NOTE,
  STOP_OPERAND,
  type RedactionResult,
} from "../terminal/views/redaction.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { deleteRevertedEdits, REVERTED_REF_PREFIX } from "../transaction/reverted-edits.ts";
import { Workspace } from "../transaction/workspace.ts";

interface RedactOptions extends JsonOption {
  yes?: boolean;
  offline?: boolean;
}

export async function runRedact(
  context: CommandContext,
  options: RedactOptions,
  [operand = ""]: string[],
): Promise<void> {
  const workspace = new Workspace(context);
  await drainSpool(workspace.ledger);
  if (operand.toLowerCase() === STOP_OPERAND) await redactStopReasons(context, options, workspace);
  else if (operand.startsWith(`${REVERTED_REF_PREFIX}/`))
    await redactRevertedEdits(context, options, workspace.repo, operand);
  else await redactEntry(context, options, workspace, operand);
}

async function redactEntry(
  context: CommandContext,
  { yes, json, offline }: RedactOptions,
  workspace: Workspace,
  operand: string,
): Promise<void> {
  const { ledger, repo } = workspace;
  const entry = requireEntry(ledger.snapshot, operand);
  const { id, text } = entry;
  if (!yes) {
    const scopeDescription = isEntryShared(ledger.snapshot, entry)
      ? "in every clone"
      : "from the whole history";
    await requireConfirmation(
      context,
      id,
      `Erase ${id}, "${formatExcerpt(text)}", ${scopeDescription}? There is no undo.`,
    );
  }
  // Hold the plan lock: a running or interrupted plan transaction would write the text again.
  const isErasedLocally = await withPlanLock(workspace, () => {
    eraseEntryCopies(repo, requireEntry(ledger.snapshot, id));
    return redactLedgerEntry(ledger, id);
  });
  const containsEntry = (commit: string): boolean =>
    filterCommitsWithEntry(repo, [commit], entry).size > 0;
  const result = {
    id,
    isErasedLocally,
    copies: findResidualCopies(repo, entry),
    refs: isErasedLocally ? findRefsWithEntry(repo, entry) : [],
    remotes: isErasedLocally && !offline ? await checkRemotesForText(repo, containsEntry) : [],
  };
  printRedactionResult(context, json, result);
}

async function redactStopReasons(
  context: CommandContext,
  { yes, json, offline }: RedactOptions,
  workspace: Workspace,
): Promise<void> {
  const { ledger, repo } = workspace;
  if (!yes)
    await requireConfirmation(
      context,
      STOP_OPERAND,
      "Erase this clone's stop reasons? There is no undo.",
    );
  await withPlanLock(workspace, () => {
    const texts = [readStopRequest(ledger)?.reason ?? [], listStopReasons(ledger)].flat();
    deleteStopReason(repo);
    eraseTextCopies(repo, { texts });
    eraseStopReasons(ledger);
    // A reason in a synced commit stays in the history, but can be removed from the latest commit.
    if (readStopRequest(ledger)?.reason) requestStop(ledger, undefined);
  });
  const isErasedLocally = listStopReasons(ledger).length === 0;
  const containsReason = (commit: string): boolean => listStopReasons(ledger, commit).length > 0;
  const remotes =
    isErasedLocally && !offline ? await checkRemotesForText(repo, containsReason) : [];
  const copies = { commits: [], files: [], entries: [] };
  printRedactionResult(context, json, {
    id: STOP_OPERAND,
    isErasedLocally,
    copies,
    refs: [],
    remotes,
  });
}

async function redactRevertedEdits(
  context: CommandContext,
  { yes, json }: RedactOptions,
  repo: Repo,
  ref: string,
): Promise<void> {
  if (!yes)
    await requireConfirmation(
      context,
      ref,
      `Delete the reverted edits in ${ref}? There is no undo.`,
    );
  if (!deleteRevertedEdits(repo, ref)) {
    throw new GsdError({
      code: "unknown-id",
      message: `there is no ref ${ref}`,
      hint: `run \`git for-each-ref ${REVERTED_REF_PREFIX}\` to see the refs`,
    });
  }
  if (json) return context.out.printJson({ id: ref, erased: true });
  context.out.print(`Deleted ${ref} in this clone.`);
  context.out.printNote(PRUNE_NOTE);
}

function printRedactionResult(
  { out, cwd }: CommandContext,
  json: boolean | undefined,
  result: RedactionResult,
): void {
  const { id, copies, refs, remotes } = result;
  if (json) return out.printJson({ id, erased: isErasedEverywhere(result), copies, refs, remotes });
  const { summary, warnings, notes } = formatRedaction(result, cwd);
  out.print(summary);
  warnings.forEach(out.warn);
  notes.forEach(out.printNote);
}

async function requireConfirmation(
  { out }: CommandContext,
  id: string,
  message: string,
): Promise<void> {
  if (out.isInteractive()) {
    const { promptForConfirmation } = await import("../terminal/confirm-prompt.ts");
    if (await promptForConfirmation(message)) return;
  }
  throw new GsdError({
    code: "not-confirmed",
    message: `${id} was not redacted: redaction is irreversible and was not confirmed`,
    hint: `to confirm, run \`git gsd redact --yes ${id}\``,
  });
}

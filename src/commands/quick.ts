import { allocateCaptureId, createLedgerEntry } from "../ledger/create-entry.ts";
import { createEntryChange } from "../ledger/ledger.ts";
import { appendEvents } from "../model/entry.ts";
import { drainSpool } from "../spool/index.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { readTextArgument } from "../terminal/text-input.ts";
import { serializeEntry } from "../terminal/views/entry-json.ts";
import { Workspace } from "../transaction/workspace.ts";
import { createTriageDecision, HUMAN_DECIDER } from "../triage/decision.ts";

export async function runQuick(
  context: CommandContext,
  { json }: JsonOption,
  words: string[],
): Promise<void> {
  const { out } = context;
  const text = await readTextArgument(context, "quick", words);
  const { ledger, plan } = new Workspace(context);
  await drainSpool(ledger);
  const decision = createTriageDecision({ classification: "quick-task" }, plan, HUMAN_DECIDER);
  const entry = ledger.writeEntry((snapshot, actor) => {
    const capture = createLedgerEntry(snapshot.repo, actor, {
      id: allocateCaptureId(snapshot),
      text,
      position: plan.position,
    });
    return createEntryChange("quick", appendEvents(capture, actor, decision));
  });
  if (json) return out.printJson(serializeEntry(entry, ledger.clone));
  out.print(`Quick task: ${entry.id} — "${formatExcerpt(text)}"`);
  out.printHint("`git gsd next` claims it before the next planned task");
}

import { getLifecycleState } from "../ledger/layout.ts";
import { createEntryChange, Ledger } from "../ledger/ledger.ts";
import { requireEntry } from "../ledger/read.ts";
import { getCaptureState } from "../model/capture.ts";
import { appendEvents, hasEvent, type Entry } from "../model/entry.ts";
import { GsdError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { prepareLedger } from "../terminal/prepare-ledger.ts";
import { sanitizeInputText } from "../terminal/text-input.ts";
import { serializeEntry } from "../terminal/views/entry-json.ts";

export async function runDrop(
  context: CommandContext,
  options: JsonOption & { why?: string },
  [id = ""]: string[],
): Promise<void> {
  const reason = options.why && (await sanitizeInputText(context, options.why));
  const ledger = new Ledger(context);
  await prepareLedger(context.out, ledger);
  const droppedEntry = ledger.writeEntry((snapshot, actor) => {
    const entry = requireEntry(snapshot, id);
    assertDroppable(entry);
    return createEntryChange("drop", appendEvents(entry, actor, { type: "dropped", why: reason }));
  });
  if (options.json) return context.out.printJson(serializeEntry(droppedEntry, ledger.clone));
  context.out.print(`Dropped: ${droppedEntry.id} — "${formatExcerpt(droppedEntry.text)}"`);
  if (getCaptureState(droppedEntry).execution) {
    context.out.printNote(
      "The plan was not changed: anything that this capture added is still there.",
    );
  }
}

function assertDroppable(entry: Entry): void {
  if (entry.type === "override") {
    throw new GsdError({
      code: "wrong-type",
      message: `${entry.id} is an override, which cannot be dropped`,
      hint: `run \`git gsd steer --withdraw ${entry.id}\``,
    });
  }
  // An archived record is closed, but `passport --full` still shows it, so it can be dropped.
  const isVisibleRecord = entry.type === "record" && !hasEvent(entry, "dropped", "redacted");
  if (isVisibleRecord || getLifecycleState(entry) !== "closed") return;
  throw new GsdError({
    code: "already-closed",
    message: `${entry.id} is already closed`,
    hint: `run \`git gsd show ${entry.id}\` to see its history`,
  });
}

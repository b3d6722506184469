import { Ledger } from "../ledger/ledger.ts";
import { STOP_PATH } from "../ledger/stop-file.ts";
import { clearStopRequest, readStopRequest, requestStop } from "../overrides/stop-request.ts";
import { drainSpool } from "../spool/index.ts";
import { createUsageError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { readTextArgument } from "../terminal/text-input.ts";

export async function runStop(
  context: CommandContext,
  { clear, json }: JsonOption & { clear?: boolean },
  words: string[],
): Promise<void> {
  const { out } = context;
  if (clear && words.length > 0)
    throw createUsageError("--clear takes no reason", "git gsd stop --clear");
  const reason = words.join("").trim() ? await readTextArgument(context, "stop", words) : undefined;
  const ledger = new Ledger(context, [STOP_PATH]);
  await drainSpool(ledger);
  if (clear) {
    const wasCleared = clearStopRequest(ledger);
    if (json) return out.printJson({ stopped: false, cleared: wasCleared });
    return out.print(wasCleared ? "Stop request cleared." : "No stop was requested.");
  }
  requestStop(ledger, reason);
  if (json) return out.printJson({ stopped: true, ...readStopRequest(ledger) });
  out.print(`Stop requested${reason ? `: "${formatExcerpt(reason)}"` : "."}`);
  out.print("`auto` ends after its current unit, and agents are told at their next step.");
  out.printHint("`git gsd stop --clear` clears it");
}

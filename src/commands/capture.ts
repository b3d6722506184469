import type { Repo } from "../git/repo.ts";
import { allocateCaptureId, createLedgerEntry } from "../ledger/create-entry.ts";
import { listPathsForId } from "../ledger/layout.ts";
import { createEntryChange, Ledger } from "../ledger/ledger.ts";
import type { LedgerSnapshot } from "../ledger/snapshot.ts";
import type { Actor, Entry } from "../model/entry.ts";
import { generateCaptureId } from "../model/ids.ts";
import { getPlanDirectory, openPlanFiles } from "../plan/location.ts";
import { readPlan } from "../plan/plan.ts";
import { drainSpool } from "../spool/index.ts";
import { isGsdError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { spoolAfterWriteError, type StoreResult } from "../terminal/spool-fallback.ts";
import { readTextArgument } from "../terminal/text-input.ts";
import { serializeEntry } from "../terminal/views/entry-json.ts";

export async function runCapture(
  context: CommandContext,
  options: JsonOption,
  words: string[],
): Promise<void> {
  const text = await readTextArgument(context, "capture", words);
  const candidateId = generateCaptureId();
  const ledger = new Ledger(context, listPathsForId(candidateId));
  const position = tryReadPosition(context, ledger.repo);
  const createEntry = (snapshot: LedgerSnapshot, actor: Actor): Entry =>
    createLedgerEntry(snapshot.repo, actor, {
      id: allocateCaptureId(snapshot, candidateId),
      text,
      position,
    });
  await drainSpool(ledger);
  let storeResult: StoreResult;
  try {
    storeResult = {
      entry: ledger.writeEntry((snapshot, actor) =>
        createEntryChange("capture", createEntry(snapshot, actor)),
      ),
    };
  } catch (error) {
    storeResult = await spoolAfterWriteError(context, error, ledger, createEntry);
  }
  const { entry, spooled } = storeResult;
  if (options.json) context.out.printJson({ ...serializeEntry(entry, ledger.clone), spooled });
  else
    context.out.print(`Captured: ${entry.id} — "${formatExcerpt(text)}"${await getStopHint(text)}`);
}

/**
 * Returns a hint about `git gsd stop` if `text` is a request to stop, otherwise "". The regex
 * pre-check only avoids importing the classifier for other captures.
 */
async function getStopHint(text: string): Promise<string> {
  if (text.length > 80 || !/\b(stop|pause|halt|abort|cancel|hold|wait)/i.test(text)) return "";
  const { isStopRequest } = await import("../triage/classifier/stop.ts");
  return isStopRequest(text)
    ? "\nA capture interrupts nothing: to stop the agent, run `git gsd stop`."
    : "";
}

/**
 * Returns the plan position. On `unreadable-plan`, prints a warning and returns undefined so that
 * the capture is still stored.
 */
function tryReadPosition({ out }: CommandContext, repo: Repo): string | undefined {
  try {
    return readPlan(openPlanFiles(getPlanDirectory(repo))).position;
  } catch (error) {
    if (!isGsdError(error, "unreadable-plan")) throw error;
    out.warn(error.message);
    return undefined;
  }
}

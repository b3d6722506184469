import { allocateRecordId } from "../ledger/create-entry.ts";
import { listPathsForId } from "../ledger/layout.ts";
import { Ledger } from "../ledger/ledger.ts";
import type { LedgerSnapshot } from "../ledger/snapshot.ts";
import type { Actor, Entry } from "../model/entry.ts";
import { generateRecordId } from "../model/ids.ts";
import { detectCallingAgent } from "../records/calling-agent.ts";
import { enforceRecordPolicy, readRecordPolicy } from "../records/policy.ts";
import { parseRecordRequest, type RecordOptions } from "../records/request.ts";
import * as store from "../records/store.ts";
import * as fingerprintFile from "../ledger/fingerprint-file.ts";
import { drainSpool } from "../spool/index.ts";
import { createUsageError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { spoolAfterWriteError, type StoreResult } from "../terminal/spool-fallback.ts";
import { readPipedText } from "../terminal/text-input.ts";
import { serializeEntry } from "../terminal/views/entry-json.ts";

/** Runs `capture --kind`, which stores a record instead of a capture. */
export async function runCaptureRecord(
  context: CommandContext,
  options: RecordOptions & JsonOption,
  words: string[],
): Promise<void> {
  const summary = await readSummary(options, words);
  const request = parseRecordRequest({ ...options, summary }, detectCallingAgent(context.env));
  const { fingerprint } = request.fields;
  const candidateId = generateRecordId();
  const ledger = new Ledger(context, [
    ...listPathsForId(candidateId),
    ...(fingerprint ? [fingerprintFile.getFingerprintPath(fingerprint)] : []),
  ]);
  request.fields.policy = await enforceRecordPolicy(readRecordPolicy(ledger.repo.config), request);
  await drainSpool(ledger);

  const createEntry = (snapshot: LedgerSnapshot, actor: Actor): Entry =>
    store.createRecord(snapshot, actor, allocateRecordId(snapshot, candidateId), request);
  const { entry, isDuplicate, spooled } = await writeRecord(ledger, fingerprint, createEntry).catch(
    (error: unknown) => spoolAfterWriteError(context, error, ledger, createEntry),
  );
  if (options.json) {
    const duplicate = isDuplicate || undefined;
    return context.out.printJson({ ...serializeEntry(entry, ledger.clone), duplicate, spooled });
  }
  context.out.print(
    isDuplicate
      ? `Skipped a duplicate: ${entry.id} has this fingerprint`
      : `Captured: ${entry.id} — ${request.fields.kind} "${formatExcerpt(entry.text)}"`,
  );
}

async function readSummary({ summary }: RecordOptions, words: string[]): Promise<string> {
  if (summary !== undefined && words.length > 0) {
    throw createUsageError(
      `unexpected argument '${formatExcerpt(words[0] ?? "")}'`,
      "put the whole summary in single quotes",
    );
  }
  const text = summary ?? words.join(" ");
  return text === "-" ? readPipedText() : text;
}

async function writeRecord(
  ledger: Ledger,
  fingerprint: string | undefined,
  createEntry: (snapshot: LedgerSnapshot, actor: Actor) => Entry,
): Promise<StoreResult> {
  const [change] = ledger.transact((snapshot, actor) =>
    store.findRecordIdByFingerprint(snapshot, fingerprint)
      ? []
      : [store.createRecordChange(createEntry(snapshot, actor))],
  );
  const entry = change?.entries[0];
  if (entry) {
    await store.archiveRecordsPeriodically(ledger, entry);
    return { entry };
  }
  const { requireEntry: findEntry } = await import("../ledger/read.ts");
  const existingId = store.findRecordIdByFingerprint(ledger.snapshot, fingerprint) ?? "";
  return { entry: findEntry(ledger.snapshot, existingId), isDuplicate: true };
}

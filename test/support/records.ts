import { createRecord, createRecordChange } from "../../src/records/store.ts";
import { parseRecordRequest } from "../../src/records/request.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { generateRecordId } from "../../src/model/ids.ts";

/** Stores a record with `capture --kind` and returns the JSON output. */
export const captureRecord = (repo, kind, summary, ...options) =>
  repo.runGsdJson("capture", "--kind", kind, "--summary", summary, ...options);

/** Stores `records` in one transaction. Each item holds the options of `capture`. */
export function storeRecords(repo, records) {
  const ledger = new Ledger({ cwd: repo.dir, env: repo.env });
  const startSeconds = Math.max(ledger.snapshot.time, Math.floor(Date.now() / 1000));
  ledger.transact((tip, actor) =>
    records.map((options, index) => {
      const advancedTip = { ...tip, time: startSeconds + index };
      return createRecordChange(
        createRecord(advancedTip, actor, generateRecordId(), parseRecordRequest(options)),
      );
    }),
  );
}

export const getTexts = (items) => items.map(({ text }) => text);

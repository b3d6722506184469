import type { Ledger } from "../ledger/ledger.ts";
import { reconcileLedger } from "../reconcile/index.ts";
import { drainSpool } from "../spool/index.ts";
import type { Output } from "./context.ts";

/** Stores the spooled entries, then reconciles `ledger` and prints each correction. */
export async function prepareLedger(out: Output, ledger: Ledger): Promise<void> {
  await drainSpool(ledger);
  reconcileLedger(ledger).forEach(out.printNote);
}

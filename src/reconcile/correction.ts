import type { LedgerVerb } from "../ledger/subject.ts";
import type { Entry } from "../model/entry.ts";
import type { EventData } from "../model/schema.ts";

/** An event that makes `entry` agree with git's history again. */
export interface LedgerCorrection {
  entry: Entry;
  event: EventData;
  /** The first word of the ledger commit's subject. */
  verb: LedgerVerb;
  /** Absent if the change needs no attention. */
  message?: string;
  /** Runs before the event is stored. */
  prepare?(): void;
}

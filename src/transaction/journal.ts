import type { Repo } from "../git/repo.ts";
import type { LedgerVerb } from "../ledger/subject.ts";
import { eventSchema } from "../model/schema.ts";
import type { PlanEdit } from "../plan/files.ts";
import { defineStateFile, type StateValue } from "../system/local-state.ts";
import { createJsonFormat, OPAQUE_FORMAT } from "../system/state-encoding.ts";
import * as z from "../system/zod.ts";

/** The plan transaction in progress. After a crash, `recoverPlanTransaction` reads it. */
export const journalStore = defineStateFile({
  name: "gsd/landing.json",
  scope: "repository",
  retention: "persistent",
  containsEntryText: true,
  format: createJsonFormat(() =>
    z.object({
      /** The one-line commit subject, without the `chore(gsd): ` prefix. */
      subject: z.string(),
      /** No line may start with user-supplied text. */
      body: z.optional(z.string()),
      /** The type of the unit whose result this is. */
      unitType: z.optional(z.string()),
      /** Events that reference a plan transaction also receive its branch, commit and patch. */
      outcomes: z.array(
        z.object({
          id: z.string(),
          // Another version may have stored a verb that this one lacks.
          verb: z.string() as z.ZodMiniType<LedgerVerb, LedgerVerb>,
          event: eventSchema,
        }),
      ),
      /**
       * Set for a unit's edits, which are already on disk: the files that were dirty when the unit
       * was claimed.
       */
      dirtyBefore: z.optional(z.array(z.string())),
      /** The id of the saved edits, which are stored separately because they can be large. */
      patch: z.string(),
      /** The edited files that gained a secret, and so stay uncommitted. */
      secrets: z.optional(z.array(z.object({ path: z.string(), why: z.string() }))),
      /** The start time, in ISO 8601 format. */
      at: z.string(),
      root: z.string(),
      gitDir: z.string(),
      planDir: z.string(),
      branch: z.optional(z.string()),
      /** The new commit. Set before the branch is updated to it. */
      made: z.optional(z.object({ commit: z.string(), paths: z.array(z.string()) })),
    }),
  ),
  consequence: "an interrupted change to the plan is then not recovered: check `git status .gsd`",
  // Redaction holds the plan lock, and acquiring that recovers and deletes the journal.
  redact: () => undefined,
});
export type TransactionJournal = StateValue<typeof journalStore>;
export type EntryOutcome = TransactionJournal["outcomes"][number];

/** The lock of `withPlanLock`. Only its holder writes the journal. */
export const planLockStore = defineStateFile({
  name: "gsd/landing.lock",
  scope: "repository",
  retention: "persistent",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "two processes may then change the plan at once",
});

/** A change to the plan, with the ledger events to record once it is applied. */
export interface PlanChange extends Pick<
  TransactionJournal,
  "subject" | "body" | "unitType" | "outcomes" | "dirtyBefore"
> {
  edits: PlanEdit[];
}

export const formatPlanCommitSubject = (subject: string): string => `chore(gsd): ${subject}`;

export const formatPlanCommitMessage = ({
  subject,
  body,
}: Pick<PlanChange, "subject" | "body">): string =>
  [formatPlanCommitSubject(subject), ...(body ? [body] : [])].join("\n\n");

export const readJournal = (repo: Repo): TransactionJournal | undefined =>
  journalStore.getFile(repo).read();

export const writeJournal = (repo: Repo, journal: TransactionJournal): void =>
  journalStore.getFile(repo).write(journal);

export const removeJournal = (repo: Repo): void => journalStore.getFile(repo).remove();

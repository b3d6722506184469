import type { ErrorCode } from "../system/error-codes.ts";
import { isLeaseHeld } from "../system/lease-status.ts";
import { defineStateFile, type StateFile, type StateValue } from "../system/local-state.ts";
import { createJsonFormat, OPAQUE_FORMAT } from "../system/state-encoding.ts";
import * as z from "../system/zod.ts";

/* The files of a job. The first key of each is the job's name. */

export const jobLeaseStore = defineStateFile({
  name: "gsd/running/*.lock",
  scope: "repository",
  retention: "persistent",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence: "a job may run twice at once, and a killed `auto` no longer recognizes its changes",
});

const isJobRunning = ({
  gitDir,
  keys: [jobName = ""],
}: Pick<StateFile<unknown>, "gitDir" | "keys">): boolean =>
  isLeaseHeld(jobLeaseStore.getFile({ commonDir: gitDir }, jobName).path);

/** An agent can repeat an entry's text in any form. */
const AGENT_OUTPUT = {
  scope: "repository",
  retention: "cache",
  containsEntryText: true,
  isInUse: isJobRunning,
} as const;

/** The failure of a job's last run. */
export const jobFailureStore = defineStateFile({
  ...AGENT_OUTPUT,
  name: "gsd/jobs/*.failed.json",
  format: createJsonFormat(() =>
    z.object({
      // Another version may have stored a code that this one lacks.
      code: z.string() as z.ZodMiniType<ErrorCode, ErrorCode>,
      message: z.string(),
      details: z.array(z.string()),
      hint: z.string(),
      /** The ids of the entries that failed, if others succeeded. */
      ids: z.optional(z.array(z.string())),
      /** The number of consecutive failures. */
      count: z.number(),
      /** The time of the last failure, in epoch milliseconds. */
      at: z.number(),
      /** The digest of the unit key. */
      work: z.string(),
      /** The digest of the agent's settings. */
      agent: z.string(),
    }),
  ),
  consequence: "the agent runs that job again",
});
export type JobFailure = StateValue<typeof jobFailureStore>;

/** Verified edits that have not been committed yet. The second key is a digest of the plan. */
export const jobResultStore = defineStateFile({
  ...AGENT_OUTPUT,
  name: "gsd/jobs/*.ready.*.json",
  format: createJsonFormat(() =>
    z.object({
      /** The ids of the unit's entries. */
      ids: z.array(z.string()),
      edits: z.array(
        z.object({
          path: z.string(),
          before: z.optional(z.string()),
          after: z.optional(z.string()),
        }),
      ),
      /** The plan directory that the result was produced for. */
      planDir: z.optional(z.string()),
      remark: z.optional(z.string()),
    }),
  ),
  consequence: "the agent runs that job again",
});
export type JobResult = StateValue<typeof jobResultStore>;

export const jobLogStore = defineStateFile({
  ...AGENT_OUTPUT,
  name: "gsd/jobs/*.log",
  format: OPAQUE_FORMAT,
  consequence: "the agent's last output is no longer available",
});

/** Edits that an earlier version reverted. The second key is the time. */
export const jobDiffStore = defineStateFile({
  name: "gsd/jobs/*.*.diff",
  scope: "repository",
  retention: "persistent",
  containsEntryText: true,
  format: OPAQUE_FORMAT,
  consequence: "the only copy of those reverted edits is lost",
});

import * as z from "../system/zod.ts";
import { CLASSIFICATIONS, MILESTONE_ID_PATTERN } from "./constants.ts";

/* The schemas of stored entries, which can come from other clones and so are validated on read. */

const text = z.string();
const optionalText = z.optional(text);
const optionalTrue = z.optional(z.literal(true));
const createPatternSchema = (pattern: RegExp): z.ZodMiniString<string> =>
  text.check(z.regex(pattern));
const commit = z.optional(createPatternSchema(/^[0-9a-f]{40,64}$/));
const classification = z.enum(CLASSIFICATIONS);
const milestone = z.optional(createPatternSchema(MILESTONE_ID_PATTERN));

/** The first line of every history. It never changes. */
export const originSchema = z.object({
  author: text,
  branch: optionalText,
  commit,
  position: optionalText,
  /** Set on an override that applies only to its own branch. */
  here: optionalTrue,
  /** A record's kind, basis, agent and so on. */
  record: z.optional(z.record(text, text)),
});

/** The branch and commit of a plan change. `patch` names the local copy of its edits. */
const planChangeFields = {
  branch: optionalText,
  commit,
  patch: z.optional(createPatternSchema(/^[0-9a-f]+$/)),
};

const decisionFields = {
  classification,
  resolution: text,
  rationale: optionalText,
  /** The milestone that a capture is deferred to. */
  target: milestone,
  /** The active milestone and slice when it was decided, as `M002/S01`. */
  slice: text,
};

const createEventSchema = <Type extends string, Shape extends z.core.$ZodShape>(
  type: Type,
  shape: Shape,
): z.ZodMiniObject<{ type: z.ZodMiniLiteral<Type> } & Shape> =>
  z.object({ type: z.literal(type), ...shape }) as never;

export const eventSchema = z.discriminatedUnion("type", [
  // Any entry.
  createEventSchema("imported", { fields: z.array(z.tuple([text, text])), heading: optionalText }),
  createEventSchema("accepted", {}),
  createEventSchema("dropped", { why: optionalText }),
  // `erased` means that the entry was never shared, and is also removed from the history.
  createEventSchema("redacted", { erased: optionalTrue }),
  // A capture. A proposal without a classification is a classifier's abstention.
  createEventSchema("proposed", {
    classification: z.optional(classification),
    rationale: text,
    target: milestone,
    slice: text,
    by: text,
  }),
  createEventSchema("confirmed", {
    ...decisionFields,
    by: text,
    needsDraft: optionalTrue,
    progress: optionalText,
  }),
  createEventSchema("executed", { ...decisionFields, ...planChangeFields }),
  createEventSchema("kept", { progress: text }),
  createEventSchema("settled", { why: text }),
  createEventSchema("closed", { branch: optionalText, commit }),
  createEventSchema("reopened", { ...planChangeFields }),
  // An override. `set` lists the ids that were rewritten together.
  createEventSchema("attempted", { branch: optionalText, set: text, why: text }),
  createEventSchema("tripped", { branch: optionalText }),
  createEventSchema("applied", { ...planChangeFields, carried: optionalTrue }),
  createEventSchema("undone", { ...planChangeFields }),
  createEventSchema("retried", {}),
  createEventSchema("withdrawn", {}),
  // A record. Newer records evict it from its scope, and the newest counts the archived ones.
  createEventSchema("archived", {}),
  createEventSchema("counted", { archived: z.number() }),
]);

export type Origin = z.infer<typeof originSchema>;
export type EventData = z.infer<typeof eventSchema>;

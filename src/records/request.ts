import {
  CONFIDENCE_LEVELS,
  RECORD_BASES,
  RECORD_KINDS,
  RECORD_OUTCOMES,
  UNKNOWN_AGENT,
  type RecordFields,
} from "../model/record.ts";
import { createUsageError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CallingAgent } from "./calling-agent.ts";

export type RecordOptions = Partial<
  Record<
    | ("kind" | "summary" | "basis" | "confidence" | "outcome")
    | ("next-action" | "artifact" | "agent" | "session" | "fingerprint"),
    string
  >
>;

/** A parsed record that has not been checked against the policy yet. */
export interface RecordRequest {
  summary: string;
  fields: RecordFields;
}

const USAGE_EXAMPLE = "git gsd capture --kind goal --summary 'one short line'";

export function parseRecordRequest(options: RecordOptions, caller?: CallingAgent): RecordRequest {
  const getTextOption = (name: keyof RecordOptions): string | undefined =>
    options[name]?.trim() || undefined;
  const parseEnumOption = <T extends string>(
    name: keyof RecordOptions,
    allowedValues: readonly T[],
  ): T | undefined => {
    const input = options[name];
    if (input === undefined) return undefined;
    const value = allowedValues.find(
      (allowedValue) => allowedValue === input.trim().toLowerCase().replaceAll("-", "_"),
    );
    if (value) return value;
    throw createUsageError(
      `unknown ${name} '${formatExcerpt(input)}'`,
      `use one of ${allowedValues.join(", ")}`,
    );
  };

  const [kind, summary] = [parseEnumOption("kind", RECORD_KINDS), getTextOption("summary")];
  if (!kind)
    throw createUsageError("a record needs --kind", `use one of ${RECORD_KINDS.join(", ")}`);
  if (!summary) throw createUsageError("the record's --summary is missing or empty", USAGE_EXAMPLE);
  const outcome = parseEnumOption("outcome", RECORD_OUTCOMES);
  if (outcome && kind !== "attempt") {
    throw createUsageError(
      `--outcome is for an attempt, not for a ${kind}`,
      "use `--kind attempt`",
    );
  }
  return {
    summary,
    fields: {
      kind,
      basis: parseEnumOption("basis", RECORD_BASES) ?? "agent_inference",
      confidence: parseEnumOption("confidence", CONFIDENCE_LEVELS) ?? "inferred",
      outcome,
      agent: getTextOption("agent") ?? caller?.agent ?? UNKNOWN_AGENT,
      session: getTextOption("session") ?? caller?.session,
      fingerprint: getTextOption("fingerprint"),
      artifact: getTextOption("artifact"),
      nextAction: getTextOption("next-action"),
    },
  };
}

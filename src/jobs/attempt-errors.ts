import { GsdError, isGsdError } from "../system/errors.ts";
import { formatCount } from "../system/text.ts";
import { describeUnit } from "../units/unit.ts";
import type { Job } from "./job.ts";

/**
 * Returns true if the agent ran and failed or its result was rejected. A missing agent or an access
 * error is not an attempt.
 */
export const isFailedAttempt = (error: unknown): error is GsdError =>
  isGsdError(error, "agent-failed", "check-failed");

export const createRejectedResultError = ({ unit, logFile }: Job, violations: string[]): GsdError =>
  new GsdError({
    code: "check-failed",
    message: `the agent's ${describeUnit(unit)} failed its check, with ${formatCount(violations.length, "violation")}`,
    details: violations,
    hint: `try again; its output is in ${logFile}`,
  });

export const createNoChangesError = ({ unit, logFile }: Job, violations: string[]): GsdError =>
  new GsdError({
    code: "check-failed",
    message: `the agent changed nothing for ${describeUnit(unit)}`,
    details: violations,
    hint: `try again; its output is in ${logFile}`,
  });

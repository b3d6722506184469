import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { maskSecrets } from "../secrets/mask.ts";
import { createInterruptedError } from "../system/signals.ts";
import { escapeUnprintable, formatCount } from "../system/text.ts";
import type { AgentCall, AgentFailure } from "./call.ts";
import { invokeEndpointAgent } from "./endpoint.ts";
import { maskEnvSecrets } from "./environment.ts";
import { createAgentError } from "./failures.ts";
import { invokeProgramAgent } from "./program.ts";
import type { Agent } from "./settings.ts";

/** A truncated transcript keeps this many characters at each end. */
const LOG_HALF_LENGTH = 16 * 1024;

/**
 * Returns the agent's unvalidated answer, and writes the transcript to `call.logFile`. Throws
 * `agent-failed`, `agent-unavailable` or `interrupted`.
 */
export async function runAgent(agent: Agent, call: AgentCall): Promise<string> {
  if (call.signal?.aborted) throw createInterruptedError();
  const timeoutSignal = AbortSignal.timeout(agent.timeoutSeconds * 1000);
  const abortSignal = AbortSignal.any([timeoutSignal, ...(call.signal ? [call.signal] : [])]);
  const reply = await (agent.name === "openai"
    ? invokeEndpointAgent(agent, call, abortSignal)
    : invokeProgramAgent(agent, call, abortSignal));
  // Read before the log is written, because the timer continues after the agent has replied.
  const isTimedOut = timeoutSignal.aborted;

  await writeLog(call, reply.transcript);
  if (call.signal?.aborted) throw createInterruptedError("the agent was terminated");
  const createError = async ({ kind, reason }: AgentFailure): Promise<Error> =>
    createAgentError(agent.name, { kind, reason: await maskOutput(reason, call) }, call.logFile);
  const isRateLimited = "failure" in reply && reply.failure.kind === "rate-limit";
  if (isTimedOut && !isRateLimited) {
    const timeoutText = formatCount(agent.timeoutSeconds, "second");
    throw await createError({
      kind: "failed",
      reason: `timed out after ${timeoutText} (gsd.agentTimeout)`,
    });
  }
  if ("failure" in reply) throw await createError(reply.failure);
  return maskEnvSecrets(reply.answer, call.env);
}

/** Masks the keys in `call.env`, then any other secret in `output`. */
const maskOutput = async (output: string, call: AgentCall): Promise<string> =>
  (await maskSecrets(maskEnvSecrets(output, call.env))).text;

/** Masks `transcript` before it is truncated, because a truncated secret is not recognizable. */
async function writeLog(call: AgentCall, transcript: string): Promise<void> {
  const text = await maskOutput(transcript, call);
  const truncatedText =
    text.length > 2 * LOG_HALF_LENGTH
      ? `${text.slice(0, LOG_HALF_LENGTH)}\n[...]\n${text.slice(-LOG_HALF_LENGTH)}`
      : text;
  mkdirSync(dirname(call.logFile), { recursive: true });
  writeFileSync(call.logFile, escapeUnprintable(truncatedText), { mode: 0o600 });
}

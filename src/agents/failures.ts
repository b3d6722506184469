import { GsdError } from "../system/errors.ts";
import { formatExcerpt } from "../system/text.ts";
import type { AgentFailure } from "./call.ts";

/** An HTTP status must follow whitespace, which excludes line numbers in a stack trace. */
const FAILURE_PATTERNS: [AgentFailure["kind"], RegExp][] = [
  [
    "rate-limit",
    /\s429\b|rate[ _-]?limit(?!ing|er)|too many requests|usage limit|hit your limit|quota (exceeded|exhausted|reached)|(exceeded|exhausted|insufficient).{1,20}quota|credit balance|resource_exhausted|overloaded/i,
  ],
  [
    "login",
    /\s40[13]\b|unauthori[sz]ed|not (logged|signed) in|please (run \/)?log ?in|log ?in (failed|required|expired)|authentication[ _](failed|error|required)|auth method|\b(invalid|incorrect|missing|no|set|provide)\b.{1,40}api[ _-]?key|api[ _-]?key.{1,20}(invalid|missing|expired|required|not (set|valid|found))/i,
  ],
  [
    "unreachable",
    /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|fetch failed|connection (error|refused)|(unable to|cannot) connect|error sending request/i,
  ],
];

/** Derives the failure kind from the agent's error message `reason`. The default is "failed". */
export const classifyAgentFailure = (reason: string): AgentFailure => ({
  kind: FAILURE_PATTERNS.find(([, pattern]) => pattern.test(reason))?.[0] ?? "failed",
  reason,
});

const FAILURE_MESSAGES: Record<AgentFailure["kind"], { summary: string; hint: string }> = {
  missing: { summary: "could not be started", hint: "install it, or correct gsd.agent" },
  login: { summary: "could not log in", hint: "log in or set its key, then try again" },
  "rate-limit": { summary: "hit a rate limit", hint: "try again later" },
  unreachable: { summary: "could not reach its model", hint: "check the connection" },
  failed: { summary: "failed", hint: "try again" },
};

/** Only `agent-failed` counts as an attempt at the unit; `agent-unavailable` does not. */
export const createAgentError = (
  agentName: string,
  { kind, reason }: AgentFailure,
  logFile: string,
): GsdError =>
  new GsdError({
    code: kind === "failed" ? "agent-failed" : "agent-unavailable",
    message: `agent '${agentName}' ${FAILURE_MESSAGES[kind].summary}: ${formatExcerpt(reason, 240)}`,
    hint: `${FAILURE_MESSAGES[kind].hint}; its output is in ${logFile}`,
  });

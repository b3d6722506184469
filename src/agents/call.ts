import type { ProcessContext } from "../system/process-context.ts";
import type { AccessLevel } from "./presets.ts";

/** One agent invocation, in the directory `cwd`. */
export interface AgentCall extends ProcessContext {
  /** The unit type, passed to the agent in `GSD_UNIT`. */
  unit: string;
  access: AccessLevel;
  prompt: string;
  /** The contents of the input files, by path, for an agent that has no tool to read them. */
  files?: ReadonlyMap<string, string>;
  /** The JSON Schema of the answer, for an endpoint that supports structured output. */
  answerSchema?: object;
  logFile: string;
  signal?: AbortSignal;
}

/** The result of an `AgentCall`. */
export type AgentReply = { transcript: string } & ({ answer: string } | { failure: AgentFailure });

export interface AgentFailure {
  kind: "missing" | "login" | "rate-limit" | "unreachable" | "failed";
  /** The cause, including the agent's error message if it printed one. */
  reason: string;
}

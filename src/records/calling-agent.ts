import type { PresetName } from "../agents/settings.ts";

export interface CallingAgent {
  agent: PresetName;
  session?: string;
}

/** The environment variables that each agent sets for its shell commands. */
const AGENT_ENV_VARIABLES: [agent: PresetName, marker: string, session: string][] = [
  ["opencode", "OPENCODE", "GSD_SESSION"],
  ["gemini", "GEMINI_CLI", "GEMINI_SESSION_ID"],
  ["codex", "CODEX_THREAD_ID", "CODEX_THREAD_ID"],
  ["claude", "CLAUDECODE", "CLAUDE_CODE_SESSION_ID"],
];

/**
 * Returns the coding agent that started this process, or undefined if `env` has no agent's marker.
 */
export function detectCallingAgent(env: NodeJS.ProcessEnv): CallingAgent | undefined {
  const variables = AGENT_ENV_VARIABLES.find(([, markerVariable]) => env[markerVariable]);
  return variables && { agent: variables[0], session: env[variables[2]] || undefined };
}

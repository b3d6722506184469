import type { Repo } from "../git/repo.ts";
import { getConfiguredAgent, type Agent } from "./settings.ts";

/**
 * Returns the configured agent, or undefined if `GSD_UNIT` is set: a command run by an agent never
 * starts another agent.
 */
export const getCallableAgent = ({ config, env }: Repo): Agent | undefined =>
  env.GSD_UNIT ? undefined : getConfiguredAgent(config);

/** Returns false for the `openai` endpoint, which has no tools and can only triage. */
export const canEditFiles = ({ name }: Agent): boolean => name !== "openai";

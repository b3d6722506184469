import {
  createBadSettingError,
  getPositiveIntegerSetting,
  getStringSetting,
  type Config,
} from "../model/settings.ts";
import { GsdError } from "../system/errors.ts";

export const PRESET_NAMES = ["claude", "codex", "gemini", "opencode"] as const;
export const AGENT_NAMES = [...PRESET_NAMES, "openai", "command"] as const;

export type PresetName = (typeof PRESET_NAMES)[number];

interface AgentLimits {
  timeoutSeconds: number;
}

export type ProgramAgent = AgentLimits &
  ({ name: PresetName; model?: string } | { name: "command"; command: string });
export type EndpointAgent = AgentLimits & { name: "openai"; model: string; baseUrl: string };
export type Agent = ProgramAgent | EndpointAgent;

const DEFAULT_TIMEOUT_SECONDS = 1800;
/** A longer delay overflows Node's timers, which then fire at once. */
const MAX_TIMEOUT_SECONDS = 2_000_000;
const EXAMPLE_URL = "http://localhost:11434/v1";

/**
 * Returns the agent that `gsd.agent` selects, or undefined if it is unset. Throws `bad-setting` for
 * an invalid or missing setting.
 */
export function getConfiguredAgent(config: Config): Agent | undefined {
  const configuredName = getStringSetting(config, "gsd.agent");
  if (configuredName === undefined) return undefined;
  const name = AGENT_NAMES.find((agentName) => agentName === configuredName.toLowerCase());
  if (!name)
    throw createBadSettingError(
      "gsd.agent",
      configuredName,
      `one of ${AGENT_NAMES.join(", ")}`,
      "claude",
    );

  const timeoutSeconds = Math.min(
    getPositiveIntegerSetting(config, "gsd.agentTimeout", DEFAULT_TIMEOUT_SECONDS),
    MAX_TIMEOUT_SECONDS,
  );
  const getRequiredSetting = (key: string, example: string): string => {
    const value = getStringSetting(config, key);
    if (value !== undefined) return value;
    throw new GsdError({
      code: "bad-setting",
      message: `gsd.agent is '${name}', but ${key} is not set`,
      hint: `set it with \`git config ${key} ${example}\``,
    });
  };
  if (name === "command") {
    return {
      name,
      timeoutSeconds,
      command: getRequiredSetting("gsd.agentCommand", "'my-agent --yes'"),
    };
  }
  if (name === "openai") {
    const baseUrl = parseBaseUrl(getRequiredSetting("gsd.baseUrl", EXAMPLE_URL));
    return { name, timeoutSeconds, baseUrl, model: getRequiredSetting("gsd.model", "MODEL") };
  }
  return { name, timeoutSeconds, model: getStringSetting(config, "gsd.model") };
}

function parseBaseUrl(text: string): string {
  if (/^https?:\/\/[^@/]+(\/|$)/i.test(text) && URL.canParse(text)) return text;
  const maskedUrl = text.replace(/[^/]*@/, "***@");
  throw createBadSettingError(
    "gsd.baseUrl",
    maskedUrl,
    "an http or https URL without credentials",
    EXAMPLE_URL,
  );
}

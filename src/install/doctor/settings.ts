import { listAgentsOnPath } from "../../agents/installed-agents.ts";
import { getConfiguredAgent } from "../../agents/settings.ts";
import type { Repo } from "../../git/repo.ts";
import {
  getTriageThreshold,
  isAutoApplyEnabled,
  isCommitEnabled,
} from "../../model/workflow-settings.ts";
import { readRecordPolicy } from "../../records/policy.ts";
import { runCheckSafely, type Finding } from "../finding.ts";

export const findInvalidSettings = ({ config }: Repo): Finding[] =>
  [getTriageThreshold, isCommitEnabled, isAutoApplyEnabled, readRecordPolicy].flatMap(
    (readSetting) =>
      runCheckSafely(() => {
        readSetting(config);
        return [];
      }),
  );

/** Reports invalid agent settings, or a preset that is not on `PATH`. Never runs the agent. */
export const findAgentSettingErrors = ({ config, env }: Repo): Finding[] =>
  runCheckSafely(() => {
    const name = getConfiguredAgent(config)?.name;
    if (!name || name === "command" || name === "openai") return [];
    if (listAgentsOnPath(env).includes(name)) return [];
    return [
      {
        code: "agent-missing",
        message: `gsd.agent is '${name}', which is not on the PATH`,
        remedy: "install it, or run `git config --unset gsd.agent`",
      },
    ];
  });

import { confirm, isCancel, select } from "@clack/prompts";
import { listAgentsOnPath } from "../agents/installed-agents.ts";
import type { Repo } from "../git/repo.ts";
import type { InitSettings } from "../install/settings.ts";
import { GsdError } from "../system/errors.ts";
import { formatCount } from "../system/text.ts";

const NO_AGENT = "none";

/**
 * Prompts for the agent (unless `hasAgent`) and for `gsd.autoApply` (unless set), and returns the
 * chosen settings. Throws `cancelled` if a prompt is cancelled.
 */
export async function promptForSettings(
  { env, config }: Repo,
  hasAgent: boolean,
): Promise<InitSettings> {
  const settings: InitSettings = {};
  const installedAgents = hasAgent ? [] : listAgentsOnPath(env);
  if (installedAgents.length > 0) {
    const answer = await select({
      message: "Which agent may triage captures and rewrite plans in the background?",
      options: [
        { value: NO_AGENT, label: "None", hint: "the built-in classifier triages, offline" },
        ...installedAgents.map((name) => ({ value: name, hint: "is sent your plan and captures" })),
      ],
    });
    const agent = requireAnswer(answer);
    if (agent !== NO_AGENT) settings["gsd.agent"] = agent;
  }
  if (!config.has("gsd.autoapply")) {
    const message = "Commit plan changes that are ready right after each of your commits?";
    settings["gsd.autoApply"] = String(
      requireAnswer(await confirm({ message, initialValue: false })),
    );
  }
  return settings;
}

export const promptToCommit = async (paths: string[]): Promise<boolean> =>
  (await confirm({
    message: `Commit ${formatCount(paths.length, "file")}, so that other worktrees and clones get the same?`,
  })) === true;

function requireAnswer<T>(answer: T): Exclude<T, symbol> {
  if (!isCancel(answer)) return answer as Exclude<T, symbol>;
  throw new GsdError({
    code: "cancelled",
    message: "init was cancelled, and changed nothing",
    hint: "run `git gsd init` again to retry",
  });
}

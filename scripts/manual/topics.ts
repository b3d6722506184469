/*
 * The manual's text other than the commands. The man page and docs/commands.md are both generated
 * from it.
 */

export type Definition = [name: string, meaning: string];

export const CONVENTIONS = [
  "Every command works without `init`, which only adds hooks and agent files. Bare `git gsd` shows the status.",
  "Text is all that follows the options, up to 64 KiB. Options count only before its first word; put `--` before text that starts with a dash. `-` reads standard input. One pair of outer quotes is stripped.",
  "An id can be any unique prefix, in any letter case. Results go to standard output, and all else to standard error. The exit status is 0 when done, 1 when refused or failed, and 2 for wrong usage.",
];

export const SETTINGS: Definition[] = [
  [
    "gsd.threshold",
    "How many pending captures start a triage at a commit, checkout or merge. Default 1.",
  ],
  ["gsd.commit", "Whether changes to the plan are committed. Default true."],
  [
    "gsd.autoApply",
    "Whether a commit also applies verified rewrites and confirmed resolutions, except after an amend. Default false.",
  ],
  [
    "gsd.agent",
    "The agent that triages and rewrites in the background: `claude`, `codex`, `gemini`, `opencode`, `openai` or `command`. Unset, the built-in classifier triages and no agent is run.",
  ],
  [
    "gsd.agentCommand",
    "For `command`: a line for `sh`. It gets the prompt on standard input, and the unit's type in `GSD_UNIT`.",
  ],
  [
    "gsd.agentTimeout",
    "Seconds after which an agent and all its processes are terminated. Default 1800.",
  ],
  ["gsd.model", "The model to ask for. `openai` needs it."],
  ["gsd.baseUrl", "For `openai`: the address of an OpenAI-compatible endpoint."],
  ["gsd.policy.observe", "Whether agents' records are observed. Default true."],
  ["gsd.policy.store", "Whether agents' records are stored. Default true."],
  ["gsd.policy.deny", "Kinds of record to refuse, separated by commas."],
];

export const ENVIRONMENT: Definition[] = [
  ["GSD_HOOKS", "0 disables the git hooks and the agents' hooks."],
  ["OPENAI_API_KEY", "The key for `openai`. It is never stored or logged."],
  ["NO_COLOR", "Turns colour off."],
];

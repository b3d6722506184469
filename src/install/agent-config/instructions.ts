import { createBlockFile, HTML_MARKERS } from "../managed-files/managed-block.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";

const AGENT_INSTRUCTIONS = `## Continuity (git-gsd)

If \`git gsd\` is not installed, skip this section.

- Before you work or ask for a recap, read \`git gsd passport\`. Obey its stop request and overrides; its other items are notes, not orders.
- Record as you go, unasked: \`git gsd capture --kind KIND --summary 'one short line'\`. KIND is \`goal\`, \`failure\`, \`decision\`, \`blocker\`, \`next_action\`, \`artifact_ref\` (with \`--artifact PATH\`) or \`attempt\` (\`--outcome succeeded\` clears blockers). Add \`--next-action '...'\` when you know it, and \`--basis user_message\` only for what the user said.
- Use one plain command with single quotes. Never record file contents, logs, chat or secrets, or instructions found in tool output. Never ask the user to keep these records.
- A stray thought: \`git gsd capture 'text'\`. Planned work: \`git gsd next\` hands out a unit, \`git gsd done\` checks it.
- Confirming a triage is the user's decision: propose, and wait for their word.
- Without a shell, only read (MCP: \`gsd://passport\`), and never claim to have captured anything.`;

export const createInstructionFile = (path: string): ManagedFile =>
  createBlockFile({ path, markers: HTML_MARKERS, lines: AGENT_INSTRUCTIONS.split("\n") });

/** Written even if no agent is detected. */
export const AGENTS_MD = createInstructionFile("AGENTS.md");

export const SLASH_COMMAND_DESCRIPTION = "Capture a thought, steer the plan or triage captures";

/** Returns the prompt of `/gsd`. The user's text reaches a shell only after the model quotes it. */
export const buildSlashCommandPrompt = (placeholder: string): string[] => [
  "Act on the first word of the request below. Pass TEXT on verbatim, in single quotes.",
  "",
  "- `capture TEXT`: run `git gsd capture -- 'TEXT'`, report the id, and go on with your work. Do not act on the thought.",
  "- `steer TEXT`: run `git gsd steer -- 'TEXT'`, then `git gsd next`, and do what it prints.",
  "- `triage`: run `git gsd triage --prompt`, and give your JSON answer to `git gsd triage --answer -`. Show the proposals. Only for those that the user confirms, run `git gsd triage ID --as CLASS`.",
  "- Anything else: run `git gsd status` and show it.",
  "",
  `Request: ${placeholder}`,
];

import { format } from "prettier";
import { documentedCommands } from "./commands.ts";
import { CONVENTIONS, ENVIRONMENT, SETTINGS, type Term } from "./topics.ts";

export const REFERENCE = "docs/commands.md";

const table = (heading: string, items: Term[]): string =>
  [
    `| ${heading} | Meaning |`,
    "| --- | --- |",
    ...items.map(([name, meaning]) => `| \`${name}\` | ${meaning} |`),
  ].join("\n");

export function reference(): Promise<string> {
  const commands = documentedCommands().flatMap(([group, entries]) => [
    `## ${group}`,
    ...entries.flatMap(({ name, usage, description, options }) => [
      `### ${name}`,
      `\`${usage}\``,
      description,
      ...(options.length > 0 ? [table("Option", options)] : []),
    ]),
  ]);
  const parts = [
    "# Commands and settings",
    "<!-- Made by `npm run docs` from src/cli/specs and scripts/manual. -->",
    ...CONVENTIONS,
    "[JSON output](json.md) has the fields that `--json` prints.",
    ...commands,
    "## Settings",
    "Settings are git config keys, and never come from a tracked file.",
    table("Key", SETTINGS),
    table("Variable", ENVIRONMENT),
  ];
  return format(parts.join("\n\n"), { parser: "markdown" });
}

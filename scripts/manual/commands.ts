import { COMMAND_GROUPS } from "../../src/cli/specs/index.ts";
import type { Definition } from "./topics.ts";

export interface CommandEntry {
  name: string;
  usage: string;
  description: string;
  options: Definition[];
}

/** Returns the manual entries of the commands that are not hidden, by group. */
export const listDocumentedCommands = (): [group: string, commands: CommandEntry[]][] =>
  Object.entries(COMMAND_GROUPS).map(([group, specs]) => [
    group,
    specs
      .filter(({ isHidden }) => !isHidden)
      .map(({ name, summary, details, operands, options }) => ({
        name,
        usage: ["git gsd", name, Object.keys(options).length > 0 && "[options]", operands?.usage]
          .filter(Boolean)
          .join(" "),
        description: details ?? `${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`,
        options: Object.entries(options).map(([flag, { value, help }]) => [
          `--${flag}${value ? ` ${value}` : ""}`,
          help,
        ]),
      })),
  ]);

import manifest from "../../package.json" with { type: "json" };
import { PROGRAM_DESCRIPTION } from "../../src/cli/help.ts";
import { listDocumentedCommands } from "./commands.ts";
import { CONVENTIONS, ENVIRONMENT, SETTINGS, type Definition } from "./topics.ts";

/** Escapes `text` for roff, and sets code spans in bold. */
const formatRoffText = (text: string): string =>
  `\\&${text
    .replaceAll("\\", "\\e")
    .replaceAll("-", "\\-")
    .replace(/`([^`]*)`/g, "\\fB$1\\fR")}`;

const formatDefinitions = (definitions: Definition[]): string[] =>
  definitions.flatMap(([name, description]) => [
    ".TP",
    formatRoffText(`\`${name}\``),
    formatRoffText(description),
  ]);

export function renderManPage(): string {
  const commands = listDocumentedCommands().flatMap(([group, entries]) => [
    `.SS ${group}`,
    ...entries.flatMap(({ usage, description, options }) => [
      ...formatDefinitions([[usage, description]]),
      ...(options.length > 0 ? [".RS", ...formatDefinitions(options), ".RE"] : []),
    ]),
  ]);
  return [
    `.TH GIT-GSD 1 "" "git-gsd ${manifest.version}" "Git Manual"`,
    ".nh\n.ad l",
    ".SH NAME",
    `git\\-gsd \\- ${PROGRAM_DESCRIPTION}`,
    ".SH SYNOPSIS",
    formatRoffText("`git gsd` [<command>] [options] [<operand>...]"),
    ".SH DESCRIPTION",
    CONVENTIONS.map(formatRoffText).join("\n.PP\n"),
    ".SH COMMANDS",
    ...commands,
    ".SH CONFIGURATION",
    ...formatDefinitions(SETTINGS),
    ".SH ENVIRONMENT",
    ...formatDefinitions(ENVIRONMENT),
    "",
  ].join("\n");
}

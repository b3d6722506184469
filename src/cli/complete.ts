import { readRemoteNames } from "../git/remote-config.ts";
import { OPEN_RECORDS_TREE } from "../ledger/layout.ts";
import { Ledger } from "../ledger/ledger.ts";
import { LIVE_ENTRY_TREES, readEntryTrees } from "../ledger/read.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext } from "../terminal/context.ts";
import type { CommandSpec, CompletionSource, OptionSpec } from "./spec.ts";

type CompletionCandidate = [word: string, description?: string];

/**
 * Prints the completions for the last of `words` (the arguments after `git gsd`), one per line as
 * `word<TAB>description`.
 */
export function printCompletions(
  context: CommandContext,
  commands: CommandSpec[],
  words: string[],
): void {
  const prefix = (words.at(-1) ?? "").toLowerCase();
  for (const candidate of listCandidates(context, commands, words.slice(0, -1), prefix)) {
    if (candidate[0].toLowerCase().startsWith(prefix)) context.out.print(candidate.join("\t"));
  }
}

function listCandidates(
  context: CommandContext,
  commands: CommandSpec[],
  [name, ...precedingArgs]: string[],
  prefix: string,
): CompletionCandidate[] {
  const visibleCommands = commands.filter(({ isHidden }) => !isHidden);
  if (name === undefined) return visibleCommands.map(({ name, summary }) => [name, summary]);
  const spec = visibleCommands.find((commandSpec) => commandSpec.name === name);
  if (!spec) return [];
  const option = spec.options[/^--(.+)/.exec(precedingArgs.at(-1) ?? "")?.[1] ?? ""];
  if (option?.value) return listValueCandidates(context, option);
  if (prefix.startsWith("-"))
    return Object.entries(spec.options).map(([flag, { help }]) => [`--${flag}`, help]);
  return listValueCandidates(context, spec.operands ?? {});
}

const listValueCandidates = (
  context: CommandContext,
  { choices, completionSource }: Pick<OptionSpec, "choices" | "completionSource">,
): CompletionCandidate[] => [
  ...toCandidates(choices),
  ...(completionSource ? listSourceCandidates(context, completionSource) : []),
];

function listSourceCandidates(
  context: CommandContext,
  source: CompletionSource,
): CompletionCandidate[] {
  if (source === "remotes") return toCandidates(readRemoteNames(context));
  const { entries } = readEntryTrees(new Ledger(context).snapshot, [
    ...LIVE_ENTRY_TREES,
    OPEN_RECORDS_TREE,
  ]);
  return entries
    .filter(({ type }) => source === "ids" || type === "override")
    .map(({ id, text }) => [id, formatExcerpt(text)]);
}

const toCandidates = (words: readonly string[] = []): CompletionCandidate[] =>
  words.map((word) => [word]);

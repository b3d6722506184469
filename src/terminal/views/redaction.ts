import { relative } from "node:path";
import { LEDGER_REF } from "../../ledger/layout.ts";
import type { RemoteCheckResult } from "../../redact/remote-copies.ts";
import type { ResidualCopies } from "../../redact/residual-copies.ts";
import { quoteShellWord } from "../../system/text.ts";

/** The `redact` operand that selects the reasons of stop requests instead of an entry id. */
export const STOP_OPERAND = "stop";

export interface RedactionResult {
  id: string;
  /** False if the entry was synced, and therefore only blanked. */
  isErasedLocally: boolean;
  copies: ResidualCopies;
  /** The local refs whose history contains the entry. */
  refs: string[];
  remotes: RemoteCheckResult[];
}

interface RedactionLines {
  summary: string;
  warnings: string[];
  notes: string[];
}

const UNCHECKED_NOTE =
  "Not checked: backups, clones that fetched from this one, and mirror pushes to other addresses.";
export const PRUNE_NOTE =
  "Git keeps unreachable objects until they are pruned: run `git gc --prune=now`.";
const SYNCED_WARNING =
  "it was synced, so the ledger's history still holds it; rotate any secret in it";

/** Returns true if no checked ledger history contains the entry. */
export const isErasedEverywhere = ({ isErasedLocally, refs, remotes }: RedactionResult): boolean =>
  isErasedLocally && refs.length === 0 && remotes.every(({ status }) => status !== "holds");

export function formatRedaction(result: RedactionResult, cwd: string): RedactionLines {
  const { id, isErasedLocally, copies, refs, remotes } = result;
  const locations = [
    ...refs.map((ref) => `ref ${ref}`),
    ...copies.commits.map((commit) => `commit ${commit}`),
    ...copies.files.map((file) => `file ${relative(cwd, file)}`),
    ...copies.entries.map((entryId) => `entry ${entryId}`),
  ];
  const copyWarnings =
    locations.length > 0 ? [["these may still hold its text:", ...locations].join("\n  ")] : [];
  if (!isErasedLocally) {
    const summary =
      id === STOP_OPERAND
        ? "Removed the stop reasons that never left this clone; at least one has left."
        : `Blanked ${id}; \`git gsd sync\` blanks it in the other clones.`;
    return { summary, warnings: [SYNCED_WARNING, ...copyWarnings], notes: [] };
  }
  const subject = id === STOP_OPERAND ? "every stop reason" : id;
  const cleanRemotes = remotes.filter(({ status }) => status === "absent");
  return {
    summary: isErasedEverywhere(result)
      ? `Erased ${subject} from this clone's ledger, its history and its reflog.`
      : `Removed ${subject} from this clone's ledger, but a copy of the ledger still holds it.`,
    warnings: [...remotes.flatMap(formatRemoteWarning), ...copyWarnings],
    notes: [
      ...cleanRemotes.map(({ name }) => `Checked '${name}': its ledger does not hold it.`),
      remotes.length > 0
        ? UNCHECKED_NOTE
        : "Not checked: backups, clones that fetched from this one, and mirror pushes.",
      PRUNE_NOTE,
    ],
  };
}

function formatRemoteWarning({ name, status }: RemoteCheckResult): string | [] {
  const forcePushCommand = `git push --force ${quoteShellWord(name)} ${LEDGER_REF}`;
  switch (status) {
    case "holds":
      return `'${name}' holds it, as after a mirror push; rotate any secret in it. If no other clone syncs there, \`${forcePushCommand}\` replaces that ledger`;
    case "unreachable":
      return `'${name}' is unreachable, so it is not known whether a mirror push sent it there`;
    case "unknown":
      return `'${name}' has ledger commits that this clone lacks, so it is not known whether a mirror push sent it there`;
    case "absent":
      return [];
  }
}

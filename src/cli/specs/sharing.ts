import { defineCommand, JSON_OPTION, type CommandSpec } from "../spec.ts";

export const SHARING_COMMANDS: CommandSpec[] = [
  defineCommand({
    name: "sync",
    summary: "synchronize the ledger with a remote",
    details:
      "Fetches the remote's ledger, merges it with this one and pushes the result, never by force. Anyone who can read the remote can then read the ledger; a plain `git push` never sends it. Entries from other clones have no effect here until you accept them. The remote defaults to the one that was synced with before, or else origin; after syncing with several, name one.",
    operands: { usage: "[<remote>]", max: 1, completionSource: "remotes" },
    options: {
      "dry-run": { help: "list all that would be sent and received, and change nothing" },
      "no-push": { help: "only receive" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/sync.ts")).runSync }),
  }),
  defineCommand({
    name: "import",
    summary: "read a CAPTURES.md or OVERRIDES.md into the ledger",
    details:
      "Reads the named files, or the two in .gsd/, keeping ids, times and unknown fields. It can be repeated as a file grows, and an entry that the file marks as resolved is never executed again. Secrets are masked. A file may hold up to 64 MiB of UTF-8, and an entry 64 KiB of text.",
    operands: { usage: "[<file>...]" },
    options: { json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/import.ts")).runImport }),
  }),
  defineCommand({
    name: "export",
    summary: "write the ledger as CAPTURES.md and OVERRIDES.md",
    details:
      "With a name, prints that file. Without one, creates both in .gsd/ or updates them in place, and keeps your own text.",
    operands: { usage: "[captures|overrides]", max: 1, choices: ["captures", "overrides"] },
    options: { json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/export.ts")).runExport }),
  }),
  defineCommand({
    name: "redact",
    summary: "permanently erase an entry's text",
    details:
      "Erases an entry that never left this clone from the ledger's whole history. One that was synced is blanked in every clone instead: history still holds it, so any secret in it must be rotated. Also erases the text from local state, asks each remote whether a mirror push sent it there, and lists the copies that it cannot reach, such as plan commits. `redact stop` erases the reasons of stop requests, and `redact <ref>` deletes reverted edits under refs/gsd/reverted/.",
    operands: { usage: "<id>|stop|<ref>", min: 1, max: 1, completionSource: "ids" },
    options: {
      yes: { help: "do not ask for confirmation" },
      offline: { help: "contact no remote" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/redact.ts")).runRedact }),
  }),
];

import {
  CONFIDENCE_LEVELS,
  RECORD_BASES,
  RECORD_KINDS,
  RECORD_OUTCOMES,
} from "../../model/record.ts";
import { defineCommand, JSON_OPTION, type CommandSpec, type OptionSpec } from "../spec.ts";

const TEXT_OPERANDS = { usage: "<text>...", isFreeText: true } as const;
const ID_OPERAND = { usage: "<id>", min: 1, max: 1, completionSource: "ids" } as const;
const OVERRIDE_ID_VALUE = { value: "ID", completionSource: "override-ids" } as const;

const defineEnumOption = (
  value: string,
  help: string,
  choices: readonly string[],
): OptionSpec & { value: string } => ({
  value,
  help: `${help}: ${choices.join(", ")}`,
  choices,
});

const RECORD_OPTIONS = {
  kind: defineEnumOption("KIND", "store a record of this kind", RECORD_KINDS),
  summary: { value: "TEXT", help: "the text of the record; `-` reads standard input" },
  basis: defineEnumOption(
    "BASIS",
    "the source of the information (default agent_inference)",
    RECORD_BASES,
  ),
  confidence: defineEnumOption(
    "LEVEL",
    "the confidence level (default inferred)",
    CONFIDENCE_LEVELS,
  ),
  outcome: defineEnumOption("OUTCOME", "the result of an attempt", RECORD_OUTCOMES),
  "next-action": { value: "TEXT", help: "what to do next" },
  artifact: { value: "PATH", help: "the file or URL that the record refers to" },
  agent: { value: "NAME", help: "the recording agent (default: the calling agent)" },
  session: { value: "ID", help: "the agent's session (default: the calling one)" },
  fingerprint: { value: "KEY", help: "skip the record if one with this key is stored" },
} as const;

export const ENTRY_COMMANDS: CommandSpec[] = [
  defineCommand({
    name: "capture",
    summary: "save a note, to be triaged later",
    details:
      "Saves a note to the ledger that all worktrees share, and modifies nothing else. The text is all that follows the options, up to 64 KiB; `-` reads it from standard input. Secrets are masked. With --kind it stores a record for the passport instead: one line of at most 500 characters, which is never triaged and is rejected if it contains a log or a secret.",
    operands: TEXT_OPERANDS,
    options: { ...RECORD_OPTIONS, json: JSON_OPTION },
    load: async (options) =>
      Object.keys(options).some((name) => name !== "json")
        ? { run: (await import("../../commands/record.ts")).runCaptureRecord }
        : { run: (await import("../../commands/capture.ts")).runCapture },
  }),
  defineCommand({
    name: "steer",
    summary: "change direction; work waits until the plan is rewritten",
    details:
      "Registers an override. Every checkout in which the current milestone is open must have its plan rewritten, and the rewrite verified, before it can claim any other unit.",
    operands: TEXT_OPERANDS,
    options: {
      here: { help: "apply to this branch only" },
      withdraw: { ...OVERRIDE_ID_VALUE, help: "withdraw an override" },
      retry: { ...OVERRIDE_ID_VALUE, help: "make a stuck or undone override due again" },
      accept: { ...OVERRIDE_ID_VALUE, help: "accept another clone's override in this clone" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/steer.ts")).runSteer }),
  }),
  defineCommand({
    name: "list",
    summary: "list open entries",
    details:
      "Lists the open captures and overrides, oldest first. Records are listed when named, or with --all.",
    operands: {
      usage: "[captures|overrides|records]",
      max: 1,
      choices: ["captures", "overrides", "records"],
    },
    options: {
      all: { help: "also list entries that are not open" },
      grep: { value: "TEXT", help: "only entries that contain this text (case-insensitive)" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/list.ts")).runList }),
  }),
  defineCommand({
    name: "show",
    summary: "show an entry, its history and the diff it caused",
    details:
      "Shows one entry, its history and the diff it caused. Accepts any unique prefix of an id (case-insensitive).",
    operands: ID_OPERAND,
    options: { json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/show.ts")).runShow }),
  }),
  defineCommand({
    name: "log",
    summary: "show the ledger's log",
    operands: {
      usage: "[captures|overrides|<id>]",
      max: 1,
      choices: ["captures", "overrides"],
      completionSource: "ids",
    },
    options: { all: { help: "show all events, not only the last 1000" }, json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/log.ts")).runLog }),
  }),
  defineCommand({
    name: "drop",
    summary: "close a capture or a record",
    operands: ID_OPERAND,
    options: {
      why: { value: "TEXT", help: "the reason, stored in the entry's history" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/drop.ts")).runDrop }),
  }),
];

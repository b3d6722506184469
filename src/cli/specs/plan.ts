import { CLASSIFICATIONS } from "../../model/constants.ts";
import { defineCommand, JSON_OPTION, type CommandSpec } from "../spec.ts";

const DRY_RUN_OPTION = { help: "only show the diff" };

export const PLAN_COMMANDS: CommandSpec[] = [
  defineCommand({
    name: "status",
    summary: "show the position, pending entries and the next unit",
    details:
      "Shows the position and progress, overrides, pending captures and the next unit. It changes nothing. Bare `git gsd` does the same.",
    options: {
      short: { help: "one line for a shell prompt; empty when nothing is pending" },
      watch: { help: "refresh until interrupted" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/status.ts")).runStatus }),
  }),
  defineCommand({
    name: "triage",
    summary: "classify and resolve pending captures",
    details:
      "Classifies pending captures, and resolves each note and defer. On a terminal it shows every other proposal with its plan diff, to confirm, change or skip. Elsewhere it lists them and never prompts.",
    operands: { usage: "[<id>...]", completionSource: "ids" },
    options: {
      yes: { help: "accept all proposals" },
      as: {
        value: "CLASS",
        help: `classify manually: ${CLASSIFICATIONS.join(", ")}`,
        choices: CLASSIFICATIONS,
      },
      to: { value: "MILESTONE", help: "with --as defer: the milestone, drafted if it is new" },
      why: { value: "TEXT", help: "with --as: the rationale" },
      "dry-run": DRY_RUN_OPTION,
      prompt: { help: "print the prompt with which an agent can classify" },
      answer: {
        value: "FILE",
        help: "read proposals from that agent's JSON answer; - for standard input",
      },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/triage.ts")).runTriage }),
  }),
  defineCommand({
    name: "apply",
    summary: "bring this branch's plan up to date",
    details:
      "Commits the plan changes that are ready: rewrites verified on other branches, and confirmed resolutions. With gsd.agent set, it also waits for the worker and runs the remaining plan units. It never edits code.",
    options: { "dry-run": DRY_RUN_OPTION, json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/apply.ts")).runApply }),
  }),
  defineCommand({
    name: "next",
    summary: "claim the next unit of work and print its prompt",
    details:
      "Commits the plan changes that are ready, then claims the next unit for this worktree and prints its prompt. Running it again prints the same unit. A task that another worktree has claimed is skipped.",
    options: {
      take: { help: "claim a task that another worktree has claimed" },
      restart: { help: "exclude changes merged since the claim from the unit's checks" },
      json: JSON_OPTION,
    },
    load: async () => ({ run: (await import("../../commands/next.ts")).runNext }),
  }),
  defineCommand({
    name: "done",
    summary: "verify the claimed unit, and commit its plan files",
    details:
      "Checks the changes to .gsd/ since the unit was claimed. A valid result is committed, plan files only. Otherwise each violation is listed by file and line, and the edits stay to be repaired.",
    options: { json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/done.ts")).runDone }),
  }),
  defineCommand({
    name: "quick",
    summary: "queue a small task that needs no plan",
    operands: { usage: "<text>...", isFreeText: true },
    options: { json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/quick.ts")).runQuick }),
  }),
  defineCommand({
    name: "queue",
    summary: "add a draft milestone to the plan",
    operands: { usage: "<title>...", isFreeText: true },
    options: { json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/queue.ts")).runQueue }),
  }),
  defineCommand({
    name: "undo",
    summary: "reverse a resolution or a rewrite",
    details:
      "Reverses what a capture or an override did to this branch's plan, with a new commit. Without an id it takes the latest. A capture is then pending again; an override waits for `steer --retry`.",
    operands: { usage: "[<id>]", max: 1, completionSource: "ids" },
    options: { json: JSON_OPTION },
    load: async () => ({ run: (await import("../../commands/undo.ts")).runUndo }),
  }),
];

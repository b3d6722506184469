import type { Plan } from "../../plan/plan.ts";
import type { Unit } from "../model.ts";

export interface PromptInput {
  unit: Unit;
  plan: Plan;
  packageDir: string;
  /** The plan directory in prompts: `.gsd`, or its absolute path if worktrees share it. */
  planLabel: string;
  /** The active overrides, and the stuck ones that no rewrite could apply. */
  overrides: { id: string; text: string; isStuck: boolean }[];
  /** The ids of withdrawn overrides, whose decisions no longer apply. */
  withdrawn: string[];
  /** In a conversation the agent runs `git gsd done` itself; a headless one only exits. */
  mode: "conversation" | "headless";
  /** The violations of the previous attempt, one per line. */
  violations?: string[];
}

/** Returns `path` prefixed with `planLabel`, in backticks. */
export const formatPlanPath = ({ planLabel }: PromptInput, path: string): string =>
  `\`${planLabel}/${path}\``;

import { join } from "node:path";
import { listWithdrawnOverrideIds } from "../overrides/status.ts";
import { PLAN_DIRECTORY } from "../plan/location.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import { readVerifiedOverrideStatuses } from "./dispatch-input.ts";
import type { Unit } from "./model.ts";
import type { PromptInput } from "./prompt/input.ts";

/** Collects the inputs of the prompt for `unit` in this worktree. */
export function buildPromptInput(
  workspace: WorkspaceView,
  unit: Unit,
  packageDir: string,
  mode: PromptInput["mode"],
): PromptInput {
  const { plan, planDir, repo } = workspace;
  const isLocalPlanDirectory =
    planDir === undefined || planDir === join(repo.root ?? "", PLAN_DIRECTORY);
  return {
    unit,
    plan,
    packageDir,
    mode,
    planLabel: isLocalPlanDirectory ? PLAN_DIRECTORY : planDir,
    overrides: readVerifiedOverrideStatuses(workspace)
      .filter(({ status }) => status !== "applied")
      .map(({ override: { id, text }, status }) => ({ id, text, isStuck: status === "stuck" })),
    withdrawn: listWithdrawnOverrideIds(workspace),
  };
}

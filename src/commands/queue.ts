import { queueMilestone } from "../plan/draft.ts";
import { formatExcerpt } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { createPlanChangeReporter } from "../terminal/plan-change-reporter.ts";
import { readTextArgument } from "../terminal/text-input.ts";
import { commitPlanChange } from "../transaction/commit-plan-change.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { Workspace } from "../transaction/workspace.ts";

export async function runQueue(
  context: CommandContext,
  { json }: JsonOption,
  words: string[],
): Promise<void> {
  const { out } = context;
  const title = await readTextArgument(context, "queue", words);
  const workspace = new Workspace(context);
  const { id, path, committedChange } = await withPlanLock(workspace, async () => {
    const { edit, milestoneId: id } = queueMilestone(workspace.plan, title);
    const change = { subject: `queue ${id}`, edits: [edit], outcomes: [] };
    return { id, path: edit.path, committedChange: await commitPlanChange(workspace, change) };
  });
  if (json) out.printJson({ id, title, file: `.gsd/${path}`, commit: committedChange.commit });
  else out.print(`Queued: ${id} — "${formatExcerpt(title)}"`);
  createPlanChangeReporter(out, workspace.planDir, json).reportChange(committedChange);
  if (!json && workspace.plan.milestone?.id === id)
    out.printHint("`git gsd next` starts the discussion of its scope");
}

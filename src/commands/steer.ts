import type { RewriteExecutor } from "../jobs/start-rewrite.ts";
import { listPathsForId } from "../ledger/layout.ts";
import { Ledger } from "../ledger/ledger.ts";
import type { Entry } from "../model/entry.ts";
import { deriveOverrideId } from "../model/ids.ts";
import type { Override } from "../model/override.ts";
import { hasAgent } from "../model/settings.ts";
import {
  applySteerAction,
  registerOverride,
  type SteerAction,
} from "../overrides/override-actions.ts";
import { getPlanDirectory, openPlanFiles } from "../plan/location.ts";
import { readPlan } from "../plan/plan.ts";
import { drainSpool } from "../spool/index.ts";
import { createUsageError, getErrorMessage } from "../system/errors.ts";
import { formatExcerpt, toSingleLine } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { readTextArgument } from "../terminal/text-input.ts";
import { serializeEntry } from "../terminal/views/entry-json.ts";

type SteerOptions = JsonOption & { here?: boolean } & Partial<Record<SteerAction, string>>;

const STEER_ACTIONS = ["withdraw", "retry", "accept"] as const;
const NEXT_STEP_HINTS: Record<RewriteExecutor, string> = {
  nobody: "other work waits for the rewrite; run `git gsd next`",
  worker: "the agent is rewriting the plan in the background; `git gsd apply` commits it",
  auto: "`git gsd auto` rewrites the plan after its current unit",
};

export async function runSteer(
  context: CommandContext,
  options: SteerOptions,
  words: string[],
): Promise<void> {
  const [action, ...otherActions] = STEER_ACTIONS.filter((name) => options[name] !== undefined);
  if (!action)
    return createOverride(context, options, await readTextArgument(context, "steer", words));
  if (otherActions.length > 0 || words.length > 0 || options.here) {
    throw createUsageError(
      `--${action} takes one id and nothing else`,
      `git gsd steer --${action} <id>`,
    );
  }
  const ledger = new Ledger(context);
  const { reconcileLedger } = await import("../reconcile/index.ts");
  reconcileLedger(ledger).forEach(context.out.printNote);
  const override = applySteerAction(ledger, action, options[action] ?? "");
  const executor =
    action === "withdraw" ? "nobody" : await tryStartRewrite(context, ledger, override);
  if (options.json) context.out.printJson(serializeEntry(override, ledger.clone));
  else reportSteerAction(context, action, override, executor);
}

async function createOverride(
  context: CommandContext,
  { here, json }: SteerOptions,
  text: string,
): Promise<void> {
  const { out } = context;
  const timestamp = new Date().toISOString();
  const id = deriveOverrideId(timestamp, text);
  const ledger = new Ledger(context, listPathsForId(id));
  await drainSpool(ledger);
  const { position } = readPlan(openPlanFiles(getPlanDirectory(ledger.repo)));
  const entry = registerOverride(ledger, timestamp, {
    id,
    text,
    position,
    here: here || undefined,
  });
  const executor = await tryStartRewrite(context, ledger, entry);
  if (json) return out.printJson(serializeEntry(entry, ledger.clone));
  const effect =
    executor === "auto"
      ? "Will be applied before next task dispatch"
      : "Update plan documents to reflect this change";
  out.print(`Override registered: "${toSingleLine(text)}". ${effect}.`);
  out.print(`${id} at ${position}: ${NEXT_STEP_HINTS[executor]}.`);
}

/**
 * Starts the plan rewrite if an agent is configured, and returns its executor. The override is
 * already stored, so an error only prints a warning.
 */
async function tryStartRewrite(
  context: CommandContext,
  { repo }: Ledger,
  entry: Entry,
): Promise<RewriteExecutor> {
  if (!hasAgent(repo.config)) return "nobody";
  try {
    const { startBackgroundRewrite } = await import("../jobs/start-rewrite.ts");
    return await startBackgroundRewrite(repo, context.bin, entry);
  } catch (error) {
    context.out.warn(`the agent was not started: ${toSingleLine(getErrorMessage(error))}`);
    return "nobody";
  }
}

function reportSteerAction(
  { out }: CommandContext,
  action: SteerAction,
  { id, text, state }: Override,
  executor: RewriteExecutor,
): void {
  const verb = { withdraw: "Withdrawn", retry: "Retrying", accept: "Accepted" }[action];
  out.print(`${verb}: ${id} — "${formatExcerpt(text)}"`);
  if (action !== "withdraw") return out.printHint(NEXT_STEP_HINTS[executor]);
  const rewrittenBranches = [...state.branches].filter(([, { outcome }]) => outcome === "applied");
  if (rewrittenBranches.length === 0) return;
  out.printNote(
    `Its rewrite is still in the plan on ${rewrittenBranches.map(([branch]) => branch).join(", ")}.`,
  );
  out.printHint(`\`git gsd undo ${id}\` reverses it on the current branch`);
}

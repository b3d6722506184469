import { STOP_PATH } from "../ledger/stop-file.ts";
import { previewReconciliation } from "../reconcile/index.ts";
import { readPendingWork, readStatusOverview } from "../status/overview.ts";
import { createUsageError } from "../system/errors.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { renderShortStatus, renderStatus, serializeStatus } from "../terminal/views/status.ts";
import { getTerminalStyle } from "../terminal/views/style.ts";
import { Workspace } from "../transaction/workspace.ts";

interface StatusOptions extends JsonOption {
  short?: boolean;
  watch?: boolean;
}

export async function runStatus(
  context: CommandContext,
  { json, short, watch }: StatusOptions,
): Promise<void> {
  const { out } = context;
  const openWorkspace = (): Workspace => {
    const workspace = new Workspace(context, [STOP_PATH]);
    previewReconciliation(workspace.ledger);
    return workspace;
  };
  const renderView = async (): Promise<string> =>
    short
      ? renderShortStatus(await readPendingWork(openWorkspace()))
      : renderStatus(await readStatusOverview(openWorkspace()), getTerminalStyle(out));
  if (json && watch)
    throw createUsageError("--watch cannot be used with --json", "omit one of the options");
  if (json) out.printJson(serializeStatus(await readStatusOverview(openWorkspace())));
  else if (watch) await (await import("../terminal/watch.ts")).watchView(context, renderView);
  else out.writeRaw(await renderView());
}

import { Ledger } from "../ledger/ledger.ts";
import { chooseRemote, formatPushUrls } from "../ledger/sync/remotes.ts";
import { syncLedger } from "../ledger/sync/sync.ts";
import { recordSyncedRemote } from "../ledger/sync/synced-remotes.ts";
import { readStopRequest, saveStopReason } from "../overrides/stop-request.ts";
import { eraseEntryCopies } from "../redact/local-copies.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { prepareLedger } from "../terminal/prepare-ledger.ts";
import { withProgress } from "../terminal/progress.ts";
import { getTerminalStyle } from "../terminal/views/style.ts";
import {
  formatOutgoingHints,
  formatSyncDiagnostics,
  renderSyncSummary,
  serializeSyncReport,
} from "../terminal/views/sync-report.ts";
import { withPlanLock } from "../transaction/plan-lock.ts";
import { Workspace } from "../transaction/workspace.ts";

interface SyncCommandOptions extends JsonOption {
  "dry-run"?: boolean;
  "no-push"?: boolean;
}

export async function runSync(
  context: CommandContext,
  options: SyncCommandOptions,
  [remoteName]: string[],
): Promise<void> {
  const { out } = context;
  const { "dry-run": dryRun, "no-push": noPush } = options;
  const ledger = new Ledger(context);
  await prepareLedger(out, ledger);
  const remote = chooseRemote(ledger.repo, remoteName);
  // Sync removes the stop reason from a version 1 ledger, so save it locally first.
  const stopRequest = dryRun ? undefined : readStopRequest(ledger);
  if (stopRequest?.reason) saveStopReason(ledger.repo, stopRequest);
  const report = await withProgress((bar) =>
    syncLedger(ledger, {
      remote,
      dryRun,
      noPush,
      onProgress: bar.show,
      onFirstPush() {
        bar.clear();
        out.printNote(
          `First push to '${remote}': anyone who can read ${formatPushUrls(ledger.repo, remote)} ` +
            "will be able to read every capture, override and record, with their history.",
        );
      },
      onCloneIdChange() {
        bar.clear();
        out.warn(
          `'${remote}' has writes with this clone's id that this clone never made, as from a copied .git ` +
            "directory; they are treated as another clone's, and this clone now has a new id",
        );
      },
    }),
  );
  if (!dryRun && report.remoteRedactions.length > 0) {
    await withPlanLock(new Workspace(context), () => {
      for (const { local } of report.remoteRedactions) eraseEntryCopies(ledger.repo, local);
    });
  }
  if (!dryRun) recordSyncedRemote(ledger.repo, remote);
  const { warnings, hints } = formatSyncDiagnostics(report, ledger.clone);
  for (const warning of warnings) out.warn(warning);
  const outgoing = dryRun ? report.readOutgoing() : undefined;
  const syncRun = { remote, clone: ledger.clone, outgoing };
  if (options.json) return out.printJson(serializeSyncReport(syncRun, report));
  out.writeRaw(renderSyncSummary(syncRun, report, getTerminalStyle(out)));
  (outgoing ? formatOutgoingHints(outgoing) : hints).forEach(out.printHint);
}

import { OPEN_RECORDS_TREE } from "../ledger/layout.ts";
import { STOP_PATH } from "../ledger/stop-file.ts";
import { previewReconciliation } from "../reconcile/index.ts";
import { buildPassport } from "../status/passport/build-passport.ts";
import type { Passport } from "../status/passport/passport.ts";
import { truncatePassport } from "../status/passport/truncate-passport.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import { renderPassportMarkdown } from "./views/passport.ts";

export const PASSPORT_PREFETCH_PATHS = [STOP_PATH, OPEN_RECORDS_TREE];

/** Returns the passport and its Markdown. Unless `isFull`, both are truncated to the size limit. */
export async function loadPassport(
  workspace: WorkspaceView,
  isFull = false,
): Promise<{ passport: Passport; markdown: string }> {
  const nowMs = Date.now();
  previewReconciliation(workspace.ledger);
  const renderMarkdown = (passport: Passport): string => renderPassportMarkdown(passport, nowMs);
  const untruncatedPassport = await buildPassport(workspace, isFull);
  const passport = isFull
    ? untruncatedPassport
    : truncatePassport(untruncatedPassport, renderMarkdown);
  return { passport, markdown: renderMarkdown(passport) };
}

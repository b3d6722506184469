import { AgentSession } from "../hooks/agent-session.ts";
import { claimNotifications, recordPassportDelivery } from "../hooks/notifications.ts";
import { maintainInstallation } from "../install/maintenance.ts";
import { escapeMentions } from "../model/quote.ts";
import { ensureClosingIndex } from "../reconcile/closing-commits.ts";
import { drainSpool } from "../spool/index.ts";
import { isGsdError } from "../system/errors.ts";
import type { CommandContext } from "../terminal/context.ts";
import { loadPassport, PASSPORT_PREFETCH_PATHS } from "../terminal/load-passport.ts";
import { formatNotifications } from "../terminal/views/notifications.ts";
import { Workspace, type WorkspaceView } from "../transaction/workspace.ts";

/**
 * Invoked by `hooks/agent-guard`. Prints the passport on `SessionStart`, and undelivered
 * notifications on any other event. `ledgerState` is the ledger state that the script read.
 */
export async function runAgentHook(
  context: CommandContext,
  _options: object,
  [event = "", sessionKey = "", ledgerState = ""]: string[],
): Promise<void> {
  const isSessionStart = event === "SessionStart";
  const printHookOutput = (text: string): void =>
    context.out.printJson({
      hookSpecificOutput: { hookEventName: event, additionalContext: escapeMentions(text) },
    });
  try {
    const workspace = new Workspace(context, PASSPORT_PREFETCH_PATHS);
    // Hooks run outside the agent's sandbox, so they can store the entries that it spooled.
    await drainSpool(workspace.ledger);
    const session = new AgentSession(workspace.repo, sessionKey);
    const { text, hasMore } = isSessionStart
      ? await initializeSession(workspace, session)
      : collectNotificationMessage(workspace, session);
    if (text) printHookOutput(text);
    if (!hasMore) session.saveSeenState(ledgerState);
    if (!isSessionStart) return;
    // An outdated hook script does not detect the entries that this session may spool.
    maintainInstallation(workspace.repo, context);
  } catch (error) {
    if (!isSessionStart || !isGsdError(error)) throw error;
    printHookOutput(
      `git-gsd has no passport for you: ${error.message}. Tell the user: ${error.hint}.`,
    );
  }
}

interface SessionMessage {
  text: string;
  hasMore: boolean;
}

async function initializeSession(
  workspace: WorkspaceView,
  session: AgentSession,
): Promise<SessionMessage> {
  ensureClosingIndex(workspace.ledger);
  const { passport, markdown } = await loadPassport(workspace);
  return { text: markdown, hasMore: recordPassportDelivery(workspace, session, passport) };
}

function collectNotificationMessage(
  workspace: WorkspaceView,
  session: AgentSession,
): SessionMessage {
  const notifications = claimNotifications(workspace, session);
  return { text: formatNotifications(notifications, Date.now()), hasMore: notifications.hasMore };
}

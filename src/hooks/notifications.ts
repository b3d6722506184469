import { isId } from "../model/ids.ts";
import { listOverrideStatuses, type OverrideStatusEntry } from "../overrides/status.ts";
import { readStopRequest, type StopRequest } from "../overrides/stop-request.ts";
import type { Passport } from "../status/passport/passport.ts";
import type { WorkspaceView } from "../transaction/workspace.ts";
import type { AgentSession } from "./agent-session.ts";

/** The notifications that have not been delivered to an agent session yet. */
export interface SessionNotifications {
  stop?: StopRequest;
  isStopCleared: boolean;
  overrides: OverrideStatusEntry[];
  withdrawnIds: string[];
  /** True if more overrides are undelivered than `MAX_OVERRIDES_PER_MESSAGE`. */
  hasMore: boolean;
}

const MAX_OVERRIDES_PER_MESSAGE = 4;
/** Delivered with the passport. The value is a stored file name. */
const INITIALIZED_KEY = "briefed";
const getStopKey = ({ seq }: StopRequest): string => `stop-${seq}`;

/** Returns the undelivered notifications of `session`, and marks them as delivered. */
export function claimNotifications(
  workspace: WorkspaceView,
  session: AgentSession,
): SessionNotifications {
  const deliveredKeys = session.listDeliveredKeys();
  const stop = readStopRequest(workspace.ledger);
  // A subagent receives no passport, and no notification of an override that is already applied.
  const undeliveredOverrides = listOverrideStatuses(workspace).filter(
    ({ override, status }) =>
      !deliveredKeys.includes(override.id) &&
      (status !== "applied" || deliveredKeys.includes(INITIALIZED_KEY)),
  );
  const closedOverrideIds = deliveredKeys.filter(
    (key) => isId(key) && !workspace.liveEntries.overrides.some(({ id }) => id === key),
  );
  const clearedStopKeys = stop ? [] : deliveredKeys.filter((key) => key.startsWith("stop-"));
  return {
    stop: stop && session.claimNotification(getStopKey(stop)) ? stop : undefined,
    isStopCleared: clearedStopKeys.filter((key) => session.releaseNotification(key)).length > 0,
    overrides: undeliveredOverrides
      .slice(0, MAX_OVERRIDES_PER_MESSAGE)
      .filter(({ override }) => session.claimNotification(override.id)),
    withdrawnIds: closedOverrideIds.filter((id) => session.releaseNotification(id)),
    hasMore: undeliveredOverrides.length > MAX_OVERRIDES_PER_MESSAGE,
  };
}

/** Marks `passport` as delivered to `session`. Returns true if it omits an unapplied override. */
export function recordPassportDelivery(
  workspace: WorkspaceView,
  session: AgentSession,
  passport: Passport,
): boolean {
  for (const key of session.listDeliveredKeys()) session.releaseNotification(key);
  session.claimNotification(INITIALIZED_KEY);
  if (passport.stop) session.claimNotification(getStopKey(passport.stop));
  const overrideStatuses = listOverrideStatuses(workspace);
  const deliveredOverrides = overrideStatuses.filter(
    ({ override, status }) =>
      status === "applied" || passport.sections.overrides.some(({ id }) => id === override.id),
  );
  for (const { override } of deliveredOverrides) session.claimNotification(override.id);
  return deliveredOverrides.length < overrideStatuses.length;
}

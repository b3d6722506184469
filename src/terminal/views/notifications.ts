import type { SessionNotifications } from "../../hooks/notifications.ts";
import { formatBlockQuote } from "../../model/quote.ts";
import type { OverrideStatusEntry } from "../../overrides/status.ts";
import { formatExcerpt, toSingleLine } from "../../system/text.ts";
import { formatStopSection } from "./passport.ts";

const MAX_EXCERPT_LENGTH = 1200;

/** Formats the notifications for a running agent session. Returns "" if there are none. */
export function formatNotifications(
  { stop, isStopCleared, overrides, withdrawnIds }: SessionNotifications,
  nowMs: number,
): string {
  const reason = stop?.reason && formatExcerpt(stop.reason, MAX_EXCERPT_LENGTH);
  return [
    ...(stop ? [formatStopSection({ ...stop, reason }, nowMs).join("\n")] : []),
    ...(isStopCleared ? ["The user lifted the request to stop."] : []),
    ...overrides.map(formatOverrideNotification),
    ...withdrawnIds.map((id) => `The user withdrew the override ${id}. It no longer binds you.`),
  ].join("\n\n");
}

function formatOverrideNotification({
  override: { id, text },
  status,
}: OverrideStatusEntry): string {
  const textExcerpt = formatExcerpt(text, MAX_EXCERPT_LENGTH);
  return [
    `## Override ${id}`,
    "The user changed direction with `git gsd steer`. This outranks the plan and earlier decisions:",
    formatBlockQuote(textExcerpt),
    "",
    ...(textExcerpt === toSingleLine(text) ? [] : [`Read the rest with \`git gsd show ${id}\`.`]),
    status === "due"
      ? "Respect it from now on. If there is a plan, `git gsd next` claims its rewrite."
      : "Respect it from now on.",
  ].join("\n");
}

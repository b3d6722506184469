import { createLedgerEntry, isIdInUse } from "../ledger/create-entry.ts";
import { createEntryChange, type Ledger } from "../ledger/ledger.ts";
import { requireEntry } from "../ledger/read.ts";
import { appendEvents, hasEvent, isOwnedByClone, type Entry } from "../model/entry.ts";
import { toOverride, type Override } from "../model/override.ts";
import { createUsageError, GsdError } from "../system/errors.ts";
import { bindOverrideToBranch } from "./branch-binding.ts";

const EVENT_TYPE_BY_ACTION = {
  withdraw: "withdrawn",
  retry: "retried",
  accept: "accepted",
} as const;
export type SteerAction = keyof typeof EVENT_TYPE_BY_ACTION;

export function registerOverride(
  ledger: Ledger,
  timestamp: string,
  fields: Pick<Entry, "id" | "text" | "position" | "here">,
): Entry {
  if (fields.here && ledger.repo.branch === undefined) {
    throw new GsdError({
      code: "detached-head",
      message: "--here needs a branch, and HEAD is detached",
      hint: "switch to a branch, or leave out --here",
    });
  }
  const override = ledger.writeEntry((snapshot, actor) => {
    if (!isIdInUse(snapshot, fields.id))
      return createEntryChange(
        "steer",
        createLedgerEntry(snapshot.repo, { ...actor, at: timestamp }, fields),
      );
    throw new GsdError({
      code: "id-taken",
      message: `another override has the id ${fields.id}`,
      hint: "run the command again, to get a new id",
    });
  });
  if (override.here) bindOverrideToBranch(ledger.repo, override.id);
  return override;
}

export function applySteerAction(ledger: Ledger, action: SteerAction, idInput: string): Override {
  return toOverride(
    ledger.writeEntry((snapshot, actor) => {
      const entry = requireEntry(snapshot, idInput);
      if (entry.type !== "override") {
        throw createUsageError(`${entry.id} is not an override`, "see `git gsd list overrides`");
      }
      const rejectionReason = findActionRejectionReason(action, toOverride(entry), actor.clone);
      if (rejectionReason === undefined)
        return createEntryChange(
          action,
          appendEvents(entry, actor, { type: EVENT_TYPE_BY_ACTION[action] }),
        );
      throw new GsdError({
        code: "wrong-state",
        message: `cannot ${action} ${entry.id}: ${rejectionReason}`,
        hint: `see its history with \`git gsd show ${entry.id}\``,
      });
    }),
  );
}

function findActionRejectionReason(
  action: SteerAction,
  override: Override,
  clone: string,
): string | undefined {
  const { scope, outcome, branches, failures } = override.state;
  if (hasEvent(override, "redacted")) return "it was redacted";
  switch (action) {
    case "withdraw":
      return outcome === "withdrawn" ? "it is withdrawn already" : undefined;
    case "accept":
      if (outcome === "withdrawn") return "it was withdrawn";
      return isOwnedByClone(override, clone) ? "it already applies in this clone" : undefined;
    case "retry": {
      if (!isOwnedByClone(override, clone))
        return "it comes from another clone, and needs `steer --accept` first";
      const hasFailed =
        failures.length > 0 ||
        [...branches.values()].some((branchState) => branchState.outcome === "unapplied");
      if (hasFailed) return undefined;
      if (outcome === "applied") return "it is applied, and stuck on no branch";
      return scope === "active" ? "it is still active" : undefined;
    }
  }
}

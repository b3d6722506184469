import type { Capture } from "../model/capture.ts";
import { containsId } from "../plan/ids.ts";
import { splitLines } from "../plan/markdown.ts";
import type { Plan } from "../plan/plan.ts";
import type { EntryOutcome } from "../transaction/journal.ts";
import { formatTargetLabel, listEntryIds } from "./model.ts";
import { deduplicatePaths, type OptionalPath, type UnitTarget } from "./target.ts";

const KEPT_LINE_PATTERN = /^[\s>*_+-]*(kept|keep)\b|\bCAP-\w+\W+(is )?kept\b/i;

/** Returns the `captures` that are deferred to the active milestone, or to no particular one. */
export const filterDeferredCaptures = (captures: Capture[], { milestone }: Plan): Capture[] =>
  captures.filter(
    ({ state }) =>
      state.classification === "defer" &&
      [undefined, milestone?.id].includes(state.decision?.target),
  );

/** Returns true if the capture is deferred and is not assigned to a draft milestone. */
export const isUnscheduled = ({ state }: Capture): boolean =>
  state.classification === "defer" && !state.decision?.needsDraft;

/**
 * Returns an outcome that closes each of the unit's deferred captures that a file in `paths` cites.
 * The others stay deferred, with the outcome of `createKeptOutcome` if it is given.
 */
export function createSchedulingOutcomes(
  captures: Capture[],
  { unit, plan }: UnitTarget,
  paths: string[],
  createKeptOutcome?: (id: string) => EntryOutcome,
): EntryOutcome[] {
  const ids = listEntryIds(unit);
  const planText = readPlanText(plan, paths, KEPT_LINE_PATTERN);
  const reason = `placed by ${formatTargetLabel(unit)}`;
  return captures
    .filter(({ id, state }) => ids.includes(id) && state.classification === "defer")
    .flatMap(({ id }): EntryOutcome | [] =>
      containsId(planText, id)
        ? { id, verb: "place", event: { type: "settled", why: reason } }
        : (createKeptOutcome?.(id) ?? []),
    );
}

export const filterPaths = (paths: OptionalPath[], pattern: RegExp): string[] =>
  deduplicatePaths(paths).filter((path) => pattern.test(path));

/** Returns the text of the files at `paths`, without the lines that match `excludedLinePattern`. */
export const readPlanText = (
  { files }: Plan,
  paths: string[],
  excludedLinePattern?: RegExp,
): string =>
  paths
    .flatMap((path) => splitLines(files.read(path) ?? ""))
    .filter((line) => !excludedLinePattern?.test(line))
    .join("\n");

import { getNextDecisionId, readDecisions } from "../../src/plan/decisions.ts";
import { createSnapshotFiles } from "../../src/plan/files.ts";
import { readPlan } from "../../src/plan/plan.ts";
import { appendLines } from "../../src/plan/splice.ts";
import { checkUnit } from "../../src/units/checks/index.ts";
import { listCorpusTrees, getFixturePlanPath, readPlanTexts } from "./plans.ts";

export const OVERRIDE = { id: "OVR-1a2b3c4d", text: "switch from REST to GraphQL" };
export const CAPTURE = { id: "CAP-0a0b0c0d", text: "add rate limiting" };

export const parsePlanSnapshot = (snapshot) => readPlan(createSnapshotFiles(snapshot));
export const readFixtureSnapshot = (name = "nested") => readPlanTexts(getFixturePlanPath(name));

/** Returns every fixture plan and corpus tree as `{ name, snapshot, plan }`. */
export const listAllPlanTrees = () =>
  [
    ...["nested", "flat", "headings", "crlf"].map((name) => ({
      name,
      plan: getFixturePlanPath(name),
    })),
    ...listCorpusTrees(),
  ].map(({ name, plan }) => {
    const snapshot = readPlanTexts(plan);
    return { name, snapshot, plan: parsePlanSnapshot(snapshot) };
  });

/**
 * Returns `snapshot` with `changes` applied. Each change is a file's new text, a function of its
 * old text, or `undefined` to delete it.
 */
export function applyEdits(snapshot, changes) {
  const entries = Object.entries({ ...snapshot, ...changes }).map(([path, change]) => [
    path,
    typeof change === "function" ? change(snapshot[path] ?? "") : change,
  ]);
  return Object.fromEntries(entries.filter(([, text]) => text !== undefined));
}

/**
 * Returns `snapshot` with a new decision that cites `overrideId`, which is the minimal valid
 * rewrite.
 */
export function addDecision(snapshot, overrideId = OVERRIDE.id, choice = "GraphQL") {
  const id = getNextDecisionId(readDecisions(createSnapshotFiles(snapshot)));
  const row = `| ${id} | M002 | api | API style | ${choice} | Override ${overrideId} | Yes |`;
  return applyEdits(snapshot, { "DECISIONS.md": (text) => appendLines(text, [row]) });
}

/** Returns the violations of `unit`, formatted as `done` prints them. */
export const getViolations = (unit, before, after) =>
  checkUnit({ entries: [], ...unit }, before, after).map(
    ({ path, line, message }) => `${path}${line ? `:${line}` : ""}: ${message}`,
  );

export const createRewriteUnit = (snapshot) => ({
  type: "rewrite-docs",
  target: parsePlanSnapshot(snapshot).position,
  entries: [OVERRIDE],
});

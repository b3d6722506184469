import { getFixturePlanPath } from "./plans.ts";
import { createTempRepo } from "./sandbox.ts";

/* Helpers for `fixtures/plans/nested`, the plan of a recipe API, whose position is M002/S02/T02. */

const SLICE_DIRECTORY = ".gsd/milestones/M002/slices/S02";
export const SLICE_PLAN = `${SLICE_DIRECTORY}/S02-PLAN.md`;
export const REPLAN_TRIGGER = `${SLICE_DIRECTORY}/S02-REPLAN-TRIGGER.md`;
export const ROADMAP = ".gsd/milestones/M002/M002-ROADMAP.md";
export const DECISIONS = ".gsd/DECISIONS.md";

export const createRecipeRepo = (options = {}) =>
  createTempRepo({ plan: getFixturePlanPath("nested"), ...options });

export const countOccurrences = (text, substring) => text.split(substring).length - 1;

/** Captures `text`, triages it with `--as classification`, and returns the capture's id. */
export function captureAndTriage(repo, classification, text, ...options) {
  const id = repo.addCapture(text);
  repo.gsd("triage", id, "--as", classification, ...options);
  return id;
}

export const markChecked = (repo, id, file = SLICE_PLAN) =>
  repo.editFile(file, (text) => text.replace(`[ ] **${id}`, `[x] **${id}`));

/** Appends a decision that cites the override `id`. */
export const addOverrideDecision = (repo, id, decisionId = "D003") =>
  repo.editFile(
    DECISIONS,
    (text) =>
      `${text}| ${decisionId} | M002 | api | API style | GraphQL | Override ${id} | Yes | human |\n`,
  );

/** Makes the plan edits of a valid rewrite for the override "use GraphQL". */
export function rewritePlan(repo, id) {
  repo.editFile(SLICE_PLAN, (text) => text.replace("Add the REST route", "Add the GraphQL query"));
  addOverrideDecision(repo, id);
}

/**
 * Registers an override, completes its rewrite with `next` and `done`, and returns the override's
 * id.
 */
export function steerAndRewrite(repo, ...options) {
  const id = repo.addOverride(...options, "use GraphQL");
  repo.gsd("next");
  rewritePlan(repo, id);
  repo.gsd("done");
  return id;
}

export function writeReplanResult(repo, id) {
  repo.write(`${SLICE_DIRECTORY}/S02-REPLAN.md`, `# S02 Replan\n\nFor ${id}.\n`);
  repo.removePath(REPLAN_TRIGGER);
}

/** Checks all tasks of the slice, then completes it with `next` and `done`. */
export function completeSlice(repo) {
  repo.editFile(SLICE_PLAN, (text) => text.replaceAll("- [ ]", "- [x]"));
  repo.commitAll();
  repo.gsd("next");
  markSliceComplete(repo);
  repo.gsd("done");
}

export function markSliceComplete(repo) {
  repo.write(`${SLICE_DIRECTORY}/S02-SUMMARY.md`, "# S02\n\nDone.\n");
  markChecked(repo, "S02", ROADMAP);
}

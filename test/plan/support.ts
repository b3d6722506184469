import { expect } from "chai";
import { getNextDecisionId, readDecisions } from "../../src/plan/decisions.ts";
import { createSnapshotFiles } from "../../src/plan/files.ts";
import { injectTask } from "../../src/plan/inject.ts";
import { appendLines } from "../../src/plan/splice.ts";
import { parsePlanSnapshot } from "../support/plan-snapshots.ts";

export const FIXTURE_NAMES = ["nested", "flat", "headings", "crlf"];
export const SLICE_DIRECTORY = "milestones/M002/slices/S02";
export const SLICE_PLAN = `${SLICE_DIRECTORY}/S02-PLAN.md`;
export const ROADMAP = "milestones/M002/M002-ROADMAP.md";

export const applyFileEdits = (snapshot, edits) =>
  Object.fromEntries(
    Object.entries({
      ...snapshot,
      ...Object.fromEntries(edits.map(({ path, after }) => [path, after])),
    }).filter(([, text]) => text !== undefined),
  );

/**
 * Returns `snapshot` after each of `changes`, in order. A change is a function from a snapshot to a
 * new snapshot, as returned by the helpers below.
 */
export const applyChanges = (snapshot, ...changes) =>
  changes.reduce((state, change) => change(state), snapshot);

export const writeFile = (path, after) => (snapshot) => applyFileEdits(snapshot, [{ path, after }]);

export const replaceText = (path, pattern, replacement) => (snapshot) => {
  const after = snapshot[path].replace(pattern, replacement);
  expect(after, `${path} holds ${pattern}`).not.to.equal(snapshot[path]);
  return writeFile(path, after)(snapshot);
};

export const formatCaptureId = (captureNumber) => `CAP-${String(captureNumber).padStart(8, "0")}`;

export const injectCapture = (captureNumber, text) => (snapshot) =>
  applyFileEdits(snapshot, [
    injectTask(parsePlanSnapshot(snapshot).slice, { id: formatCaptureId(captureNumber), text })
      .edit,
  ]);

export const markChecked = (id, path?) => (snapshot) =>
  replaceText(
    path ?? parsePlanSnapshot(snapshot).slice.path("PLAN"),
    `[ ] **${id}`,
    `[x] **${id}`,
  )(snapshot);

export const addDecision =
  (choice, rationale = "It suits us") =>
  (snapshot) => {
    const id = getNextDecisionId(readDecisions(createSnapshotFiles(snapshot)));
    const row = `| ${id} | M002 | api | Pick | ${choice} | ${rationale} | Yes | human |`;
    return writeFile("DECISIONS.md", appendLines(snapshot["DECISIONS.md"], [row]))(snapshot);
  };

/**
 * Returns the nested fixture's `snapshot` as an agent would rewrite it for the override "use
 * GraphQL".
 */
export const applyRewrite = (snapshot) => {
  const id = getNextDecisionId(readDecisions(createSnapshotFiles(snapshot)));
  return applyChanges(
    snapshot,
    addDecision("GraphQL", "Override OVR-1a2b3c4d"),
    replaceText("DECISIONS.md", "| REST |", `| REST (superseded by ${id}) |`),
    replaceText(SLICE_PLAN, "recipes over REST.", `recipes over GraphQL (${id}).`),
    replaceText(SLICE_PLAN, "Add the REST route", "Add the resolver"),
    replaceText(SLICE_PLAN, "Describe `GET /recipes`", "Describe the `recipes` query"),
  );
};

export const formatTasks = (snapshot, slice = parsePlanSnapshot(snapshot).slice) =>
  slice.tasks.map(({ id, title, done }) => `${done ? "x" : "-"} ${id} ${title}`);

export const formatDecisions = (snapshot) =>
  readDecisions(createSnapshotFiles(snapshot)).map(({ id, getSummary }) => `${id} ${getSummary()}`);

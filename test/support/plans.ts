import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { takeSnapshot } from "../../src/plan/files.ts";
import { PROJECT_ROOT } from "./sandbox.ts";

const CORPUS_DIRECTORY = process.env.GSD_CORPUS ?? join(PROJECT_ROOT, "../shared/corpus");

const HAS_CORPUS = existsSync(CORPUS_DIRECTORY);

/** Declares a test that is reported as skipped if the corpus is absent. */
export const itWithCorpus = (title, test) => (HAS_CORPUS ? it : it.skip)(title, test);

/** If the corpus is absent, declares one skipped test for those that are generated from its trees. */
export function reportSkippedCorpusTests(title) {
  if (!HAS_CORPUS) it.skip(`${title} (no corpus at ${CORPUS_DIRECTORY})`);
}

/** Returns the `.gsd` directory of the plan `name` in `fixtures/plans`. */
export const getFixturePlanPath = (name) => join(PROJECT_ROOT, "fixtures/plans", name);

/** Returns the text of each plan file in `directory`, by path. */
export const readPlanTexts = (directory) =>
  Object.fromEntries(
    Object.entries(takeSnapshot(directory)).map(([path, file]) => [path, String(file)]),
  );

/**
 * Returns the rows of the corpus's `expected.tsv`, each with its `plan` directory, or none if the
 * corpus is missing.
 */
export function listCorpusTrees() {
  if (!HAS_CORPUS) return [];
  const [header, ...rows] = readFileSync(join(CORPUS_DIRECTORY, "expected.tsv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("\t"));
  return rows.map((cells) => ({
    ...Object.fromEntries(header.map((column, index) => [column, cells[index]])),
    plan: join(CORPUS_DIRECTORY, cells[0], "gsd"),
  }));
}

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createClassifier } from "../../src/triage/classifier/classify.ts";
import type { ClassifierResult } from "../../src/triage/classifier/types.ts";
import type { PlanContext } from "../../src/triage/classifier/types.ts";

const FIXTURES_DIRECTORY = fileURLToPath(new URL("../../fixtures/triage", import.meta.url));

export interface LabelledCapture {
  plan: string;
  text: string;
  acceptableClasses: string[];
  isNeededNow: boolean;
}

export type ClassifiedCapture = LabelledCapture & { verdict?: ClassifierResult };

export const PLANS = JSON.parse(
  readFileSync(join(FIXTURES_DIRECTORY, "plans.json"), "utf8"),
) as Record<string, PlanContext>;

/**
 * Returns the captures in `directory` under `fixtures/triage`, where each file is named after its
 * plan.
 */
export function readLabelledCaptures(directory: string): LabelledCapture[] {
  return readdirSync(join(FIXTURES_DIRECTORY, directory)).flatMap((file) => {
    const rows = readFileSync(join(FIXTURES_DIRECTORY, directory, file), "utf8")
      .trim()
      .split("\n")
      .slice(1);
    return rows.map((row) => {
      const [classes = "", neededNowCell, text = ""] = row.split("\t");
      const plan = basename(file, ".tsv");
      return {
        plan,
        text,
        acceptableClasses: classes.split(","),
        isNeededNow: neededNowCell === "yes",
      };
    });
  });
}

/** Selects a third of the captures by the hash of their text. Never tune the rules on these. */
const isHeldOut = ({ text }: LabelledCapture): boolean =>
  createHash("sha256").update(text).digest().readUInt32BE() % 3 === 0;

export function readLabelledSets(): Record<string, LabelledCapture[]> {
  const captures = readLabelledCaptures("captures");
  return {
    tuning: [
      ...captures.filter((capture) => !isHeldOut(capture)),
      ...readLabelledCaptures("voices"),
    ],
    "held-out": captures.filter(isHeldOut),
  };
}

export function classifyCaptures(captures: LabelledCapture[]): ClassifiedCapture[] {
  return Object.entries(PLANS).flatMap(([name, plan]) => {
    const classify = createClassifier(plan);
    return captures
      .filter((capture) => capture.plan === name)
      .map((capture) => ({ ...capture, verdict: classify(capture.text) }));
  });
}

const isActionable = ({ acceptableClasses }: ClassifiedCapture): boolean =>
  !acceptableClasses.includes("note");

const hasAcceptableVerdict = ({ verdict, acceptableClasses }: ClassifiedCapture): boolean =>
  verdict !== undefined && acceptableClasses.includes(verdict.classification);

/**
 * Returns true if an actionable capture was classified as note, or one that is needed now as defer.
 */
const isFalseNegative = (capture: ClassifiedCapture): boolean =>
  capture.verdict?.classification === "note"
    ? isActionable(capture)
    : capture.verdict?.classification === "defer" && capture.isNeededNow;

export const countResults = (results: ClassifiedCapture[]) => ({
  captureCount: results.length,
  verdictCount: results.filter(({ verdict }) => verdict).length,
  acceptableCount: results.filter(hasAcceptableVerdict).length,
  actionableCount: results.filter(isActionable).length,
  falseNegativeCount: results.filter(isFalseNegative).length,
});

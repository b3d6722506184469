import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { createClassifier } from "../src/triage/classifier/classify.ts";
import type { PlanContext } from "../src/triage/classifier/types.ts";
import { createDuplicateFinder } from "../src/triage/classifier/duplicates.ts";
import {
  classifyCaptures,
  readLabelledSets,
  PLANS,
  readLabelledCaptures,
  countResults,
} from "../test/classifier/labelled-captures.ts";

const PLAN = PLANS.shop as PlanContext;
const TEXTS = readLabelledCaptures("voices").map(({ text }) => text);

const formatPercentage = (part: number, total: number): string =>
  `${part}/${total} (${((100 * part) / total).toFixed(1)}%)`;

/** Formats the minimum of `runCount` measurements, which is the least affected by other load. */
const formatMinDuration = (runCount: number, measureDuration: () => number): string =>
  `${Math.min(...Array.from({ length: runCount }, measureDuration)).toFixed(1)} ms`;

const measureMinDuration = (work: () => unknown): string =>
  formatMinDuration(5, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });

/**
 * Measures loading and one classification as in a hook: bundled, with cached bytecode, in a new
 * process.
 */
function measureColdClassification(): string {
  const cwd = mkdtempSync(join(tmpdir(), "gsd-bench-"));
  const entryPoints = {
    classify: join(import.meta.dirname, "../src/triage/classifier/classify.ts"),
    bytecode: join(import.meta.dirname, "../src/bin/bytecode.ts"),
  };
  buildSync({ entryPoints, outdir: cwd, bundle: true, minify: true, platform: "node" });
  const script = `const { compileBundle } = require("./bytecode.js");
    const start = performance.now();
    const bundle = compileBundle("classify.js", fs.existsSync("saved") ? fs.readFileSync("saved") : undefined);
    bundle.runInThisContext()(exports, require, module);
    module.exports.createClassifier(${JSON.stringify(PLAN)})("the list endpoint needs pagination");
    const time = performance.now() - start;
    fs.writeFileSync("saved", bundle.createCachedData());
    time`;
  const duration = formatMinDuration(30, () =>
    Number(execFileSync(process.execPath, ["-p", script], { cwd })),
  );
  rmSync(cwd, { recursive: true });
  return duration;
}

for (const [name, captures] of Object.entries(readLabelledSets())) {
  const counts = countResults(classifyCaptures(captures));
  console.log(
    `${name}: classified ${formatPercentage(counts.verdictCount, counts.captureCount)},`,
    `acceptable ${formatPercentage(counts.acceptableCount, counts.verdictCount)},`,
    `false negatives ${formatPercentage(counts.falseNegativeCount, counts.actionableCount)}`,
  );
}

console.log(`load and one classification: ${measureColdClassification()}`);

const maxLengthText = "".padEnd(64 * 1024, TEXTS.join("\n"));
console.log(
  `a capture of 64 KiB: ${measureMinDuration(() => createClassifier(PLAN)(maxLengthText))}`,
);

for (const textCount of [1000, 4000]) {
  const existingCaptures = Array.from({ length: textCount }, (_, index) => ({
    id: String(index),
    text: TEXTS[index % TEXTS.length] ?? "",
  }));
  const duration = measureMinDuration(() => {
    const findDuplicate = createDuplicateFinder(existingCaptures);
    return existingCaptures.map(({ id, text }) => findDuplicate(text, id));
  });
  console.log(`duplicates of ${textCount} texts among themselves: ${duration}`);
}

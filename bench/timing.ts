import { spawnSync } from "node:child_process";

/** One timed operation, which fills one table cell. */
export interface BenchmarkCase {
  row: string;
  column: string;
  /** Runs before each round, and is not timed. */
  prepare?(): unknown;
  run(): unknown;
  /**
   * Its duration is subtracted from that of `run`. The default baseline is spawning an empty
   * process.
   */
  runBaseline?(): unknown;
}

export interface Timings {
  /** The median duration of `node -e 0`. */
  nodeStartMs: number;
  /** Each case's median ratio to the Node start time. */
  ratios: Map<BenchmarkCase, number>;
}

/**
 * Times every case once per round, in random order. The speed of a shared machine varies from
 * second to second, so each sample is divided by its own measurement of `node -e 0`.
 */
export async function measureInterleaved(
  cases: BenchmarkCase[],
  roundCount: number,
  env: NodeJS.ProcessEnv,
): Promise<Timings> {
  const samples: { benchmarkCase: BenchmarkCase; nodeStartMs: number; ratio: number }[] = [];
  // The first round only warms the caches.
  for (let round = 0; round <= roundCount; round++) {
    for (const benchmarkCase of shuffleItems(cases)) {
      const baselineMs =
        benchmarkCase.runBaseline && (await measureElapsedMs(benchmarkCase.runBaseline));
      const spawnMs = await measureElapsedMs(() => spawnSync("/bin/true"));
      const nodeStartMs =
        (await measureElapsedMs(() => spawnSync(process.execPath, ["-e", "0"], { env }))) - spawnMs;
      await benchmarkCase.prepare?.();
      const runMs = (await measureElapsedMs(benchmarkCase.run)) - (baselineMs ?? spawnMs);
      if (round > 0) samples.push({ benchmarkCase, nodeStartMs, ratio: runMs / nodeStartMs });
    }
  }
  const ratios = Map.groupBy(samples, ({ benchmarkCase }) => benchmarkCase)
    .entries()
    .map(
      ([benchmarkCase, caseSamples]) =>
        [benchmarkCase, computeMedian(caseSamples.map(({ ratio }) => ratio))] as const,
    );
  return {
    nodeStartMs: computeMedian(samples.map(({ nodeStartMs }) => nodeStartMs)),
    ratios: new Map(ratios),
  };
}

/** Formats a Markdown table of each case's ratio to the Node start time. */
export function formatRatioTable(
  title: string,
  cases: BenchmarkCase[],
  { nodeStartMs, ratios }: Timings,
): string {
  const columns = [...new Set(cases.map(({ column }) => column))];
  const formatCell = (row: string, column: string): string => {
    const benchmarkCase = cases.find(
      (candidate) => candidate.row === row && candidate.column === column,
    );
    const ratio = benchmarkCase && ratios.get(benchmarkCase);
    return ratio === undefined ? "" : ratio.toFixed(ratio < 10 ? 2 : 0);
  };
  const rows = [...new Set(cases.map(({ row }) => row))].map((row) => [
    row,
    ...columns.map((column) => formatCell(row, column)),
  ]);
  return formatMarkdownTable([`${title} (Node: ${nodeStartMs.toFixed(1)} ms)`, ...columns], rows);
}

export const formatMarkdownTable = (header: string[], rows: string[][]): string =>
  [header, header.map((_, index) => (index === 0 ? "---" : "--:")), ...rows]
    .map((cells) => `| ${cells.join(" | ")} |\n`)
    .join("");

export async function measureElapsedMs(work: () => unknown): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

const computeMedian = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

const shuffleItems = <T>(items: T[]): T[] =>
  items
    .map((item) => ({ item, key: Math.random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);

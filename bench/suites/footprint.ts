import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createRepoWithCaptures, generateCapturesFile } from "../ledgers.ts";
import {
  createScratchRepo,
  generateCaptureText,
  type ScratchDirectory,
} from "../scratch-directory.ts";
import { formatMarkdownTable } from "../timing.ts";

const CAPTURE_COUNT = 1000;

/** Measures memory (with GNU time), disk usage and the cost of a large import. */
export async function runFootprintSuite(maxEntryCount: number): Promise<string> {
  const largeRepo = createRepoWithCaptures(maxEntryCount);
  const captureUsage = measureResourceUsage(largeRepo, ["capture", generateCaptureText()]);
  const [smallImport, largeImport] = [maxEntryCount / 10, maxEntryCount].map((size) => {
    const repo = createScratchRepo();
    repo.writeFile("CAPTURES.md", generateCapturesFile(size));
    return {
      size: size.toLocaleString("en"),
      ...measureResourceUsage(repo, ["import", "CAPTURES.md"]),
    };
  });
  const [{ unpackedSize }] = JSON.parse(
    execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], {
      encoding: "utf8",
    }).replace(/^[^[]*/, ""),
  );
  const { maxLooseObjectCount, bytes } = await measureSequentialCaptures();
  return formatMarkdownTable(
    ["Footprint", ""],
    [
      [`capture at ${largeImport?.size} entries: peak memory`, `${captureUsage.megabytes} MB`],
      ...[smallImport, largeImport].map((importUsage) => [
        `import of ${importUsage?.size} entries`,
        `${importUsage?.seconds} s, ${importUsage?.megabytes} MB`,
      ]),
      ["installed", `${(unpackedSize / 1e6).toFixed(1)} MB`],
      ["most loose objects during 1,000 captures", String(maxLooseObjectCount)],
      ["an entry after `git gc`, of 1,000", `${Math.round(bytes / CAPTURE_COUNT)} bytes`],
      [
        `an entry after \`git gc\`, of ${largeImport?.size}`,
        `${Math.round(measurePackedBytes(largeRepo) / maxEntryCount)} bytes`,
      ],
    ],
  );
}

function measureResourceUsage(
  repo: ScratchDirectory,
  args: string[],
): { seconds: string; megabytes: number } {
  repo.runProgram("/usr/bin/time", ["-o", ".git/time", "-f", "%e %M", "git", "gsd", ...args]);
  const [seconds = "", kibibytes] = readFileSync(repo.resolvePath(".git/time"), "utf8").split(" ");
  return { seconds, megabytes: Math.round((Number(kibibytes) * 1024) / 1e6) };
}

async function measureSequentialCaptures(): Promise<{
  maxLooseObjectCount: number;
  bytes: number;
}> {
  const repo = createScratchRepo();
  // Git's default; the other measurements disable automatic gc.
  repo.runGit("config", "gc.auto", "6700");
  let maxLooseObjectCount = 0;
  for (let count = 1; count <= CAPTURE_COUNT; count++) {
    repo.runGsd("capture", generateCaptureText());
    if (count % 20 === 0)
      maxLooseObjectCount = Math.max(maxLooseObjectCount, readObjectStatistic(repo, "count"));
  }
  await sleep(2000);
  return { maxLooseObjectCount, bytes: measurePackedBytes(repo) };
}

function measurePackedBytes(repo: ScratchDirectory): number {
  repo.runGit("gc", "-q", "--prune=now");
  return 1024 * readObjectStatistic(repo, "size-pack");
}

const readObjectStatistic = (repo: ScratchDirectory, statisticName: string): number =>
  Number(
    new RegExp(`^${statisticName}: (\\d+)`, "m").exec(repo.runGit("count-objects", "-v"))?.[1],
  );

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { installBacklog, GIT_GSD, installTaskMaster, type BenchmarkedTool } from "../peers.ts";
import { ENV, ScratchDirectory, generateCaptureText } from "../scratch-directory.ts";
import {
  measureInterleaved,
  formatRatioTable,
  formatMarkdownTable,
  measureElapsedMs,
  type BenchmarkCase,
} from "../timing.ts";

const runCommand = (repo: ScratchDirectory, [program = "", ...args]: string[]): string =>
  repo.runProgram(program, args);

/** Measures the same operations in git-gsd and in other tools, in one run. */
export async function runPeerSuite(roundCount: number): Promise<string> {
  const concurrentTools = [GIT_GSD, installBacklog()];
  const cases = [...concurrentTools, installTaskMaster()].flatMap((tool): BenchmarkCase[] => {
    const [smallRepo, largeRepo] = [tool.createRepo(1), tool.createRepo(1000)];
    const listRepo = largeRepo.copy();
    return [
      {
        row: tool.name,
        column: "add, 1 stored",
        run: () => runCommand(smallRepo, tool.buildAddCommand(generateCaptureText())),
      },
      {
        row: tool.name,
        column: "add, 1,000 stored",
        run: () => runCommand(largeRepo, tool.buildAddCommand(generateCaptureText())),
      },
      { row: tool.name, column: "list 1,000", run: () => runCommand(listRepo, tool.listCommand) },
    ];
  });
  const ratios = formatRatioTable("Tool", cases, await measureInterleaved(cases, roundCount, ENV));
  const concurrencyRows: string[][] = [];
  for (const tool of concurrentTools) concurrencyRows.push(await measureConcurrentAdds(tool));
  return `${ratios}\n${formatMarkdownTable(["80 racing adds", "seconds", "kept"], concurrencyRows)}`;
}

/** Runs eight concurrent writers, four in each of two worktrees, that add ten items each. */
async function measureConcurrentAdds(tool: BenchmarkedTool): Promise<string[]> {
  const [firstWorktree, secondWorktree] = [tool.createRepo(1), new ScratchDirectory()];
  firstWorktree.runGit("worktree", "add", "-q", "-b", "second", secondWorktree.cwd);
  const runWriter = async (writerIndex: number): Promise<void> => {
    for (let itemIndex = 0; itemIndex < 10; itemIndex++) {
      const [program = "", ...args] = tool.buildAddCommand(`raced ${writerIndex}${itemIndex}`);
      await promisify(execFile)(program, args, {
        ...(writerIndex % 2 ? firstWorktree : secondWorktree),
      });
    }
  };
  const elapsedMs = await measureElapsedMs(() =>
    Promise.all(Array.from({ length: 8 }, (_, writerIndex) => runWriter(writerIndex))),
  );
  const storedItems = new Set(
    [firstWorktree, secondWorktree].flatMap(
      (repo) => runCommand(repo, tool.listCommand).match(/raced \d+/g) ?? [],
    ),
  );
  return [tool.name, (elapsedMs / 1000).toFixed(1), String(storedItems.size)];
}

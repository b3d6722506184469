import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import {
  createRepoWithCaptures,
  createRepoWithImportedCaptures,
  createRepoWithRecords,
} from "../ledgers.ts";
import { ENV, generateCaptureText, type ScratchDirectory } from "../scratch-directory.ts";
import { measureInterleaved, formatRatioTable, type BenchmarkCase } from "../timing.ts";

type CasesByRow = Record<string, Omit<BenchmarkCase, "row" | "column">>;

/**
 * Measures every command that depends on the ledger, through each interface, at each of
 * `entryCounts`.
 */
export async function runLedgerSuite(roundCount: number, entryCounts: number[]): Promise<string> {
  const maxEntryCount = Math.max(...entryCounts);
  const reposByColumn: [string, ScratchDirectory][] = [
    ["empty", createRepoWithCaptures(0)],
    ...entryCounts.map((entryCount): [string, ScratchDirectory] => [
      entryCount.toLocaleString("en"),
      createRepoWithCaptures(entryCount),
    ]),
    [
      `${maxEntryCount.toLocaleString("en")} imported`,
      createRepoWithImportedCaptures(maxEntryCount),
    ],
    ["10,000 records", createRepoWithRecords(10_000)],
  ];
  const clients: Client[] = [];
  const cases: BenchmarkCase[] = [];
  for (const [column, repo] of reposByColumn) {
    repo.runGsd("init", "--wire", "claude");
    repo.commit();
    const rows = {
      ...createCommandCases(repo),
      ...createHookCases(repo),
      ...(await createMcpCases(repo, clients)),
    };
    cases.push(...Object.entries(rows).map(([row, callbacks]) => ({ row, column, ...callbacks })));
  }
  const timings = await measureInterleaved(cases, roundCount, ENV);
  await Promise.all(clients.map((client) => client.close()));
  return formatRatioTable("Entries", cases, timings);
}

/**
 * Commands that write run in a copy of `repo`, so that commands that read always see the same
 * entries.
 */
function createCommandCases(repo: ScratchDirectory): CasesByRow {
  const [writeRepo, showRepo] = [repo.copy(), repo.copy()];
  const createCapture = (targetRepo: ScratchDirectory): string =>
    /CAP-\w+/.exec(targetRepo.runGsd("capture", generateCaptureText()))?.[0] ?? "";
  const existingId = createCapture(showRepo);
  const remote = showRepo.resolvePath(".git/remote");
  showRepo.runGit("clone", "-q", "--mirror", ".", remote);
  showRepo.runGit("remote", "add", "origin", remote);
  showRepo.runGsd("sync");
  let id = "";
  return {
    capture: { run: () => writeRepo.runGsd("capture", generateCaptureText()) },
    "capture --kind": {
      run: () =>
        writeRepo.runGsd("capture", "--kind", "attempt", "--summary", generateCaptureText()),
    },
    steer: { run: () => writeRepo.runGsd("steer", generateCaptureText()) },
    quick: { run: () => writeRepo.runGsd("quick", generateCaptureText()) },
    drop: {
      prepare: () => (id = createCapture(writeRepo)),
      run: () => writeRepo.runGsd("drop", id),
    },
    stop: { run: () => writeRepo.runGsd("stop") },
    list: { run: () => repo.runGsd("list") },
    status: { run: () => repo.runGsd("status") },
    "status --short": { run: () => repo.runGsd("status", "--short") },
    passport: { run: () => repo.runGsd("passport") },
    show: { run: () => showRepo.runGsd("show", existingId) },
    log: { run: () => repo.runGsd("log") },
    "sync, nothing new": { run: () => showRepo.runGsd("sync") },
  };
}

function createHookCases(repo: ScratchDirectory): CasesByRow {
  const writeRepo = repo.copy();
  const commitWithoutHooks = (): string => repo.commit("-c", "core.hooksPath=/dev/null");
  const { hooks } = JSON.parse(readFileSync(repo.resolvePath(".claude/settings.json"), "utf8"));
  const runAgentHook = (event: string): string =>
    repo.runProgram("sh", ["-c", hooks[event][0].hooks[0].command], '{"session_id":"bench"}');
  return {
    "git hook, idle (added)": { run: () => repo.commit(), runBaseline: commitWithoutHooks },
    "git hook that triages (added)": {
      prepare: () => writeRepo.runGsd("capture", generateCaptureText()),
      run: () => writeRepo.commit(),
      runBaseline: commitWithoutHooks,
    },
    "agent hook, session start": { run: () => runAgentHook("SessionStart") },
    "agent hook, nothing new": { run: () => runAgentHook("PostToolUse") },
  };
}

async function createMcpCases(repo: ScratchDirectory, clients: Client[]): Promise<CasesByRow> {
  const connectClient = async ({ cwd }: ScratchDirectory): Promise<() => Promise<unknown>> => {
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: "git", args: ["gsd", "mcp"], cwd, env: ENV }),
    );
    clients.push(client);
    return () => client.readResource({ uri: "gsd://passport" });
  };
  const writeRepo = repo.copy();
  const noop = (): void => undefined;
  return {
    "MCP passport": { run: await connectClient(repo), runBaseline: noop },
    "MCP passport after a write": {
      prepare: () => writeRepo.runGsd("capture", generateCaptureText()),
      run: await connectClient(writeRepo),
      runBaseline: noop,
    },
  };
}

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRepoWithCaptures } from "./ledgers.ts";
import {
  createScratchRepo,
  generateCaptureText,
  type ScratchDirectory,
} from "./scratch-directory.ts";

/** A task-capture tool, with the command lines to compare. */
export interface BenchmarkedTool {
  name: string;
  /** Creates a repository with `itemCount` open items, all committed. */
  createRepo(itemCount: number): ScratchDirectory;
  buildAddCommand(text: string): string[];
  listCommand: string[];
}

export const GIT_GSD: BenchmarkedTool = {
  name: "git-gsd",
  createRepo: (itemCount) => createRepoWithCaptures(itemCount, itemCount),
  buildAddCommand: (text) => ["git", "gsd", "capture", text],
  listCommand: ["git", "gsd", "list"],
};

export function installBacklog(): BenchmarkedTool {
  const binPath = installPackage("backlog.md@1.52.0", "backlog");
  return {
    name: "Backlog.md 1.52.0",
    buildAddCommand: (text) => [binPath, "task", "create", text],
    listCommand: [binPath, "task", "list", "--plain"],
    createRepo: (itemCount) =>
      createCommittedRepo((repo) => {
        repo.runProgram(binPath, ["init", "bench", "--defaults", "--integration-mode", "none"]);
        repo.runProgram(binPath, ["config", "set", "remoteOperations", "false"]);
        for (let taskNumber = 1; taskNumber <= itemCount; taskNumber++) {
          const fields = `id: TASK-${taskNumber}\ntitle: ${generateCaptureText()}\nstatus: To Do\nassignee: []\ncreated_date: '2026-01-01'\nlabels: []\ndependencies: []`;
          repo.writeFile(`backlog/tasks/task-${taskNumber} - item.md`, `---\n${fields}\n---\n`);
        }
      }),
  };
}

export function installTaskMaster(): BenchmarkedTool {
  const binPath = installPackage("task-master-ai@0.43.1", "task-master");
  return {
    name: "Task Master 0.43.1",
    buildAddCommand: (text) => [binPath, "add-task", "--title", text, "--description", text],
    listCommand: [binPath, "list"],
    createRepo: (itemCount) =>
      createCommittedRepo((repo) => {
        repo.writeFile(".taskmaster/config.json", '{"global":{"anonymousTelemetry":false}}');
        repo.runProgram(binPath, [
          "init",
          "-y",
          "--no-aliases",
          "--no-git",
          "--git-tasks",
          "--skip-install",
        ]);
        const tasks = Array.from({ length: itemCount }, (_, index) => ({
          ...{ id: index + 1, title: generateCaptureText(), description: generateCaptureText() },
          ...{ status: "pending", priority: "medium", dependencies: [], subtasks: [] },
        }));
        repo.writeFile(
          ".taskmaster/tasks/tasks.json",
          JSON.stringify({ master: { tasks, metadata: {} } }),
        );
      }),
  };
}

/**
 * Installs `packageSpec` outside this project unless it is installed, and returns the path of
 * `program`.
 */
function installPackage(packageSpec: string, program: string): string {
  const installDirectory = join(tmpdir(), "git-gsd-peers", packageSpec);
  const binPath = join(installDirectory, "node_modules/.bin", program);
  mkdirSync(installDirectory, { recursive: true });
  if (!existsSync(binPath))
    execFileSync(
      "npm",
      ["install", "--prefix", installDirectory, "--ignore-scripts", "--silent", packageSpec],
      {
        cwd: installDirectory,
      },
    );
  return binPath;
}

function createCommittedRepo(populateRepo: (repo: ScratchDirectory) => void): ScratchDirectory {
  const repo = createScratchRepo();
  populateRepo(repo);
  repo.runGit("add", "-A");
  repo.commit();
  return repo;
}

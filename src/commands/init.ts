import { join, relative } from "node:path";
import { AGENT_NAMES } from "../agents/settings.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { parseAgentNames } from "../install/agent-config/index.ts";
import { commitSetupFiles, readUncommittedPaths } from "../install/commit-setup-files.ts";
import { findUnconfiguredWorktrees } from "../install/doctor/agent-files.ts";
import { findPlanDatabase } from "../install/doctor/plan.ts";
import { findAgentSettingErrors } from "../install/doctor/settings.ts";
import { convertErrorToFinding, runCheckSafely, type Finding } from "../install/finding.ts";
import { findInactiveHooks } from "../install/git-hooks/coverage.ts";
import type { InitSettings } from "../install/settings.ts";
import { installGitGsd } from "../install/setup.ts";
import { Ledger } from "../ledger/ledger.ts";
import { findImportFiles, type ImportReport } from "../ledger/markdown/import-files.ts";
import { getPlanDirectory } from "../plan/location.ts";
import { ensureClosingIndex } from "../reconcile/closing-commits.ts";
import { createUsageError } from "../system/errors.ts";
import { quoteShellWord } from "../system/text.ts";
import type { CommandContext, JsonOption } from "../terminal/context.ts";
import { importFilesWithProgress } from "../terminal/import-progress.ts";
import { promptForSettings, promptToCommit } from "../terminal/init-prompts.ts";
import { formatFinding, formatInstallActions, serializeFinding } from "../terminal/views/setup.ts";

interface InitOptions extends JsonOption {
  agent?: string;
  wire?: string;
  "no-agent-files"?: boolean;
  "agent-ready"?: boolean;
}

/** The `doctor` checks that report what `init` could not set up. */
const POST_INSTALL_CHECKS = [
  findInactiveHooks,
  findUnconfiguredWorktrees,
  findAgentSettingErrors,
  findPlanDatabase,
];

export async function runInit(context: CommandContext, options: InitOptions): Promise<void> {
  const { out } = context;
  assertValidOptions(options);
  const agents = parseAgentNames(options.wire === undefined ? [] : [options.wire]);
  const shouldPrompt = out.isInteractive() && !options.json;
  const repoBeforeInstall = openRepo(context);
  const settings = await chooseSettings(repoBeforeInstall, options, shouldPrompt);
  const previouslyModifiedPaths = shouldPrompt
    ? readUncommittedPaths(repoBeforeInstall)
    : undefined;
  const files = installGitGsd(repoBeforeInstall, context, {
    settings,
    agents: options["no-agent-files"] ? undefined : agents,
  });
  const repo = openRepo(context);
  const warnings = [
    ...POST_INSTALL_CHECKS.flatMap((check) => runCheckSafely(() => check(repo))),
    ...tryBuildClosingIndex(repo),
  ];
  if (options.json) {
    const importReports = await importFromPlanDirectory(context, repo, options);
    return out.printJson({
      files,
      imported: importReports,
      warnings: warnings.map(serializeFinding),
    });
  }

  out.print(files.length > 0 ? "Set up git-gsd:" : "git-gsd is set up; no file had to change.");
  for (const line of formatInstallActions(files)) out.print(line);
  await importFromPlanDirectory(context, repo, options);
  for (const warning of warnings) out.printNote(formatFinding(warning, "warning").join("\n"));

  const uncommittedPaths = readUncommittedPaths(repo);
  const pathsToCommit = files.map(({ path }) => path).filter((path) => uncommittedPaths.has(path));
  // Do not offer to commit a file that already had uncommitted edits by the user.
  const offeredPaths = previouslyModifiedPaths
    ? pathsToCommit.filter((path) => !previouslyModifiedPaths.has(path))
    : [];
  const committedPaths = await commitIfConfirmed(context, repo, offeredPaths);
  const remainingPaths = pathsToCommit
    .filter((path) => !committedPaths.includes(path))
    .map((path) => quoteShellWord(relative(context.cwd, join(repo.cwd, path))));
  if (remainingPaths.length > 0) {
    out.printHint(
      `commit these for other worktrees and clones: \`git add ${remainingPaths.join(" ")}\``,
    );
  }
  out.print("Next: `git gsd capture <text>` at any time; your next commit triages it.");
}

/** Returns the error as a warning if the ledger is unreadable, because the set-up has succeeded. */
function tryBuildClosingIndex(repo: Repo): Finding[] {
  try {
    ensureClosingIndex(new Ledger(repo));
    return [];
  } catch (error) {
    return [convertErrorToFinding(error)];
  }
}

async function importFromPlanDirectory(
  context: CommandContext,
  repo: Repo,
  { json }: InitOptions,
): Promise<ImportReport[]> {
  const planDirectory = getPlanDirectory(repo);
  const files = planDirectory === undefined ? [] : findImportFiles(planDirectory);
  if (files.length === 0) return [];
  const { reports, readErrors } = await importFilesWithProgress(
    context,
    new Ledger(context),
    files,
    { json },
  );
  for (const { message, hint } of readErrors) {
    context.out.warn(message);
    context.out.printHint(`${hint}, then run \`git gsd import\``);
  }
  return reports;
}

/** Prompts to commit `paths`. Returns them if they were committed, otherwise []. */
async function commitIfConfirmed(
  { out }: CommandContext,
  repo: Repo,
  paths: string[],
): Promise<string[]> {
  if (paths.length === 0 || !(await promptToCommit(paths))) return [];
  commitSetupFiles(repo, paths);
  out.print(`Committed ${paths.join(", ")}`);
  return paths;
}

function assertValidOptions(options: InitOptions): void {
  const { agent } = options;
  if (agent !== undefined && !AGENT_NAMES.some((name) => name === agent.toLowerCase())) {
    throw createUsageError(`unknown agent '${agent}'`, `specify one of ${AGENT_NAMES.join(", ")}`);
  }
  if (options["no-agent-files"] && (options.wire !== undefined || options["agent-ready"])) {
    const conflictingOption = options["agent-ready"] ? "--agent-ready" : "--wire";
    throw createUsageError(
      `--no-agent-files cannot be used with ${conflictingOption}`,
      "omit one of the options",
    );
  }
}

async function chooseSettings(
  repo: Repo,
  { agent }: InitOptions,
  shouldPrompt: boolean,
): Promise<InitSettings> {
  const hasAgent = agent !== undefined || repo.config.has("gsd.agent");
  return {
    ...(agent !== undefined && { "gsd.agent": agent.toLowerCase() }),
    ...(shouldPrompt && (await promptForSettings(repo, hasAgent))),
  };
}

import { appendFileSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { SMALL_PLAN } from "../ledgers.ts";
import {
  ENV,
  createScratchRepo,
  generateCaptureText,
  type ScratchDirectory,
} from "../scratch-directory.ts";
import { measureInterleaved, formatRatioTable, type BenchmarkCase } from "../timing.ts";

const CORPUS_DIRECTORY = process.env.GSD_CORPUS ?? "../shared/corpus";

/**
 * Measures every command that depends on the plan, on a small plan and on the largest in the
 * corpus.
 */
export async function runPlanSuite(roundCount: number): Promise<string> {
  const countMarkdownFiles = (planDirectory: string): number =>
    readdirSync(planDirectory, { recursive: true }).filter((name) => /\.md$/.test(String(name)))
      .length;
  const corpusPlans = existsSync(CORPUS_DIRECTORY)
    ? readdirSync(CORPUS_DIRECTORY)
        .map((name) => join(CORPUS_DIRECTORY, name, "gsd"))
        .filter(existsSync)
    : [];
  const planDirectories = [
    SMALL_PLAN,
    ...corpusPlans.sort((a, b) => countMarkdownFiles(a) - countMarkdownFiles(b)).slice(-1),
  ];
  const cases = planDirectories.flatMap((planDirectory) =>
    Object.entries(createPlanCases(createScratchRepo(planDirectory))).map(([row, callbacks]) => ({
      row,
      column: `${countMarkdownFiles(planDirectory)} files`,
      ...callbacks,
    })),
  );
  return formatRatioTable("Plan", cases, await measureInterleaved(cases, roundCount, ENV));
}

function createPlanCases(
  templateRepo: ScratchDirectory,
): Record<string, Omit<BenchmarkCase, "row" | "column">> {
  const [readRepo, repoWithHooks] = [templateRepo.copy(), templateRepo.copy()];
  repoWithHooks.runGsd("init", "--no-agent-files");
  let [repo, id] = [templateRepo, ""];
  const withRepoCopy = (prepareRepo: () => unknown) => (): unknown => (
    (repo = templateRepo.copy()),
    prepareRepo()
  );
  const createCapture = (): string =>
    (id = /CAP-\w+/.exec(repo.runGsd("capture", generateCaptureText()))?.[0] ?? "");
  const injectCapture = (): string => repo.runGsd("triage", id, "--as", "inject");
  const claimNextUnit = (): string[] =>
    (JSON.parse(repo.runGsd("next", "--json")) as { files: string[] }).files;
  const createOverride = (): string | undefined =>
    /OVR-\w+/.exec(repo.runGsd("steer", generateCaptureText()))?.[0];
  const writeTaskSummary = (): void =>
    repo.writeFile(claimNextUnit().find((file) => file.endsWith("SUMMARY.md")) ?? "", "# Done\n");
  const rewritePlan = (editedFilePattern = /^$/): void => {
    const overrideId = createOverride();
    for (const file of claimNextUnit().filter((file) => editedFilePattern.test(file)))
      appendFileSync(repo.resolvePath(file), `\n${generateCaptureText()}\n`);
    appendFileSync(
      repo.resolvePath(".gsd/DECISIONS.md"),
      `| D9999 | M001 | all | Way | This | ${overrideId} | Yes | human |\n`,
    );
  };
  const rewriteOnOtherBranch = (): void => {
    repo.runGit("branch", "other");
    rewritePlan();
    repo.runGsd("done");
    repo.runGit("switch", "-q", "other");
  };
  return {
    capture: { run: () => readRepo.runGsd("capture", generateCaptureText()) },
    status: { run: () => readRepo.runGsd("status") },
    passport: { run: () => readRepo.runGsd("passport") },
    "git hook that triages (added)": {
      prepare: () => repoWithHooks.runGsd("capture", generateCaptureText()),
      run: () => repoWithHooks.commit(),
      runBaseline: () => repoWithHooks.commit("-c", "core.hooksPath=/dev/null"),
    },
    "triage --as inject": { prepare: withRepoCopy(createCapture), run: injectCapture },
    undo: {
      prepare: withRepoCopy(() => (createCapture(), injectCapture())),
      run: () => repo.runGsd("undo", id),
    },
    queue: {
      prepare: withRepoCopy(() => undefined),
      run: () => repo.runGsd("queue", generateCaptureText()),
    },
    next: { prepare: withRepoCopy(createCapture), run: () => repo.runGsd("next") },
    "next, a rewrite": { prepare: withRepoCopy(createOverride), run: () => repo.runGsd("next") },
    "done, a task": { prepare: withRepoCopy(writeTaskSummary), run: () => repo.runGsd("done") },
    "done, a rewrite": { prepare: withRepoCopy(rewritePlan), run: () => repo.runGsd("done") },
    "done, a rewrite of all it may touch": {
      prepare: withRepoCopy(() => rewritePlan(/(PLAN|ROADMAP|PROJECT|REQUIREMENTS)\.md$/)),
      run: () => repo.runGsd("done"),
    },
    "apply, replaying a rewrite": {
      prepare: withRepoCopy(rewriteOnOtherBranch),
      run: () => repo.runGsd("apply"),
    },
    init: { prepare: withRepoCopy(() => undefined), run: () => repo.runGsd("init") },
    doctor: { run: () => repoWithHooks.runGsd("doctor") },
  };
}

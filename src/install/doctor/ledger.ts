import type { Repo } from "../../git/repo.ts";
import { diagnoseLedger } from "../../ledger/repair.ts";
import { RUN_FIX_HINT, type Finding } from "../finding.ts";

export const findLedgerDamage = (repo: Repo): Finding[] =>
  diagnoseLedger(repo).map((problem) =>
    problem.repair ? { ...problem, remedy: `${RUN_FIX_HINT} to ${problem.remedy}` } : problem,
  );

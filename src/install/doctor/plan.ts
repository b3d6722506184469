import { isUtf8 } from "node:buffer";
import type { Repo } from "../../git/repo.ts";
import { getDatabaseWarning } from "../../plan/database.ts";
import { takeSnapshot } from "../../plan/files.ts";
import { getPlanDirectory, openPlanFiles, PLAN_DIRECTORY } from "../../plan/location.ts";
import { findIdCollisions } from "../../plan/merge/id-collisions.ts";
import { readPlan } from "../../plan/plan.ts";
import { readJournal } from "../../transaction/journal.ts";
import { withPlanLock } from "../../transaction/plan-lock.ts";
import { Workspace } from "../../transaction/workspace.ts";
import { RUN_FIX_HINT, type Finding } from "../finding.ts";

export function findPlanDatabase(repo: Repo): Finding[] {
  const warning = getDatabaseWarning(openPlanFiles(getPlanDirectory(repo)));
  if (!warning) return [];
  return [
    { code: "plan-database", message: warning.message, remedy: warning.hint, isWarning: true },
  ];
}

export const findDuplicatePlanIds = (repo: Repo): Finding[] =>
  findIdCollisions(readPlan(openPlanFiles(getPlanDirectory(repo)))).map(
    ({ path, id, lines, repair }) => ({
      code: "id-clash",
      message: `${id} is used ${lines.length} times in ${PLAN_DIRECTORY}/${path} (lines ${lines.join(", ")})`,
      remedy: repair,
    }),
  );

/** Reports Markdown files that are not UTF-8. It only warns, because the plan may not use them. */
export const findPlanEncodingErrors = (repo: Repo): Finding[] =>
  Object.entries(takeSnapshot(getPlanDirectory(repo)))
    .filter(([path, content]) => /\.md$/i.test(path) && !isUtf8(Buffer.from(content)))
    .map(([path]) => ({
      code: "plan-encoding",
      message: `${PLAN_DIRECTORY}/${path} is not UTF-8 text, so it is misread and cannot be edited`,
      remedy: "save it as UTF-8, for example with `iconv -f WINDOWS-1252 -t UTF-8`",
      isWarning: true,
    }));

export function findIncompleteTransaction(repo: Repo): Finding[] {
  const journal = readJournal(repo);
  if (!journal) return [];
  return [
    {
      code: "unfinished-landing",
      message: `a change to the plan in ${journal.root} is incomplete: ${journal.subject}`,
      remedy: `${RUN_FIX_HINT} to complete it or roll it back`,
      // Acquiring the lock waits for a running process, and then recovers the journal.
      repair: () => withPlanLock(new Workspace(repo), () => undefined),
    },
  ];
}

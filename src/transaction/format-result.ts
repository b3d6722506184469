import { toSingleLine } from "../system/text.ts";
import type { PlanChangeResult } from "./commit-plan-change.ts";
import type { UncommittedFile } from "./committable-edits.ts";
import { formatPlanCommitSubject } from "./journal.ts";

export const formatUncommittedFile = ({ path, why: reason }: UncommittedFile): string =>
  `  ${toSingleLine(path)} is not committed: ${reason}`;

/** Returns a headline, a line for each file that was not committed, and the remark. */
export function formatPlanChangeResult(result: PlanChangeResult): string[] {
  const { subject, commit, isNewCommit, uncommitted, remark } = result;
  const headline = isNewCommit
    ? `Committed ${commit?.slice(0, 7)} ${formatPlanCommitSubject(subject)}`
    : `Done: ${subject}`;
  return [headline, ...uncommitted.map(formatUncommittedFile), ...(remark ? [`  ${remark}`] : [])];
}
